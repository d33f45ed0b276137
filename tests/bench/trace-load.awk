# Of the logs of a trace with no nesting: the end of each bin of `width` microseconds, PE, busy %.
FNR == 1 { pe = FILENAME; sub(/\.log$/, "", pe); sub(/.*\./, "", pe) }
$1 == 2 { start = $4; next }
$1 == 3 {
	for (; start < $4; start = end) {
		bin = int(start / width) + 1
		end = bin * width < $4 ? bin * width : $4
		busy[bin " " pe] += end - start
	}
}
END { for (key in busy) print key, 100 * busy[key] / width }
