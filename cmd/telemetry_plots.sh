#!/bin/sh
# Makes the PARSED files and the plots of recorded runs. This script says which filter feeds which
# plot; each plot is a job of its own, so a bad log costs only that one.

help='Usage: telemetry_plots.sh [OPTION]... RUN...
   or: telemetry_plots.sh [OPTION]... --files FILE...
Write the PARSED files and plots/PLOT_*.png of run folders, or of the logs of one run.

  -o, --out DIR        write there, not beside the logs
  -n, --pname NAME     draw the GPU memory of processes of this name
  -g, --gpus N         how many GPUs a gpu_long log has, if it does not show that
      --files          the operands are logs, known by their prefixes
  -q, --quiet          do not say where the plots are
  -h, --help           show this help
  -V, --version        show the version

Example: telemetry_plots.sh ~/telemetry_stats/2020-02-05_20-29-31

See telemetry_plots.sh(1) for more.'

say() {
	printf 'telemetry_plots.sh: %s\n' "$1" >&2
}

misuse() {
	say "$1"
	echo "Try 'telemetry_plots.sh --help'." >&2
	exit 2
}

# Any job can say so, from any subshell.
fail() {
	[ $# -eq 0 ] || say "$1"
	: >"$work/failed"
	return 1
}

# filter COMMAND ARGUMENT...: runs a filter on the run's clock.
filter() {
	program=$1 && shift
	"$program" ${start:+--date "@${start%.*}"} "$@" || fail
}

# draw KIND TITLE ARGUMENT...
draw() {
	picture=$target/plots/PLOT_$1_$stamp.png title=$2 && shift 2
	tplot -o "$picture" -t "$title – ${host:+$host, }$stamp" \
		${start:+--start "@$start"} ${end:+--end "@$end"} "$@" || fail
}

has_rows() {
	[ -f "$1" ] && { read -r _ && read -r _; } <"$1"
}

# series NAME COMMAND ARGUMENT...: keeps a filter's output, and succeeds if that has rows.
series() {
	kept=$work/$1.tsv && shift
	filter "$@" >"$kept"
	has_rows "$kept"
}

# A PARSED file is written as a draft, so that it appears whole or not at all.
begin_parsed() {
	parsed=$target/PARSED_$1_$stamp.dat
	draft=$parsed.${work##*.}.part
}

# end_parsed STATUS
end_parsed() {
	[ "$1" -eq 0 ] && mv -f -- "$draft" "$parsed" && return
	rm -f -- "$draft"
	fail
}

cpu_time=user_pct=usr_pct+nice_pct,system_pct=sys_pct+irq_pct+soft_pct,iowait_pct,steal_pct
system_memory=used_gib=used_mib,total_gib=total_mib
gpu_memory=used_gib=mem_used_mib,total_gib=mem_total_mib

# The largest log is read once, for all that is made of it. The overview is drawn as soon as it has
# its share.
plot_cpu_and_overview() {
	begin_parsed sys_util
	{
		filter mpstat2parsed --series --parsed-to "$draft" --all-to "$work/cpu.tsv" -- "$sys_util"
		status=$?
		exec >/dev/null
		end_parsed $status &
		plot_overview
		wait
	} | draw sys_util 'CPU utilization' -s 1600x1100 \
		-y "$cpu_time" -w cpu=all -l 'All cores' \
		-y system_pct=sys_pct+irq_pct+soft_pct -w 'cpu!=all' -l 'System space' \
		-y user_pct=usr_pct+nice_pct -w 'cpu!=all' -l 'User space'
}

# draw_series KIND TITLE ARGUMENT...: draws the series of that kind, if there is one.
draw_series() {
	! has_rows "$work/$1.tsv" || draw "$@" "$work/$1.tsv"
}

# select_processes TITLE OPTION...: draws the processes that the options select.
select_processes() {
	of=$1 && shift
	series processes gpumemfilter --series "$@" -- "$log" || return
	draw gpu_mem_long "GPU memory of $of" -y used_gib=mem_used_mib -l 'GPU memory' "$work/processes.tsv" &
	gpumemfilter "$@" -- "$log" >"$draft" 2>/dev/null
	end_parsed $?
	wait
}

has_processes() {
	gpumemfilter "$@" -- "$log" >/dev/null 2>&1
}

plot_processes() {
	log=${gpu_apps:-$gpu_mem_long}
	begin_parsed gpu_mem_long
	if [ -n "$wanted" ]; then
		select_processes "$wanted" --pname "$wanted"
	elif [ -n "$gpu_apps" ] && has_processes --job; then
		select_processes 'the command' --job
	elif [ -z "$gpu_apps" ] && has_processes --pname python3_mv_gpu; then
		select_processes python3_mv_gpu --pname python3_mv_gpu
	elif [ -n "$gpu_apps" ] && ! has_rows "$gpu_apps"; then
		say "$stamp: no process used a GPU, so there is no plot of their memory"
		gpumemfilter -- "$log" >"$draft" 2>/dev/null
		[ -s "$draft" ]
		end_parsed $?
	else
		select_processes 'all processes (not attributed to the command)'
	fi
}

plot_overview() {
	set --
	! has_rows "$work/gpu_long.tsv" || set -- -y util_pct -l 'GPU utilization' \
		-y "$gpu_memory" -l 'GPU memory' "$work/gpu_long.tsv"
	[ $# -gt 0 ] || ! has_rows "$work/gpu.tsv" || set -- -y util_pct -l 'GPU utilization' "$work/gpu.tsv"
	! has_rows "$work/cpu.tsv" || set -- "$@" -y "$cpu_time" -l 'CPU utilization' "$work/cpu.tsv"
	! has_rows "$work/sys_mem.tsv" ||
		set -- "$@" -y "$system_memory" -l 'System memory' "$work/sys_mem.tsv"
	[ $# -eq 0 ] || draw overview Overview "$@"
}

# plot_run FOLDER, or FILE...: runs in a subshell, which keeps its variables to itself.
plot_run() {
	gpu='' gpu_mem='' gpu_long='' gpu_mem_long='' gpu_detail='' gpu_apps='' sys_mem='' sys_util=''
	stamp='' start='' end='' host='' wanted=$pname
	runinfo -- "$@" >"$work/facts" || fail
	while IFS='	' read -r field value; do
		case $field in
		name) stamp=$value ;;
		folder) target=${out:-$value} ;;
		zone) export TZ="$value" ;;
		pname) wanted=${pname:-$value} ;;
		start | end | host | gpu* | sys_*) eval "$field=\$value" ;;
		esac
	done <"$work/facts"
	[ -n "$stamp" ] || return
	# Background jobs do not get Ctrl-C, so they are left to finish this run.
	trap '' INT
	trap 'rm -f -- "$target"/PARSED_*."${work##*.}".part; exit' TERM HUP
	[ -z "$out" ] || [ ! -e "$work/done.$stamp" ] ||
		fail "$1: another run of this name went to $out; give each its own --out" || return
	: >"$work/done.$stamp"
	mkdir -p -- "$target/plots" && [ -w "$target/plots" ] ||
		fail "cannot write in $target; name another folder with --out" || return
	[ "$count" -eq 1 ] || rm -f "$work"/*.tsv

	[ -z "$sys_mem" ] || series sys_mem meminfo2used -- "$sys_mem" &
	[ -z "$gpu" ] || series gpu smi2series -- "$gpu" &
	[ -z "$gpu_mem" ] || series gpu_mem smi2series -- "$gpu_mem" &
	# gpu_detail has the same samples as gpu_long, and names the GPU of each.
	[ -z "$gpu_long$gpu_detail" ] ||
		series gpu_long smi2series ${gpus:+--gpus "$gpus"} -- "${gpu_detail:-$gpu_long}" &
	wait

	if [ -n "$sys_util" ]; then plot_cpu_and_overview; else plot_overview; fi &
	draw_series sys_mem 'System memory' -y "$system_memory" &
	draw_series gpu 'GPU utilization' -l 'GPU utilization' &
	draw_series gpu_mem 'GPU memory utilization' -l 'GPU memory utilization' &
	draw_series gpu_long 'GPU utilization and memory' -y util_pct -l 'GPU utilization' \
		-y mem_util_pct -l 'GPU memory utilization' -y "$gpu_memory" -l 'GPU memory' &
	[ -z "$gpu_mem_long$gpu_apps" ] || plot_processes &
	wait
	[ -n "$quiet" ] || printf '%s\n' "$target/plots"
}

has_logs() {
	set -- "$1"/sys_*.dat* "$1"/gpu_*.dat*
	for file; do
		[ ! -e "$file" ] || return 0
	done
	return 1
}

out='' pname='' gpus='' files='' quiet='' missing='' options=yes
# Options are taken from the front of the list, and operands go round to its end.
left=$#
while [ "$left" -gt 0 ]; do
	argument=$1 && shift && left=$((left - 1))
	case $options:$argument in
	yes:--out=* | yes:--pname=* | yes:--gpus=*)
		set -- "${argument%%=*}" "${argument#*=}" "$@" && left=$((left + 2))
		;;
	yes:-o | yes:--out | yes:-n | yes:--pname | yes:-g | yes:--gpus)
		{ [ "$left" -gt 0 ] && [ -n "$1" ]; } || misuse "$argument needs a value"
		case $argument in -o | --out) out=$1 ;; -n | --pname) pname=$1 ;; *) gpus=$1 ;; esac
		shift && left=$((left - 1))
		;;
	yes:--files) files=yes ;;
	yes:-q | yes:--quiet) quiet=yes ;;
	yes:-h | yes:--help) exec printf '%s\n' "$help" ;;
	yes:-V | yes:--version) exec echo 'telemetry_plots.sh (telemetry) @VERSION@' ;;
	yes:--) options=no ;;
	yes:-*) misuse "unknown option '$argument'" ;;
	*)
		[ -e "$argument" ] || { say "$argument: no such file or folder" && missing=yes && continue; }
		if [ -n "$files" ] || [ ! -d "$argument" ] || has_logs "$argument"; then
			set -- "$@" "$argument"
			continue
		fi
		# A folder of runs stands for them all.
		count=$#
		for run in "$argument"/*; do
			! has_logs "$run" || set -- "$@" "$run"
		done
		[ $# -gt "$count" ] || set -- "$@" "$argument"
		;;
	esac
done
case $gpus in *[!0-9]* | 0*) misuse "--gpus takes a number, not '$gpus'" ;; esac
[ $# -gt 0 ] || [ -n "$missing" ] || misuse 'name a run folder, or logs with --files'

bin=$(readlink -f -- "$0")
PATH=${bin%/*}:$PATH
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

if [ -n "$files" ]; then
	count=1
	[ $# -eq 0 ] || (plot_run "$@")
else
	count=0
	for run; do
		count=$((count + 1))
		[ $# -eq 1 ] || [ ! -t 2 ] || printf '[%d/%d] %s\n' "$count" $# "$run" >&2
		if [ -d "$run" ]; then
			(plot_run "$run")
		else
			fail "$run: not a folder; give single logs after --files"
		fi
	done
fi
[ -z "$missing" ] && [ ! -e "$work/failed" ]
