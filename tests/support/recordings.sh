# shellcheck shell=sh
# For the tests that record, most of them into the folder "runs".

# there_are COUNT FILE...: what a pattern has matched.
there_are() {
	[ $# -eq $(($1 + 1)) ] && [ -e "$2" ]
}

# log KIND: that file of the only run.
log() {
	set -- runs/2*/"$1"_2*.dat
	there_are 1 "$@" || fail "not one log: $*"
	echo "$1"
}

# unstamped KIND: the lines of that log, without their times.
unstamped() {
	sed -E 's/^[0-9]{10}\.[0-9]{6} //' "$(log "$1")"
}

# fact FIELD FOLDER...: its last value in each one's RUNINFO, or "absent", on one line.
fact() {
	[ $# -ge 2 ] || fail "fact takes a field and folders: $*"
	fact_name=$1
	shift
	for fact_folder; do
		there_are 1 "$fact_folder"/RUNINFO_*.dat || fail "$fact_folder has not one RUNINFO"
	done
	for fact_folder; do
		awk -F '\t' -v name="$fact_name" '$1 == name { value = $2 } END { print value == "" ? "absent" : value }' \
			"$fact_folder"/RUNINFO_*.dat
	done | paste -s -d ' '
}

# field NAME: a fact that the latest run must have.
field() {
	fact "$1" runs/latest | grep -avx absent || fail "the run has no field '$1'"
}

# state FOLDER: what runinfo takes a run for.
state() {
	runinfo "$1" | awk '$1 == "state" { print $2 }' | grep . || fail 'runinfo tells no state'
}

# record [OPTION]... -- COMMAND...
record() {
	start_telemetry_run.sh --no-plots "$@"
}

# The commands' lines in "err", but for those that every run has.
complaints() {
	[ -f err ] || fail 'there is no file err'
	grep -E '^[a-z0-9_.]+: ' err | grep -v '^[a-z_.]*: \(recording to\|the run is in\) \|no process used a GPU' || :
}

# all_read_cleanly FOLDER: no filter has a word to say about the logs of a node.
all_read_cleanly() {
	for reader in 'mpstat2parsed --series:sys_util' meminfo2used:sys_mem io2series:io smi2series:gpu \
		smi2series:gpu_detail smi2series:gpu_long 'gpumemfilter --series:gpu_apps' gpumemfilter:gpu_mem_long; do
		# shellcheck disable=SC2086 # a command and its option
		exits 0 ${reader%:*} --strict "$1/${reader#*:}_${1##*/}".dat*
		[ ! -s err ] || fail "$reader: $(cat err)"
	done
}
