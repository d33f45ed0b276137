# shellcheck shell=sh
# Which fixtures are logs of a dialect, and what reads them. The golden, cut-at-any-byte and fuzz
# tests all take that from here, and find a new folder of fixtures by the names of its logs.

# filter_for LOG: the command that makes a series of it, or "none" if only tstat and tplot read it.
# Prints nothing for a file that is no such log.
filter_for() {
	case ${1##*/} in
	*.tsv) ;;
	cpus*) echo mpstat2parsed --series ;;
	memory*) echo meminfo2used ;;
	gpus*) echo smi2series ;;
	processes*) echo gpumemfilter --series ;;
	io*) echo io2series ;;
	interrupts*) echo irq2series ;;
	events*) echo perf2series ;;
	pressure*) echo none ;;
	tasks*) echo log2series --table processes ;;
	own*) echo log2series ;;
	machine-* | job-*) echo log2series --table "$(basename "$1" | cut -d - -f 1)" ;;
	disks* | network* | load* | paging* | containers* | clocks* | sensors*) echo log2series --table "$(basename "$1" | cut -d . -f 1)" ;;
	esac
}

# dialect_logs: all of them in $FIXTURES, as FOLDER/NAME.
dialect_logs() {
	for path in "$FIXTURES"/*/*; do
		if [ -f "$path" ] && [ -n "$(filter_for "$path")" ]; then
			echo "${path#"$FIXTURES"/}"
		fi
	done
}

# dialect_logs_in FOLDER
dialect_logs_in() {
	dialect_logs | awk -F / -v folder="$1" '$1 == folder'
}

dialect_folders() {
	dialect_logs | cut -d / -f 1 | uniq
}

# golden_for LOG: the series that it must give.
golden_for() {
	set -- "${1##*/}"
	echo "$GOLDEN/${1%%.*}.tsv"
}

# consumers_agree LOG SERIES: tstat and tplot make the same of both.
consumers_agree() {
	for consumer in tstat 'tplot -T svg'; do
		$consumer "$2" >expected
		$consumer --strict "$1" >out
		diff expected out
	done
}

# is_main_table LOG: its series is what a command reads of it unless told otherwise.
is_main_table() {
	[ "$(log2series "$1" 2>/dev/null | head -n 1)" = "$(head -n 1 "$(golden_for "$1")")" ]
}
