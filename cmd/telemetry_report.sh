#!/bin/sh
# Explains a run or a pile of logs. telemetry_series.sh makes series for tstat, tplot and treport.

help='Usage: telemetry_report.sh [OPTION]... (RUN | RUNS | BEFORE AFTER | LOG...)
Sum up a run, a folder of runs or any logs, or compare two runs or folders of repeats; write report.html and tables/.

  -o, --out DIR        write there, not in the folder of the (later) run or, for files, here
      --phase PCRE     a line of the output that begins a phase
      --step PCRE      a line that ends a step
      --step-begin PCRE  a line that begins a step
      --until PCRE     a line that ends a phase
      --metric PCRE    a line with numbers, which the pattern captures
      --work N         how much one step does, such as the batch size
      --last DURATION  only the last so much of the run: 1h
      --date DATE      when logs with no date start; FILE=DATE is for one, as with the next two
      --interval SECS  the time between samples that have no stamp
      --tz ZONE        the zone of logs that name none (default: TZ)
      --unit UNIT      the unit of the memory of free or vmstat: KiB, MiB, ...
      --redact         leave out the command, host names and the output
  -g, --gpus N         how many GPUs a gpu_long log has, if it does not show that
  -q, --quiet          do not say where the report is
  -h, --help           show this help
  -V, --version        show the version

Example: telemetry_report.sh --phase '"'Loading|Solving'"' --step epoch ~/telemetry_stats/latest

See telemetry_report.sh(1) for more.'

script=$(readlink -f -- "$0")
PATH=${script%/*}:$PATH
unset POSIXLY_CORRECT
export TELEMETRY_CALLER="${TELEMETRY_CALLER:-${0##*/}}"

say() { printf '%s: %s\n' "$TELEMETRY_CALLER" "$1" >&2; }

# Leaves in "$@" the operands, and the options that are for telemetry_series.sh.
out='' quiet='' last='' count=0 expected=''
for word; do
	shift
	case $expected:$word in
	-o:?* | --out:?*) out=$word expected='' && continue ;;
	-*:*) expected='' ;;
	:-o | :--out) expected=$word && continue ;;
	:-g | :--gpus | :--phase | :--step | :--step-begin | :--until | :--last) expected=$word ;;
	:--metric | :--work | :--date | :--interval | :--tz | :--unit) expected=$word ;;
	:--out=?*) out=${word#--out=} && continue ;;
	:-o?*) out=${word#-o} && continue ;;
	:-q | :--quiet) quiet=yes ;;
	:-h | :--help) exec printf '%s\n' "$help" ;;
	:-V | :--version) exec echo 'telemetry_report.sh (telemetry) @VERSION@' ;;
	:--) expected=operands ;;
	:-?*) ;;
	*) last=$word count=$((count + 1)) ;;
	esac
	set -- "$@" "$word"
done
case $expected in -o | --out) set -- "$@" --out ;; esac # which lacks its value there too

work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

# A bad log costs only its own series. The summary says what is left out, and why.
series=$work/series before=''
telemetry_series.sh --quiet --out "$series" "$@"
status=$?
[ ! -d "$series/after" ] || before=$series/before series=$series/after
[ -f "$series/facts.tsv" ] && [ -f "${before:-$series}/facts.tsv" ] || exit $status
[ -n "$before" ] || [ $count -eq 1 ] && [ -d "$last" ] || last=.
target=${out:-$last}
# Among someone's own logs, only what an earlier report has left is replaced.
grep -qs '^<html lang=en><meta charset' "$target/report.html" || ! grep -q '^source_' "$series/facts.tsv" ||
	for file in "$target/report.html" "$target"/tables/*.tsv "$target"/tables/*.json; do
		[ ! -e "$file" ] || { say "$file is not of an earlier report; name another folder with --out" && exit 1; }
	done

# Old results are removed first, as any of them could be a link. The summary needs no place at all.
[ ! -L "$target/tables" ] || rm -f -- "$target/tables"
if ! mkdir -p -- "$target/tables" || [ ! -w "$target/tables" ]; then
	say "cannot write in $target/tables; name another folder with --out"
	treport ${before:+"$before"} "$series"
	exit 1
fi
for table in breakdown comparison findings gpus hosts logs metrics phases programs ranks routines runs statistics study summary; do
	rm -f -- "$target/report.html" "$target/tables/$table.tsv" "$target/tables/$table.json"
done

if [ ! -d "$series/hosts" ] && [ ! -f "$series/curves.table" ]; then
	tstat -f tsv "$series" >"$target/tables/statistics.tsv" &
	tstat -f json "$series" >"$target/tables/statistics.json" 2>/dev/null &
fi
set -- -o "$target/report.html" --tables "$target/tables"
# A node may have no tplot. Each log that is apart from its pile has a picture of its own.
for folder in "$series" "$series"/apart/*; do
	if [ ! -d "$folder" ] || [ "$(ls "$folder")" = facts.tsv ] || ! command -v tplot >/dev/null; then continue; fi
	if [ -s "$folder/curves.table" ]; then
		tplot -o "$folder.html" -x 1 "$folder/curves.table" || status=1
	elif [ ! -f "$folder/curves.table" ]; then
		tplot -o "$folder.html" ${before:+--run before "$before" --run after} "$folder" || status=1
	fi
	[ ! -f "$folder.html" ] || set -- "$@" --picture "$folder.html"
done
wait

[ ! -f "$series/profile.table" ] || set -- "$@" --routines "$series/profile.table"
[ ! -f "$series/machine.txt" ] || set -- "$@" --machine "$series/machine.txt"
if ! treport "$@" ${before:+"$before"} "$series"; then
	# With no page beside them, the next report would take these for someone's own.
	[ -f "$target/report.html" ] || rm -f -- "$target"/tables/statistics.tsv "$target"/tables/statistics.json
	exit 1
fi
[ -n "$quiet" ] || say "the report is $target/report.html"
exit $status
