#!/bin/sh
# Records what the machine does while a command runs. This script says which collectors run; trun
# takes its place and supervises them and the command.

help='Usage: start_telemetry_run.sh [OPTION]... -- COMMAND [ARGUMENT]...
Run a command, record its processes and the machine meanwhile, and leave plots and a report
in a new folder.

  -o, --out DIR        make the folder under DIR
                       (default: TELEMETRY_DIR, else ~/telemetry_stats)
  -n, --pname NAME     draw the GPU memory of processes of this name, not of the command
      --name LABEL     label the run
      --phase PCRE     a line of the output that begins a phase
      --step PCRE      a line that ends a step
      --until PCRE     a line that ends a phase
      --interrupts     also record interrupts
      --events LIST    also count these events with perf stat: cycles,instructions
      --no-plots       only record
  -h, --help           show this help
  -V, --version        show the version

With TELEMETRY_COMMAND set, that is the command, and all arguments go to it.

Example: start_telemetry_run.sh -- python3 train.py --epochs 3

See start_telemetry_run.sh(1) for more.'

misuse() {
	printf '%s\n' "start_telemetry_run.sh: $1" "Try 'start_telemetry_run.sh --help'." >&2
	exit 2
}

out=${TELEMETRY_DIR:-${HOME:-.}/telemetry_stats}
label='' pname='' phase='' step='' until='' interrupts='' events=''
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
		--*=*)
			option=${1%%=*} value=${1#*=} && shift
			set -- "$option" "$value" "$@" && continue
			;;
		-o | --out | -n | --pname | --name | --phase | --step | --until | --events)
			[ -n "${2-}" ] || misuse "$1 needs a value"
			case $1 in
			-o | --out) out=$2 ;;
			-n | --pname) pname=$2 ;;
			--name) label=$2 ;;
			--phase) phase=${phase:+$phase$newline}$2 ;;
			--step) step=${step:+$step$newline}$2 ;;
			--until) until=${until:+$until$newline}$2 ;;
			--events) events=${events:+$events,}$2 ;;
			esac
			shift
			;;
		--interrupts) interrupts='procpoll --changed /proc/interrupts /proc/softirqs' ;;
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
[ $# -gt 0 ] || misuse 'no command to run'
set -- -- "$@"

bin=$(readlink -f -- "$0")
export PATH="${bin%/*}:$PATH"
if [ -n "$plots" ] && ! command -v tplot >/dev/null; then
	set -- --say 'no tplot here; draw the run elsewhere with telemetry_plots.sh' "$@"
	plots=
fi

cpu='env -u S_TIME_DEF_TIME LC_ALL=C S_TIME_FORMAT=ISO S_COLORS=never mpstat -P ALL 1'
memory='procpoll --keys MemTotal,MemFree,Buffers,Cached,Shmem,SReclaimable /proc/meminfo'
io='procpoll --changed /proc/diskstats /proc/net/dev'
machine='env LC_ALL=C sh -c "lscpu; nvidia-smi -L 2>/dev/null || :"'
export TRUN_EVENTS="$events"
# shellcheck disable=SC2016 # trun sets the pid
counters='env LC_ALL=C perf stat -I 1000 -x, -e "$TRUN_EVENTS" -p "$TRUN_JOB" --log-fd 1'
gpu_fields=timestamp,index,uuid,utilization.gpu,utilization.memory,memory.used,memory.total
gpu_fields=$gpu_fields,power.draw,power.limit,temperature.gpu,clocks.sm,clocks.mem
gpu_fields=$gpu_fields,clocks_throttle_reasons.active
process_fields=timestamp,gpu_uuid,pid,used_gpu_memory,process_name
export TRUN_PNAME="$pname"
gpu="env LC_ALL=C smipoll --pname \"\$TRUN_PNAME\" -- \"\$TRUN_FOLDER\" \
	'nvidia-smi --query-gpu=$gpu_fields --format=csv,nounits -lms 166' \
	'nvidia-smi --query-compute-apps=$process_fields --format=csv,nounits -lms 500'"
if ! command -v nvidia-smi >/dev/null; then
	set -- --say 'no nvidia-smi, so no GPU is recorded' "$@"
	gpu=
fi

# The shell has changed the environment, and dash drops exported bash functions such as "module".
# A subshell still shows the original in /proc; trun takes it from there, and ends the subshell.
while kill -0 $$; do :; done >/dev/null 2>&1 &

exec trun --out "$out" --name "$label" --environment-of $! ${arguments:+"$arguments"} \
	--note "pname=$pname" --note "phase=$phase" --note "step=$step" --note "until=$until" \
	--tree tree --stamped output --once "machine=$machine" \
	--collect "sys_util=$cpu" --collect "sys_mem=$memory" --collect "io=$io" \
	${gpu:+--collect "gpu_detail=$gpu"} ${interrupts:+--collect "interrupts=$interrupts"} \
	${events:+--beside "counters=$counters"} \
	${report:+--then "sh -c '${plots:+$plots; }$report'"} --later telemetry_report.sh "$@"
