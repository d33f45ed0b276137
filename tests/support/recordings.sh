# shellcheck shell=sh
# For the tests that record into the folder "runs".

# log KIND: that file of the only run.
log() {
	echo runs/2*/"$1"_2*.dat
}

# unstamped KIND: the lines of that log, without their times.
unstamped() {
	sed -E 's/^[0-9]{10}\.[0-9]{6} //' "$(log "$1")"
}

# fact FOLDER FIELD: the last value in its RUNINFO.
fact() {
	awk -F '\t' -v name="$2" '$1 == name { value = $2 } END { print value }' "$1"/RUNINFO_*.dat
}

field() {
	fact runs/latest "$1"
}

# The commands' lines in "err", but for those that every run has.
complaints() {
	grep -E '^[a-z0-9_.]+: ' err | grep -v '^[a-z_.]*: \(recording to\|the run is in\) \|no process used a GPU' || :
}

# all_read_cleanly FOLDER: no filter has a word to say about the logs of a node.
all_read_cleanly() {
	for reader in 'mpstat2parsed --series:sys_util' meminfo2used:sys_mem io2series:io smi2series:gpu \
		smi2series:gpu_detail smi2series:gpu_long 'gpumemfilter --series:gpu_apps' gpumemfilter:gpu_mem_long; do
		# shellcheck disable=SC2086 # a command and its option
		exits 0 ${reader%:*} --strict "$1/${reader#*:}_${1##*/}".dat*
		is "$reader $(cat err)" "$reader "
	done
}
