#!/bin/sh
# Turns the files of procmon(3) into the table of blocks and pages of plots.

help='Usage: procmon_report.sh [OPTION]... FILE...
Write the table of blocks of procmon_HOST_PID.txt files, and draw them as PostScript: a page each
for CPU, free memory, size, stack, faults and blocks, with a line for each process.

  -o, --output FILE    where to draw (default: procmon.ps)
  -h, --help           show this help
  -V, --version        show the version

Example: procmon_report.sh -o run.ps procmon_*.txt

See procmon_report.sh(1) for more.'

script=$(readlink -f -- "$0")
PATH=${script%/*}:$PATH

misuse() {
	printf '%s\n' "procmon_report.sh: $1" "Try 'procmon_report.sh --help'." >&2
	exit 2
}

output=
while [ $# -gt 0 ]; do
	case $1:${2-} in
	-o:?* | --output:?*)
		output=$2
		shift
		;;
	--output=?*) output=${1#*=} ;;
	-h:* | --help:*) exec printf '%s\n' "$help" ;;
	-V:* | --version:*) exec echo 'procmon_report.sh (telemetry) @VERSION@' ;;
	--:*)
		shift
		break
		;;
	-*) misuse "'$1' is no option, or lacks its value" ;;
	*) break ;;
	esac
	shift
done
[ $# -gt 0 ] || misuse 'name some files, such as procmon_*.txt'

blocks2table -- "$@" || exit
if [ -z "$output" ]; then
	output=procmon.ps
	[ ! -L $output ] || rm -f $output || exit
fi

for file; do
	shift
	case $file in
	*.blocks | *.blocks.gz) continue ;;
	-*) file=./$file ;;
	esac
	set -- "$@" "$file"
	for blocks in "${file%.txt*}.blocks" "${file%.txt*}.blocks.gz"; do
		[ ! -f "$blocks" ] || set -- "$@" "--marks=$blocks"
	done
done
unset POSIXLY_CORRECT
exec tplot -T ps --pages -o "$output" -y cpu_pct -l CPU -y available_pct -l 'Available memory' \
	-y rss_mib -l 'Resident size' -y virtual_mib -l 'Virtual size' -y stack_mib -l Stack \
	-y minor_per_s=minor_faults_count -l 'Minor faults' -y major_per_s=major_faults_count -l 'Major faults' "$@"
