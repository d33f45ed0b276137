#!/bin/sh
# Records what the machine does while a command runs. This script says which collectors run; trun
# takes its place and supervises them and the command.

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
      --until PCRE     a line that ends a phase
      --flush          ask programs to write each line at once; a pattern implies it
      --interrupts     also record interrupts
      --events LIST    also count these events with perf stat: cycles,instructions
      --profile        also find the top routines with perf record
      --no-output      keep no copy of stdout and stderr
      --no-plots       only record
  -h, --help           show this help
  -V, --version        show the version

With TELEMETRY_COMMAND set, that is the command, and all arguments go to it.

Example: start_telemetry_run.sh -- python3 train.py --epochs 3

See start_telemetry_run.sh(1) for more.'

me=${0##*/}

misuse() {
	printf '%s\n' "$me: $1" "Try '$me --help'." >&2
	exit 2
}

# command -v would need a redirection, for which sh may have no descriptor to spare.
has() {
	rest=$PATH:
	until [ -z "$rest" ] || [ -x "${rest%%:*}/$1" ]; do rest=${rest#*:}; done
	[ -n "$rest" ]
}

check_pattern() {
	said=$(log2marks "$1" "$2" /dev/null 2>&1) || [ $? -ne 2 ] || {
		said=${said%%"$newline"*} && misuse "${said#log2marks: }"
	}
}

# A libprocmon that is preloaded for the command is not to record our helpers. The command gets its
# own environment back.
export PROCMON_DIR=/dev/null
bin=$(readlink -f -- "$0")
export PATH="${bin%/*}:$PATH"

out=${TELEMETRY_DIR:-${HOME:-.}/telemetry_stats}
pid='' duration='' interval='' lead=0 size=1G compress='' no_output='' flush='' shared=''
label='' pname='' phase='' step='' until='' interrupts='' events='' profile=''
newline='
'
# shellcheck disable=SC2016 # trun sets the variable
{
	plots='telemetry_plots.sh --quiet -- "$TRUN_FOLDER"'
	report='telemetry_report.sh --quiet -- "$TRUN_FOLDER"'
}

arguments=
if [ -f "${TELEMETRY_COMMAND-}" ]; then
	set -- "$TELEMETRY_COMMAND" "$@"
elif [ -n "${TELEMETRY_COMMAND-}" ]; then
	case $TELEMETRY_COMMAND in
	*[\;\&\|\<\>]*) misuse 'TELEMETRY_COMMAND is one program and its first arguments; put more in a script' ;;
	esac
	arguments=--arguments=$#
	eval "set -- $TELEMETRY_COMMAND \"\$@\""
else
	while [ $# -gt 0 ]; do
		case $1 in
		--compress=* | --flush=* | --shared=* | --interrupts=* | --profile=* | --no-output=* | --no-plots=*) misuse "${1%%=*} takes no value" ;;
		--*=*)
			option=${1%%=*} value=${1#*=} && shift
			set -- "$option" "$value" "$@" && continue
			;;
		-[opdin] | --out | --pid | --duration | --interval | --lead | --max-size | --pname | --name | --phase | --step | --until | --events)
			[ -n "${2-}" ] || misuse "$1 needs a value"
			case $1 in --phase | --step | --until) check_pattern "$1" "$2" ;; esac
			case $1 in
			-o | --out) out=$2 ;;
			-p | --pid) pid=$2 ;;
			-d | --duration) duration=$2 ;;
			-i | --interval) interval=$2 ;;
			--lead) lead=$2 ;;
			--max-size) size=$2 ;;
			-n | --pname) pname=$2 ;;
			--name) label=$2 ;;
			--phase) phase=${phase:+$phase$newline}$2 ;;
			--step) step=${step:+$step$newline}$2 ;;
			--until) until=${until:+$until$newline}$2 ;;
			--events) events=${events:+$events,}$2 ;;
			esac
			shift
			;;
		--compress) compress=yes ;;
		--flush) flush=yes ;;
		--shared) shared=yes ;;
		--interrupts) interrupts=yes ;;
		--profile) profile=yes ;;
		--no-output) no_output=yes ;;
		--no-plots) plots='' report='' ;;
		-h | --help) exec printf '%s\n' "$help" ;;
		-V | --version) exec echo 'start_telemetry_run.sh (telemetry) @VERSION@' ;;
		--) shift && break ;;
		-*) misuse "unknown option '$1'" ;;
		*) break ;;
		esac
		shift
	done
fi
[ $# -gt 0 ] || [ -n "$pid$duration" ] || misuse 'no command to run'
[ -z "$events$profile" ] || [ $# -gt 0 ] || [ -n "$pid" ] || misuse '--events and --profile need a command or --pid'
[ -z "$no_output" ] || [ -z "$phase$step$until" ] || misuse 'with --no-output, no line can mark a phase or step'
[ -z "$phase$step$until" ] || flush=yes
set -- -- "$@"

if [ -n "$plots" ] && ! has tplot; then
	set -- --say 'no tplot here; draw the run elsewhere with telemetry_plots.sh' "$@"
	plots=
fi
if [ -n "$events$profile" ] && ! has perf; then
	set -- --say 'no perf, so no events are counted and no profile is made' "$@"
	events='' profile=''
fi

export TRUN_EVENTS="$events" TRUN_PNAME="$pname"
gpu_fields=timestamp,index,uuid,utilization.gpu,utilization.memory,memory.used,memory.total
gpu_fields=$gpu_fields,power.draw,power.limit,temperature.gpu,clocks.sm,clocks.mem
gpu_fields=$gpu_fields,clocks_throttle_reasons.active
process_fields=timestamp,gpu_uuid,pid,used_gpu_memory,process_name
# shellcheck disable=SC2016 # trun sets the variables
{
	# The logs of 2020 have stamps in whole seconds; their fine twins have the fractions.
	cpu='cpupoll -i $TRUN_SECONDS'
	cpu_fine='cpupoll -i $TRUN_INTERVAL'
	meminfo='-k MemTotal,MemFree,Buffers,Cached,Shmem,SReclaimable -k SwapTotal,SwapFree /proc/meminfo'
	poll='procpoll --from-start -i $TRUN_INTERVAL'
	memory='procpoll --from-start --resume -i $TRUN_SECONDS '$meminfo
	memory_fine="$poll $meminfo"
	io="$poll --changed /proc/diskstats /proc/net/dev"
	irq="$poll --changed /proc/interrupts /proc/softirqs"
	machine='env LC_ALL=C sh -c "lscpu; nvidia-smi -L 2>/dev/null || :"'
	gpu='env LC_ALL=C smipoll -i $TRUN_SECONDS --pname "$TRUN_PNAME" -- "$TRUN_FOLDER" \
		"nvidia-smi --query-gpu='$gpu_fields' --format=csv,nounits -lms $((166 * TRUN_SECONDS))" \
		"nvidia-smi --query-compute-apps='$process_fields' --format=csv,nounits -lms $((500 * TRUN_SECONDS))"'
	counters='env LC_ALL=C perf stat -I $TRUN_MILLISECONDS -x, -e "$TRUN_EVENTS" -p $TRUN_JOB --log-fd 1'
	# perf stops when cat does, and must not end that itself.
	# -N and -B keep it from copying the programs to ~/.debug.
	# Its file has no name, so that nothing stays however it ends.
	routines='data=/proc/self/fd/3
		exec 3<>"$TRUN_FOLDER/perf.data" && rm -- "$TRUN_FOLDER/perf.data"
		perf record -q -N -B --no-bpf-event -e cpu-clock -F 49 -m 16 --max-size ${TRUN_ROOM}B \
			-o "$data" -p $TRUN_JOB -- sh -c "trap \"\" TERM; exec cat"
		[ ! -s "$data" ] || perf report -i "$data" --stdio -g none --show-total-period --sort dso,sym 2>/dev/null || :'
}
if ! has nvidia-smi; then
	[ ! -e /dev/nvidiactl ] || set -- --say 'no nvidia-smi, so no GPU is recorded' "$@"
	gpu=
fi

# The shell has changed the environment, and dash drops exported bash functions such as "module".
# A subshell still shows the original in /proc; trun takes it from there, and ends the subshell.
while [ -e /proc/$$/exe ]; do :; done &

exec trun --called "$me" --environment-of $! --out "$out" --name "$label" ${arguments:+"$arguments"} \
	${pid:+--pid "$pid"} ${duration:+--duration "$duration"} \
	${interval:+--interval "$interval"} --lead "$lead" --max-size "$size" \
	${compress:+--compress} ${no_output:+--no-output} ${flush:+--flush} ${shared:+--shared} \
	--note "attached=$pid" --note "pname=$pname" --note "phase=$phase" --note "step=$step" --note "until=$until" \
	--tree tree --stamped output --once "machine=$machine" \
	--collect "sys_util=$cpu" --collect "sys_mem=$memory" --collect "io=$io" \
	--fine "cpu_fine=$cpu_fine" --fine "memory_fine=$memory_fine" \
	${gpu:+--collect "gpu_detail=$gpu"} ${interrupts:+--collect "interrupts=$irq"} \
	${events:+--beside "counters=$counters"} ${profile:+--whole "routines=env LC_ALL=C DEBUGINFOD_URLS= sh -c '$routines'"} \
	${report:+--then "sh -c '${plots:+$plots; }$report'"} --later telemetry_report.sh "$@"
