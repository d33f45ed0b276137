#!/bin/sh
# Explains a recorded run, or compares two. telemetry_series.sh parses each log once, and tstat,
# tplot and treport read its series.

help='Usage: telemetry_report.sh [OPTION]... RUN
   or: telemetry_report.sh [OPTION]... BEFORE AFTER
Print a summary of a run or a job, or compare two, and write report.html and tables/.

  -o, --out DIR        write there, not in the folder of the (later) run
      --phase PCRE     a line of the output that begins a phase
      --step PCRE      a line that ends a step
      --step-begin PCRE
                       a line that begins a step
      --until PCRE     a line that ends a phase
      --last DURATION  only the last so much of the run: 1h
      --redact         leave out the command, host names and the output
  -g, --gpus N         how many GPUs a gpu_long log has, if it does not show that
  -q, --quiet          do not say where the report is
  -h, --help           show this help
  -V, --version        show the version

Example: telemetry_report.sh --phase '"'Loading|Solving'"' --step epoch ~/telemetry_stats/latest

See telemetry_report.sh(1) for more.'

script=$(readlink -f -- "$0")
PATH=${script%/*}:$PATH
export TELEMETRY_CALLER="${TELEMETRY_CALLER:-${0##*/}}"

say() {
	printf '%s: %s\n' "$TELEMETRY_CALLER" "$1" >&2
}

# Leaves in "$@" the options that are for telemetry_series.sh.
out='' quiet='' before='' run='' count=0 expected=''
for word; do
	shift
	case $expected:$word in
	-o:?* | --out:?*) out=$word expected='' ;;
	-*:*)
		set -- "$@" "$expected" "$word"
		expected=''
		;;
	:-o | :--out | :-g | :--gpus | :--phase | :--step | :--step-begin | :--until | :--last) expected=$word ;;
	:--out=?*) out=${word#--out=} ;;
	:-o?*) out=${word#-o} ;;
	:-q | :--quiet) quiet=yes ;;
	:-h | :--help) exec printf '%s\n' "$help" ;;
	:-V | :--version) exec echo 'telemetry_report.sh (telemetry) @VERSION@' ;;
	:--) expected=runs ;;
	:-*) set -- "$@" "$word" ;;
	*) before=$run run=$word count=$((count + 1)) ;;
	esac
done
if [ $count -lt 1 ] || [ $count -gt 2 ] || [ "${expected:-runs}" != runs ]; then
	say 'name one run folder, or two to compare, and give each option its value'
	echo "Try '$TELEMETRY_CALLER --help'." >&2
	exit 2
fi

work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

# A bad log costs only its own series. Of one run, the summary says why phases are left out.
series=$work/after target=${out:-$run}
if [ -n "$before" ]; then
	telemetry_series.sh "$@" -- "$before" "$work/before" "$run" "$series"
else
	telemetry_series.sh --quiet "$@" -- "$run" "$series"
fi
status=$?
[ -f "$series/facts.tsv" ] || exit $status
[ -z "$before" ] || [ -f "$work/before/facts.tsv" ] || exit $status

# Old results are removed first, as any of them could be a link. The summary needs no place at all.
[ ! -L "$target/tables" ] || rm -f -- "$target/tables"
if ! mkdir -p -- "$target/tables" || [ ! -w "$target/tables" ]; then
	say "cannot write in $target/tables; name another folder with --out"
	treport ${before:+"$work/before"} "$series"
	exit 1
fi
for table in comparison hosts ranks statistics; do
	rm -f -- "$target/report.html" "$target/tables/$table.tsv" "$target/tables/$table.json"
done

if [ ! -d "$series/hosts" ]; then
	tstat -f tsv "$series" >"$target/tables/statistics.tsv" &
	tstat -f json "$series" >"$target/tables/statistics.json" 2>/dev/null &
fi
# A node may have no tplot.
if command -v tplot >/dev/null; then
	tplot -o "$work/picture.html" ${before:+--run before "$work/before" --run after} "$series" || status=1
fi
wait

set -- -o "$target/report.html" --tables "$target/tables"
[ ! -f "$work/picture.html" ] || set -- "$@" --picture "$work/picture.html"
[ ! -f "$series/routines.table" ] || set -- "$@" --routines "$series/routines.table"
[ ! -f "$series/machine.txt" ] || set -- "$@" --machine "$series/machine.txt"
treport "$@" ${before:+"$work/before"} "$series" || exit 1
[ -n "$quiet" ] || say "the report is $target/report.html"
exit $status
