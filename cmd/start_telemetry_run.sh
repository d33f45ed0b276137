#!/bin/sh
# Records what the machine does while a command runs. This script says which collectors run; trun
# takes its place and supervises them and the command.
# shellcheck disable=SC2016 # the collectors' shells expand their variables

help='Usage: start_telemetry_run.sh [OPTION]... -- COMMAND [ARGUMENT]...
   or: start_telemetry_run.sh [OPTION]... --pid PID | --duration TIME
Run a command, record its processes and the machine meanwhile, and leave plots and a report
in a new folder. Under srun or mpirun, all ranks record one job.

  -o, --out DIR        make the folder under DIR
                       (default: TELEMETRY_DIR, else ~/telemetry_stats)
  -p, --pid PID        record a process that is running, until it ends
  -d, --duration TIME  record that, or only the machine, for so long: 90s, 10m, 2h
  -i, --interval SECS  time between samples, from 0.05 (default: 1, but 0.1 at first)
      --lead SECS      also sample for so long before and after the command
      --max-size SIZE  keep the logs of a node within this (default: 1G)
      --shared         let others read the folder, as far as the umask does
      --compress       gzip the logs at the end
  -n, --pname NAME     draw the GPU memory of processes of this name, not of the command
      --name LABEL     label the run
      --phase PCRE     a line of the output that begins a phase
      --step PCRE      a line that ends a step
      --step-begin PCRE  a line that begins a step
      --until PCRE     a line that ends a phase
      --metric PCRE    a line with numbers, which the pattern captures
      --work N         how much one step does, such as the batch size
      --flush          ask programs to write each line at once; a pattern implies it
      --interrupts     also record interrupts
      --events LIST    also count these events with perf stat: cycles,instructions
      --profile        also find the top routines, with perf and py-spy
      --collect NAME=COMMAND
                       also keep what this shell command writes meanwhile, and draw it
      --no-output      keep no copy of stdout and stderr
      --no-plots       only record
  -h, --help           show this help
  -V, --version        show the version

With TELEMETRY_COMMAND set, that is the command, and all arguments go to it.

Example: start_telemetry_run.sh -- python3 train.py --epochs 3

See start_telemetry_run.sh(1) for more.'

me=${0##*/}
newline='
'

misuse() {
	printf '%s\n' "$me: $1" "Try '$me --help'." >&2
	exit 2
}

# command -v would need a redirection, for which sh may have no descriptor to spare.
has() {
	rest=$PATH:
	until [ -z "$rest" ] || [ -x "${rest%%:*}/$1" ]; do
		rest=${rest#*:}
	done
	[ -n "$rest" ]
}

# pass WORD...: adds to the options of trun.
pass() {
	for word; do
		options=$options$word$separator
	done
}

# add_collector NAME COMMAND: it is killed at the end, so it is asked to write each line at once.
add_collector() {
	case $1 in
	[![:lower:]]* | *[![:alnum:]_]* | *_log | gpu | gpu_apps | gpu_detail | gpu_long | gpu_mem | gpu_mem_long | output | routines | stderr | tree | job_breakdown | job_programs | job_waits | python_routines)
		misuse "--collect needs a word in lower case that no log of a run has as its name, not '$1'"
		;;
	esac
	unbuffered='env PYTHONUNBUFFERED=1'
	! has stdbuf || unbuffered="$unbuffered stdbuf -oL"
	export "TRUN_COLLECT_$1=$2"
	pass --collect "$1=$unbuffered sh -c \"\$TRUN_COLLECT_$1\""
}

# take_value OPTION VALUE
take_value() {
	[ -n "$2" ] || misuse "$1 needs a value"
	case $1 in
	--phase | --step | --step-begin | --until | --metric | --work)
		complaint=$(tcheck "$1" "$2" /dev/null 2>&1)
		[ $? -ne 2 ] || misuse "$(printf '%s\n' "${complaint#*: }" | head -n 1)"
		[ "$1" = --work ] || pass --flush
		;;
	esac
	case $1:$2 in
	-n:* | --pname:*) pname=$2 ;;
	--phase:*) phase=${phase:+$phase$newline}$2 ;;
	--step:*) step=${step:+$step$newline}$2 ;;
	--step-begin:*) begin=${begin:+$begin$newline}$2 ;;
	--until:*) until=${until:+$until$newline}$2 ;;
	--metric:*) metric=${metric:+$metric$newline}$2 ;;
	--work:*) pass --note "work=$2" ;;
	--events:*) events=${events:+$events,}$2 ;;
	-p:* | --pid:*) pid=$2 ;;
	--collect:?*=?*) add_collector "${2%%=*}" "${2#*=}" ;;
	--collect:*) misuse "--collect takes NAME=COMMAND, not '$2'" ;;
	*) pass "$1" "$2" ;;
	esac
}

# A libprocmon that is preloaded for the command is not to record our helpers. The command gets its
# own environment back.
export PROCMON_DIR=/dev/null
script=$(readlink -f -- "$0")
export PATH="${script%/*}:$PATH"

# The build puts ASCII's unit separator here, to stand between the words of a list.
separator='@SEPARATOR@'
options='' pid='' pname='' phase='' step='' begin='' until='' metric='' events='' profile='' interrupts='' explain=yes
pass --out "${TELEMETRY_DIR:-${HOME:-.}/telemetry_stats}"
if [ -f "${TELEMETRY_COMMAND-}" ]; then
	set -- "$TELEMETRY_COMMAND" "$@"
elif [ -n "${TELEMETRY_COMMAND-}" ]; then
	pass --words "${TELEMETRY_COMMAND%"$newline"}"
fi
while [ $# -gt 0 ] && [ -z "${TELEMETRY_COMMAND-}" ]; do
	case ${1%%=*} in
	-[opdin] | --out | --pid | --duration | --interval | --lead | --max-size | --pname | --name | \
		--phase | --step | --step-begin | --until | --metric | --work | --events | --collect)
		if [ "$1" = "${1%%=*}" ]; then
			take_value "$1" "${2-}"
			shift
		else
			take_value "${1%%=*}" "${1#*=}"
		fi
		shift
		continue
		;;
	esac
	case $1 in
	--compress | --flush | --shared | --no-output) pass "$1" ;;
	--interrupts) interrupts=yes ;;
	--profile) profile=yes ;;
	--no-plots) explain='' ;;
	-h | --help) exec printf '%s\n' "$help" ;;
	-V | --version) exec echo "$me (telemetry) @VERSION@" ;;
	--)
		shift
		break
		;;
	--*=*) misuse "${1%%=*} is unknown, or takes no value" ;;
	-*) misuse "unknown option '$1'" ;;
	*) break ;;
	esac
	shift
done
if [ -n "$events$profile" ] && [ $# -eq 0 ] && [ -z "$pid" ]; then
	misuse '--events and --profile need a command or --pid'
fi

# The collectors. trun sets the variables TRUN_*, and --bytes is what a sample takes: in all, for
# each CPU and for each GPU. The logs of 2020 have whole seconds; their fine twins have fractions.
export TRUN_EVENTS="$events" TRUN_PNAME="$pname"
poll='procpoll --from-start -i $TRUN_INTERVAL'
meminfo='-k MemTotal,MemFree,Buffers,Cached,Shmem,SReclaimable -k SwapTotal,SwapFree /proc/meminfo'
pass --tree tree --stamped output
pass --once 'machine=env LC_ALL=C sh -c "lscpu; nvidia-smi -L 2>/dev/null || :"'
pass --collect 'sys_util=cpupoll -i $TRUN_SECONDS' --bytes 200,97
pass --collect 'sys_mem=procpoll --from-start --resume -i $TRUN_SECONDS '"$meminfo" --bytes 190
pass --collect "io=$poll --changed /proc/diskstats /proc/net/dev" --bytes 300
! grep -qs some /proc/pressure/cpu || pass --collect "pressure=$poll --changed -H /proc/pressure/cpu /proc/pressure/memory /proc/pressure/io" --bytes 200
pass --fine 'cpu_fine=cpupoll -i $TRUN_INTERVAL' --bytes 200,98
pass --fine "memory_fine=$poll $meminfo" --bytes 194
! nodepoll --check || pass --collect 'node_sensors=nodepoll -i $TRUN_INTERVAL' --bytes 70
[ -z "$interrupts" ] || pass --collect "interrupts=$poll --changed /proc/interrupts /proc/softirqs" --bytes 250,90

gpus='-i $TRUN_SECONDS -- "$TRUN_FOLDER" "gpupoll -i $TRUN_SECONDS" "gpupoll -i $TRUN_SECONDS --processes"'
if gpupoll --check; then
	pass --collect 'gpu_detail=env LC_ALL=C smipoll --pname "$TRUN_PNAME" '"$gpus" --bytes 0,0,1100
	pass --helper "gpu_relay=env LC_ALL=C smipoll --relay $gpus"
elif [ -e /dev/nvidiactl ]; then
	pass --say 'neither NVML nor nvidia-smi is here, so no GPU is recorded'
fi

# perf record stops when cat does, at the end of its stdin. -N and -B keep it from copying programs
# to ~/.debug. Its file is unlinked at once, so that nothing stays however it ends.
routines='data=/proc/self/fd/3
	exec 3<>"$TRUN_FOLDER/perf.data" && rm -- "$TRUN_FOLDER/perf.data"
	perf record -q -N -B --no-bpf-event -k realtime -e cpu-clock -F 49 -m 16 --max-size ${TRUN_ROOM}B \
		-o "$data" -p $TRUN_JOB -- sh -c "trap \"\" TERM; exec cat"
	[ ! -s "$data" ] || perf report -i "$data" --stdio -g none --show-total-period --sort time,dso,sym --time-quantum 100ms 2>/dev/null || :'
counters='perf stat -I $TRUN_MILLISECONDS -x, -e "$TRUN_EVENTS" -p $TRUN_JOB --log-fd 1'
if has perf; then
	[ -z "$events" ] || pass --beside "counters=env LC_ALL=C $counters" --bytes 140
	[ -z "$profile" ] || pass --whole "routines=env LC_ALL=C DEBUGINFOD_URLS= sh -c '$routines'"
elif [ -n "$events$profile" ]; then
	pass --say 'no perf, so no events are counted and no profile is made'
fi
[ -z "$profile" ] || ! has py-spy || pass --whole 'python_routines=pypoll --until-eof $TRUN_JOB'

report='telemetry_report.sh --quiet -- "$TRUN_FOLDER"'
if [ -n "$explain" ] && has tplot; then
	pass --then "sh -c 'telemetry_plots.sh --quiet -- \"\$TRUN_FOLDER\"; $report'"
elif [ -n "$explain" ]; then
	pass --then "$report" --say 'no tplot here; draw the run elsewhere with telemetry_plots.sh'
fi
pass --note "attached=$pid" --note "pname=$pname" --note "phase=$phase"
pass --note "step=$step" --note "step_begin=$begin" --note "until=$until" --note "metric=$metric"
[ -z "$pid" ] || pass --pid "$pid"

# The shell has changed the environment, and dash drops exported bash functions such as "module".
# A subshell still shows the original in /proc; trun takes it from there, and ends the subshell.
while [ -e /proc/$$/exe ]; do :; done &

IFS=$separator
set -f
# shellcheck disable=SC2086 # it is a list
exec trun --called "$me" --environment-of $! --later telemetry_report.sh $options -- "$@"
