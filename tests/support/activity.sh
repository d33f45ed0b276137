# shellcheck shell=sh
# For the tests of where time goes.

# shellcheck source=tests/support/recordings.sh
. "$SUPPORT/recordings.sh"

# shellcheck disable=SC2034 # for the tests
splits=$SUPPORT/programs/splits.py
unset PYTHONUNBUFFERED

needs_events() {
	needs perf
	perf stat -e task-clock:u true 2>/dev/null || skip 'perf_event_open is not allowed'
}

# explain [RUN]: writes its tables, and its summary on one line to "summary".
explain() {
	succeeds telemetry_report.sh -q --out . "${1:-runs/latest}" | tr -s ' \n' ' ' >summary
}

# cell TABLE NAME COLUMN: of the row with that name.
cell() {
	awk -F '\t' -v name="$2" 'NR == 1 || $NF == name' "tables/$1.tsv" >row.tsv
	column "$3" row.tsv
}

# has_finding RULE TEXT
has_finding() {
	awk -F '\t' -v rule="$1" '$2 == rule' tables/findings.tsv >"finding-$1"
	has "finding-$1" "$2"
}

# Of the rules that say who waited for what, none has fired.
nobody_waited() {
	no_match -E '	(imbalance|blocked|slow-stage|slow-workers|oversubscribed|cpu-throttled|io-wait)	' tables/findings.tsv
}
