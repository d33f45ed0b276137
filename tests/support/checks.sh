# shellcheck shell=sh
# What every test checks with. script/support.sh tests these, and the helpers beside them.

# fail MESSAGE: ends the test. In a pipeline or a $(...), where "exit" ends only a subshell, the
# note in the file $FAILURES still makes ../run count the test as failed.
fail() {
	printf '%s\n' "$*" >&2
	printf '%s\n' "$*" >>"${FAILURES:-/dev/null}"
	exit 1
}

skip() {
	echo "$*"
	exit 77
}

# needs PROGRAM...: skips the test unless all are installed.
needs() {
	for needed; do
		command -v "$needed" >/dev/null || skip "no $needed"
	done
}

# needs_samples FOLDER: of other people's logs, which lie in $PUBLIC.
needs_samples() {
	PUBLIC=${SAMPLES-}/public
	[ -d "$PUBLIC/$1" ] || skip 'SAMPLES is not set'
}

needs_namespaces() {
	unshare -rm true 2>/dev/null || skip 'no namespaces here'
}

# is ACTUAL EXPECTED: a command that fails prints nothing too, so nothing may not be expected.
is() {
	[ $# -eq 2 ] || fail "is takes 2 arguments, not $#: $*"
	[ -n "$2" ] || fail "got '$1', and nothing to compare it with; use is_empty, prints_nothing or no_match"
	[ "$1" = "$2" ] || fail "got '$1', expected '$2'"
}

# is_empty FILE...
is_empty() {
	[ $# -gt 0 ] || fail 'is_empty takes files'
	for empty_file; do
		[ -f "$empty_file" ] || fail "there is no file $empty_file"
		[ ! -s "$empty_file" ] || fail "$empty_file is not empty: $(head -c 1000 "$empty_file")"
	done
}

# prints_nothing COMMAND...: and succeeds.
prints_nothing() {
	[ $# -gt 0 ] || fail 'prints_nothing takes a command'
	printed=$("$@") || fail "$* exits with $?"
	[ -z "$printed" ] || fail "$* prints '$printed'"
}

# no_match [OPTION]... PATTERN FILE...: grep can read the files, and finds nothing.
no_match() {
	grep_status=0
	grep "$@" >&2 || grep_status=$?
	[ $grep_status -eq 1 ] || fail "grep $* exits with $grep_status, not 1"
}

# To awk, any word is a number: "absent" is 0, "1 2" is 1, and "nan" differs from awk to awk.
awk_is_number='function is_number(x) { return x ~ /^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$/ }'

# between LEAST VALUE MOST
between() {
	[ $# -eq 3 ] || fail "between takes 3 arguments, not $#: $*"
	awk "$awk_is_number"'BEGIN {
		for (i = 1; i <= 3; i++) if (!is_number(ARGV[i])) exit 1
		exit ARGV[2] + 0 < ARGV[1] + 0 || ARGV[2] + 0 > ARGV[3] + 0
	}' "$@" || fail "'$2' is not between '$1' and '$3'"
}

# near 'VALUE...' 'EXPECTED...' PERCENT [MARGIN]: each is off by that share and the margin at most.
near() {
	[ $# -eq 3 ] || [ $# -eq 4 ] || fail "near takes 3 or 4 arguments, not $#: $*"
	awk "$awk_is_number"'
		function abs(x) { return x < 0 ? -x : x }
		BEGIN {
			count = split(ARGV[1], value, " ")
			if (!count || count != split(ARGV[2], expected, " ")) exit 1
			if (!is_number(ARGV[3]) || !is_number(ARGV[4])) exit 1
			for (i = 1; i <= count; i++) {
				if (!is_number(value[i]) || !is_number(expected[i])) exit 1
				if (abs(value[i] - expected[i]) > abs(expected[i]) * ARGV[3] / 100 + ARGV[4]) exit 1
			}
		}' "$1" "$2" "$3" "${4-0}" || fail "'$1' is not within $3% and ${4-0} of '$2'"
}

# is_search FILE TEXT: grep finds an empty text in any line, and takes two lines for alternatives.
is_search() {
	[ $# -eq 2 ] || fail "not one file and one text: $*"
	[ -f "$1" ] || fail "there is no file $1"
	[ -n "$2" ] || fail "no text to look for in $1"
	[ "$(printf %s "$2" | wc -l)" -eq 0 ] || fail "several lines to look for in $1: $2"
}

# has FILE TEXT
has() {
	is_search "$@"
	grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(head -c 1000 "$1")"
}

# lacks FILE TEXT
lacks() {
	is_search "$@"
	no_match -F -- "$2" "$1"
}

# has_lines FILE LEAST
has_lines() {
	[ "$(wc -l <"$1")" -ge "$2" ] || fail "$1 has fewer than $2 lines"
}

# exits STATUS COMMAND...: leaves the command's output in "out" and "err".
exits() {
	[ $# -ge 2 ] || fail "exits takes a status and a command: $*"
	wanted_status=$1 actual_status=0
	shift
	"$@" >out 2>err || actual_status=$?
	[ "$actual_status" -eq "$wanted_status" ] || fail "$* exits with $actual_status, not $wanted_status: $(cat err)"
}

# succeeds COMMAND...: for a command before a "|", whose status the shell drops.
succeeds() {
	[ $# -gt 0 ] || fail 'succeeds takes a command'
	"$@" || fail "$* exits with $?"
}

# ends_with STATUS PID...: waits for each of these jobs.
ends_with() {
	[ $# -ge 2 ] || fail "ends_with takes a status and pids: $*"
	wanted_status=$1
	shift
	for waited_for; do
		actual_status=0
		wait "$waited_for" || actual_status=$?
		[ "$actual_status" -eq "$wanted_status" ] || fail "a job ends with $actual_status, not $wanted_status"
	done
}

# refuses TEXT COMMAND...: the command exits with 1 and says why.
refuses() {
	cause=$1
	shift
	exits 1 "$@"
	has err "$cause"
}

# column NAME [FILE]: a column of a series, on one line.
column() {
	[ $# -eq 1 ] || [ $# -eq 2 ] || fail "column takes a name and one file: $*"
	awk -F '\t' -v name="$1" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; next }
		!at { exit }
		{ printf "%s%s", (NR > 2 ? " " : ""), $at }
		END { exit !at }' "${2:-out}" || fail "${2:-out} has no column '$1'"
}

# poll TRIES PAUSE COMMAND...: whether the command, which may be a check, succeeds in some try.
poll() {
	[ $# -ge 3 ] || fail 'no command to wait for'
	tries=$1 pause=$2
	shift 2
	for _ in $(seq "$tries"); do
		if (FAILURES=/dev/null && "$@") 2>/dev/null; then
			return 0
		fi
		sleep "$pause"
	done
	return 1
}

# eventually COMMAND...: waits until the command succeeds.
eventually() {
	poll "${TRIES:-400}" 0.05 "$@" || fail "never true: $*"
}

# make_here ARGUMENT...: runs make on the build under test. Make takes no path with a space.
make_here() {
	make -s -C "$TESTS/.." BUILD="${BUILD#"${TESTS%/*}"/}" ${PIC:+"PIC=$PIC"} "$@"
}

# The run of the 2020 package, and one of its logs.
OLD_STAMP=2020-02-05_20-29-31
OLD_RUN=$FIXTURES/runs/format-0/$OLD_STAMP

old_log() {
	echo "$OLD_RUN/${1}_$OLD_STAMP.dat"
}

# table ROW...: each argument is a line, with blanks for tabs.
table() {
	printf '%s\n' "$@" | tr ' ' '\t'
}
