#!/bin/sh
# Explains a recorded run, or compares two. This script connects the filters to tstat, tplot and
# treport.

help='Usage: telemetry_report.sh [OPTION]... RUN
   or: telemetry_report.sh [OPTION]... BEFORE AFTER
Print a summary of a run or a job, or compare two, and write report.html and tables/.

  -o, --out DIR        write there, not in the folder of the (later) run
      --phase PCRE     a line of the output that begins a phase
      --step PCRE      a line that ends a step
      --until PCRE     a line that ends a phase
      --last DURATION  only the last so much of the run: 1h
      --redact         leave out the command, host names and the output
  -g, --gpus N         how many GPUs a gpu_long log has, if it does not show that
  -q, --quiet          do not say where the report is
  -h, --help           show this help
  -V, --version        show the version

Example: telemetry_report.sh --phase '"'Loading|Solving'"' --step epoch ~/telemetry_stats/latest

See telemetry_report.sh(1) for more.'

bin=$(readlink -f -- "$0") && bin=${bin%/*} && PATH=$bin:$PATH
version=@VERSION@
# shellcheck source=lib/shell/script.sh
. "$bin/../libexec/telemetry/script.sh"
# shellcheck source=lib/shell/series.sh
. "$bin/../libexec/telemetry/series.sh"
# shellcheck source=lib/shell/panels.sh
. "$bin/../libexec/telemetry/panels.sh"

# A node may have no tplot, and a run nothing to draw; the rest of the report is made anyway.
draw() {
	! command -v tplot >/dev/null || tplot -T html -o "$work/picture.html" "$@" || fail
}

# statistics FORM: tstat's table of the machine's series and the job's totals. It names the files.
statistics() (
	cd "$series" || exit
	form=$1 && shift
	for name in cpu memory gpu io; do
		[ ! -f $name.tsv ] || set -- "$@" $name.tsv
	done
	[ ! -f tree.tsv ] || set -- "$@" tree.tsv -w pid=all
	[ $# -gt 0 ] || exit 0
	[ ! -f gpu.tsv ] || [ -z "$run_gpus" ] || set -- "$@" -w "gpu=$run_gpus"
	[ ! -f marks.tsv ] || set -- "$@" --marks marks.tsv
	from=${run_from:-$run_start}
	tstat -f "$form" ${from:+--start "@$from"} ${run_end:+--end "@$run_end"} "$@"
)

# A run can be too short to have a sample. Of the two forms, one says what else went wrong.
save_statistics() {
	statistics "$1" >"$work/statistics.$1" 2>"$work/errors.$1" || [ "$1" = json ] ||
		! grep -v 'within the chosen time' "$work/errors.$1" >&2 || say 'there is no table of statistics'
	[ ! -s "$work/statistics.$1" ] || cp -- "$work/statistics.$1" "$target/tables/"
}

# overlay: both runs, each from its own start.
overlay() {
	set --
	for name in before after; do
		set -- "$@" --run "$name=@$(cat "$work/$name.start")"
		[ ! -f "$work/$name/marks.tsv" ] || set -- "$@" --marks "$work/$name/marks.tsv"
		for file in gpu.own tree.tsv cpu.tsv memory.tsv; do
			[ ! -f "$work/$name/$file" ] || set -- "$@" "$work/$name/$file"
		done
	done
	if has_rows "$series/gpu.own"; then
		set -- "$@" -y util_pct -l 'GPU utilization'
		[ -z "$run_gpu_long$run_gpu_detail" ] || set -- "$@" -y mem_used_mib -l 'GPU memory'
	fi
	if [ -f "$work/before/tree.tsv" ] && [ -f "$series/tree.tsv" ]; then
		set -- "$@" -y job_cores=cpu_pct -l 'CPU of the job' -w pid=all -y rss_mib -l 'Memory of the job' -w pid=all
	else
		[ ! -f "$series/cpu.tsv" ] || set -- "$@" -y busy_cores=busy_count -l 'CPU utilization'
		[ ! -f "$series/memory.tsv" ] || set -- "$@" -y used_mib -l 'System memory'
	fi
	draw "$@" ${last:+--from 0}
}

# prepare NAME RUN: makes its series.
prepare() {
	[ -d "$2" ] || fail "$2: not a folder" || return
	load_facts "$2" && mkdir "$work/$1" || return
	echo "${run_from:-${run_start:-0}}" >"$work/$1.start"
	run_series "$work/$1"
	routine_table
	wait
	[ -n "$earlier" ] || return 0
	tell_left_out
	own_gpu_series
}

out='' quiet=''
arguments=$(sort_arguments o:q out:,quiet,redact "$@") || misuse
eval "set -- $arguments"
while [ "$1" != -- ]; do
	case $1 in
	-o | --out) out=${2:-$(misuse "$1 needs a value")} && shift || exit ;;
	-q | --quiet) quiet=yes ;;
	--redact) redact=yes ;;
	*) shared_option "$1" "$2" && shift ;;
	esac
	shift
done
shift
[ $# -eq 1 ] || [ $# -eq 2 ] || misuse 'name one run folder, or two to compare'

begin_work
earlier=${2:+$work/before}
[ -z "$earlier" ] || { (prepare before "$1") && shift; } || exit 1
prepare after "$1" || exit 1
target=${out:-$run_folder}

# The summary needs no place to write in.
set --
if make_target "$target/tables" && make_way "$target/report.html" "$target"/tables/statistics.*; then
	for table in comparison hosts ranks statistics; do
		rm -f -- "$target/tables/$table.tsv" "$target/tables/$table.json"
	done
	{ save_statistics tsv && save_statistics json; } &
	if [ -n "$earlier" ] && [ -z "$run_ranks" ]; then overlay; else with_overview draw; fi
	wait
	set -- -o "$target/report.html" --tables "$target/tables"
fi
[ ! -f "$series/routines.table" ] || set -- "$@" --routines "$series/routines.table"
[ ! -f "$work/picture.html" ] || set -- "$@" --picture "$work/picture.html"
# The page quotes this file, which as a link could be any of the user's own.
[ -z "$run_machine" ] || [ -L "$run_machine" ] || [ -n "$redact" ] || set -- "$@" --machine "$run_machine"
treport "$@" ${earlier:+"$earlier"} "$series" || fail
[ -n "$quiet" ] || [ $# -eq 0 ] || say "the report is $target/report.html"
[ ! -e "$work/failed" ]
