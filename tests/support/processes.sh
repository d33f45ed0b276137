# shellcheck shell=sh
# What the tests of procmon's series check with.

# latest NAME COLUMN [FILE]: the column in the last row of a process of that name.
latest() {
	[ $# -eq 2 ] || [ $# -eq 3 ] || fail "latest takes a name, a column and one file: $*"
	name=$1 awk -F '\t' -v column="$2" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == column) at = i; width = NF; next }
		at && NF == width && $NF == ENVIRON["name"] { value = $at }
		END { if (value == "") exit 1; print value }' "${3:-out}" || fail "${3:-out} has no $2 of '$1'"
}

# reaches NAME COLUMN LEAST [FILE]
reaches() {
	between "$3" "$(latest "$1" "$2" "${4:-out}")" 1e18
}

# is_valid_tree FILE: one header, whole rows, and for each pid, times that rise and counters that never fall.
is_valid_tree() {
	[ $# -eq 1 ] || fail "is_valid_tree takes one file: $*"
	awk -F '\t' '
		NR == 1 { width = split($0, names); next }
		NF != width || $1 !~ /^[0-9]+\.[0-9][0-9][0-9]$/ || $1 <= last[$2, 1] { print; exit 1 }
		{
			for (i = 1; i <= NF; i++) {
				if ($i == "nan" || names[i] !~ /^time|^cpu_s|faults|^read|^written|char|switches/) continue
				if ($i + 0 < last[$2, i]) { print names[i], "falls:", $0; exit 1 }
				last[$2, i] = $i + 0
			}
		}
		END { if (NR < 2) exit 1 }' "$1" || fail "$1 is no sound series"
}
