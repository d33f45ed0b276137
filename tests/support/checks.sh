# shellcheck shell=sh
# What the tests in script/ check with.

fail() {
	echo "$*" >&2
	exit 1
}

skip() {
	echo "$*"
	exit 77
}

# is ACTUAL EXPECTED
is() {
	[ "$1" = "$2" ] || fail "got '$1', expected '$2'"
}

# between LEAST VALUE MOST
between() {
	awk -v a="$1" -v x="$2" -v b="$3" 'BEGIN { exit !(x != "" && x + 0 >= a && x + 0 <= b) }' ||
		fail "'$2' is not between $1 and $3"
}

# has FILE TEXT
has() {
	grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(head -c 1000 "$1")"
}

lacks() {
	! grep -qF -- "$2" "$1" || fail "$1 has '$2'"
}

# exits STATUS COMMAND...: leaves the command's output in "out" and "err".
exits() {
	expected=$1 status=0 && shift
	"$@" >out 2>err || status=$?
	[ "$status" -eq "$expected" ] || fail "$* exits with $status, not $expected: $(cat err)"
}

# refuses TEXT COMMAND...: the command exits with 1 and says why.
refuses() {
	cause=$1 && shift
	exits 1 "$@"
	has err "$cause"
}

# column NAME [FILE]: a column of a series, on one line.
column() {
	awk -F '\t' -v name="$1" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; next }
		{ printf "%s%s", (NR > 2 ? " " : ""), (at ? $at : "absent") }' "${2:-out}"
}

# eventually COMMAND...: waits until the command succeeds.
eventually() {
	for _ in $(seq 400); do
		! "$@" 2>/dev/null || return 0
		sleep 0.05
	done
	fail "never true: $*"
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
