# Of the logs of a trace with no nesting: for each pair of entries, the messages and their bytes.
FNR == 1 { pe = FILENAME; sub(/\.log$/, "", pe); sub(/.*\./, "", pe); open = "nan" }
$1 == 1 { sender[pe " " $5] = open " " $3; next }
$1 == 2 { open = $3; size[$6 " " $5] = $7; next }
$1 == 3 { open = "nan" }
END {
	for (key in size) if (key in sender) { count[sender[key]]++; bytes[sender[key]] += size[key] }
	for (pair in count) printf "%s %d %.0f\n", pair, count[pair], bytes[pair]
}
