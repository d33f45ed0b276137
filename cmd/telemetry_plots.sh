#!/bin/sh
# Makes the PARSED files and the plots of recorded runs. This script says which filter feeds which
# plot; each plot is a job of its own, so a bad log costs only that one.

help='Usage: telemetry_plots.sh [OPTION]... RUN...
   or: telemetry_plots.sh [OPTION]... --files FILE...
Write the PARSED files and plots/PLOT_*.png of run folders, or of the logs of one run.

  -o, --out DIR        write there, not beside the logs
  -n, --pname NAME     draw the GPU memory of processes of this name
  -g, --gpus N         how many GPUs a gpu_long log has, if it does not show that
      --phase PCRE     shade phases, which begin at such lines of the output
      --step PCRE      and mark steps, which end at such lines
      --until PCRE     a line that ends a phase
      --last DURATION  draw only the last so much of the run: 1h
      --files          the operands are logs, known by their prefixes
  -q, --quiet          do not say where the plots are
  -h, --help           show this help
  -V, --version        show the version

Example: telemetry_plots.sh ~/telemetry_stats/2020-02-05_20-29-31

See telemetry_plots.sh(1) for more.'

bin=$(readlink -f -- "$0") && bin=${bin%/*} && PATH=$bin:$PATH
version=@VERSION@
# shellcheck source=lib/shell/script.sh
. "$bin/../libexec/telemetry/script.sh"
# shellcheck source=lib/shell/series.sh
. "$bin/../libexec/telemetry/series.sh"
# shellcheck source=lib/shell/panels.sh
. "$bin/../libexec/telemetry/panels.sh"
# shellcheck source=lib/shell/plots.sh
. "$bin/../libexec/telemetry/plots.sh"

# plot_run FOLDER, or FILE...
plot_run() (
	load_facts "$@" || exit
	target=${out:-$run_folder}
	# Background jobs do not get Ctrl-C, so they are left to finish this run.
	trap '' INT
	trap 'rm -f -- "$target"/PARSED_*."${work##*.}".part; exit' TERM HUP
	[ -z "$out" ] || [ ! -e "$work/done.$run_name" ] ||
		fail "$1: another run of this name went to $out; give each its own --out" || exit
	: >"$work/done.$run_name"
	make_target "$target/plots" || exit
	make_way "$target"/PARSED_* "$target"/plots/PLOT_* || exit
	series=$work/series
	rm -rf "$series" && mkdir "$series"
	[ "$run_state" = finished ] || [ "$run_format" -eq 0 ] ||
		say "$run_name: $run_state${run_age_s:+; its last sample is ${run_age_s%.*} s old}"
	if [ -n "$run_hosts" ]; then plot_job; else plot_machine; fi
	[ -n "$quiet" ] || tell_left_out
	[ -n "$quiet" ] || printf '%s\n' "$target/plots"
)

is_run() {
	set -- "$1"/sys_*.dat* "$1"/gpu_*.dat* "$1"/RUNINFO_*.dat*
	for file; do
		[ ! -e "$file" ] || return 0
	done
	return 1
}

# plot_folders FOLDER...: a folder of runs stands for them all.
plot_folders() {
	for folder; do
		shift && count=$#
		is_run "$folder" || for run in "$folder"/*; do
			if [ "${run##*/}" = latest ] || ! is_run "$run"; then
				continue
			elif [ -L "$run" ] && [ -z "$out" ]; then
				say "$run: is a link, and is passed over; name it to draw it"
			else
				set -- "$@" "$run"
			fi
		done
		[ $# -gt "$count" ] || set -- "$@" "$folder"
	done
	count=0
	for run; do
		count=$((count + 1))
		[ $# -eq 1 ] || [ ! -t 2 ] || printf '[%d/%d] %s\n' "$count" $# "$run" >&2
		if [ -d "$run" ]; then plot_run "$run"; else fail "$run: not a folder; give single logs after --files"; fi
	done
}

out='' files='' quiet=''
arguments=$(sort_arguments o:q out:,files,quiet "$@") || misuse
eval "set -- $arguments"
while [ "$1" != -- ]; do
	case $1 in
	-o | --out) out=${2:-$(misuse "$1 needs a value")} && shift || exit ;;
	--files) files=yes ;;
	-q | --quiet) quiet=yes ;;
	*) shared_option "$1" "$2" && shift ;;
	esac
	shift
done
shift
[ $# -gt 0 ] || misuse 'name a run folder, or logs with --files'

begin_work
for operand; do
	shift
	if [ -e "$operand" ]; then set -- "$@" "$operand"; else fail "$operand: no such file or folder"; fi
done
if [ -z "$files" ]; then plot_folders "$@"; elif [ $# -gt 0 ]; then plot_run "$@"; fi
[ ! -e "$work/failed" ]
