# shellcheck shell=sh
# What the tests of procmon's series check with.

# latest NAME COLUMN [FILE]: the column in the last row of a process of that name.
latest() {
	name=$1 awk -F '\t' -v column="$2" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == column) at = i; width = NF }
		NF == width && $NF == ENVIRON["name"] { value = $at }
		END { print value }' "${3:-out}"
}

# reaches NAME COLUMN LEAST [FILE]
reaches() {
	(between "$3" "$(latest "$1" "$2" "${4:-out}")" 1e18)
}

# is_sound FILE: one header, whole rows, and for each pid, times that rise and counters that never fall.
is_sound() {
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

# near VALUE EXPECTED PERCENT [MARGIN]
near() {
	# shellcheck disable=SC2046 # three words
	between $(awk -v x="$1" -v e="$2" -v p="$3" -v m="${4:-0}" \
		'BEGIN { print e * (1 - p / 100) - m, x, e * (1 + p / 100) + m }')
}
