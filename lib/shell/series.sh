# shellcheck shell=sh disable=SC2154 # runinfo sets run_*, and script.sh the rest
# Which filter makes which series of a run. They go to the folder $series, and a log that is missing
# or bad leaves none. Each run needs a subshell, which keeps its variables to itself.

# load_facts FOLDER, or FILE...: sets run_FIELD for each fact, and the run's time zone.
load_facts() {
	unset run_age_s run_counters run_cpu_fine run_cpus run_end run_flush run_folder run_format run_from run_gpu \
		run_gpu_apps run_gpu_detail run_gpu_long run_gpu_mem run_gpu_mem_long run_gpus run_host run_hosts \
		run_interrupts run_io run_last run_machine run_memory_fine run_name run_online_cpus run_output \
		run_output_ended_at run_phase run_pname run_ranks run_routines run_start run_state run_stderr run_stdout \
		run_step run_sys_mem run_sys_util run_tree run_until run_zone
	facts=$(runinfo --shell ${last:+--last "$last"} -- "$@") || fail
	eval "$facts"
	[ -n "$run_name" ] || return
	export TZ="$run_zone"
	[ "$run_state" = finished ] || export TELEMETRY_GROWING=yes
}

# filter COMMAND ARGUMENT...: runs a filter on the run's clock.
filter() {
	program=$1 && shift
	"$program" ${run_start:+--date "@$run_start"} "$@" || fail
}

has_rows() {
	[ -f "$1" ] && { read -r _ && read -r _; } <"$1"
}

# keep NAME COMMAND ARGUMENT...: keeps the output as a series, and succeeds, if it has rows.
keep() {
	kept=$series/$1.tsv && shift
	"$@" >"$kept"
	has_rows "$kept" || ! rm -f -- "$kept"
}

# refer NAME FILE: for a log that is a series already.
refer() {
	[ -f "$2" ] && [ -s "$2" ] || return 0
	rm -f -- "$series/$1.tsv"
	case $2 in
	*.gz) gzip -dc -- "$2" >"$series/$1.tsv" || fail ;;
	*) ln -s -- "$(readlink -f -- "$2")" "$series/$1.tsv" ;;
	esac
}

# load_facts has said what is wrong with them.
fact_table() {
	runinfo ${last:+--last "$last"} ${redact:+--redact} -- "$run_folder" >"$series/facts.tsv" 2>/dev/null
}

cpu_series() {
	log=${run_cpu_fine:-$run_sys_util}
	[ -z "$log" ] || keep cpu filter mpstat2parsed --summary ${run_cpus:+--cpus "$run_cpus"} -- "$log"
}

memory_series() {
	log=${run_memory_fine:-$run_sys_mem}
	[ -z "$log" ] || keep memory filter meminfo2used -- "$log"
}

# gpu_detail has the same samples as gpu_long, and names the GPU of each.
gpu_series() {
	log=${run_gpu_detail:-${run_gpu_long:-$run_gpu}}
	[ -z "$log" ] || keep gpu filter smi2series ${gpus:+--gpus "$gpus"} -- "$log"
}

# For pictures of several runs or hosts, whose GPUs are not the same. The analysis passes it over.
own_gpu_series() {
	[ ! -f "$series/gpu.tsv" ] || tmerge ${run_gpus:+-w "gpu=$run_gpus"} whose job "$series/gpu.tsv" >"$series/gpu.own"
}

# That no process is selected is no fault here.
gpu_process_series() {
	[ -n "$run_gpu_apps" ] || return 0
	keep gpu_job gpumemfilter --series --job -- "$run_gpu_apps" 2>/dev/null
	keep others gpumemfilter --series --others -- "$run_gpu_apps" 2>/dev/null
}

io_series() {
	[ -z "$run_io" ] || keep io filter io2series --all -- "$run_io"
}

tree_series() {
	[ -z "$run_tree" ] || refer tree "$run_tree"
	for log in "$run_folder"/rank.*/tree_*; do
		rank=${log%/*}
		refer "${rank##*/}" "$log"
	done
}

# find_output: sets $output and $errors to the stamped logs. Of many ranks, the first one speaks.
find_output() {
	output=${run_output:-/dev/null} errors=$run_stderr hint=''
	for rank in "$run_folder"/rank.0 "$run_folder"/*/rank.0 "$run_folder"/rank.*; do
		if [ -s "$output" ] || [ -s "$errors" ]; then break; fi
		set -- "$rank"/stderr_*
		errors=$1
		set -- "$rank"/output_*
		[ ! -f "$1" ] || output=$1
	done
	if [ -s "$output" ] || [ -s "$errors" ]; then return; fi
	[ "$run_stdout" != other ] || hint='; to keep what goes to /dev/null, record with --flush'
	say "$run_name: has no output with times, so no phases$hint"
	return 1
}

# The patterns given now replace those given when recording.
marks_series() {
	set --
	IFS=$newline && set -f
	for pattern in $patterns; do set -- "$@" "$pattern"; done
	if [ $# -eq 0 ]; then
		for pattern in $run_phase; do set -- "$@" "--phase=$pattern"; done
		for pattern in $run_step; do set -- "$@" "--step=$pattern"; done
		for pattern in $run_until; do set -- "$@" "--until=$pattern"; done
	fi
	unset IFS && set +f
	[ $# -gt 0 ] || return 0
	find_output || return 0
	if [ "$run_flush" = yes ] || [ "$run_stdout" = terminal ]; then set -- "$@" --flushed; fi
	[ ! -s "$errors" ] || set -- "$@" --stderr "$errors"
	[ -z "$redact" ] || set -- "$@" --numbered "$work/names"
	ended=${run_output_ended_at:-${run_end:-$run_last}}
	keep marks filter log2marks "$@" --facts "$series/left_out.tsv" \
		${run_start:+--start "@$run_start"} ${ended:+--end "@$ended"} -- "$output"
}

# For where no summary will say it.
tell_left_out() {
	[ -f "$series/left_out.tsv" ] || return 0
	say "$run_name: phases or steps are left out: $(tail -n 1 "$series/left_out.tsv" | cut -f 2)"
}

block_series() {
	number=0
	for log in "$run_folder"/procmon/*.blocks* "$run_folder"/rank.*/procmon/*.blocks* \
		"$run_folder"/*/rank.*/procmon/*.blocks*; do
		refer "blocks.$((number += 1))" "$log"
	done
}

# The profiles of all ranks add up. It is no series, so its name has another ending.
routine_table() {
	set --
	for log in "$run_routines" "$run_folder"/rank.*/routines_* "$run_folder"/*/rank.*/routines_*; do
		[ ! -s "$log" ] || set -- "$@" "$log"
	done
	# A rank that only waited has no samples, and that is no fault.
	[ $# -eq 0 ] || prof2table -f tsv -- "$@" >"$series/routines.table" 2>"$work/routines.errors"
	[ $# -eq 0 ] || ! grep -v 'with no samples' "$work/routines.errors" >&2 || fail
	has_rows "$series/routines.table" || rm -f "$series/routines.table"
}

# all_series: all that the analysis takes of one machine.
all_series() {
	fact_table &
	cpu_series &
	{ memory_series; gpu_series; gpu_process_series; io_series; } &
	tree_series
	block_series
	wait
}

# host_series: all_series of each host of a job, in hosts/NAME.
host_series() {
	fact_table
	block_series
	count=0
	for folder in "$run_folder"/*/; do
		set -- "$folder"RUNINFO_*
		[ -f "$1" ] || continue
		host=${folder%/} && host=${host##*/} && count=$((count + 1))
		[ -z "$redact" ] || host=host$count
		mkdir -p -- "$series/hosts/$host"
		(series=$series/hosts/$host && load_facts "$folder" && all_series && own_gpu_series) &
		[ $((count % 4)) -ne 0 ] || wait
	done
	wait
}

# run_series FOLDER: all series of the run or job whose facts are loaded.
run_series() {
	series=$1
	marks_series &
	if [ -n "$run_hosts" ]; then host_series; else all_series; fi
}
