# Of the logs of a trace with no nesting: entry, creations, begins, ends, bytes, microseconds.
$1 == 1 { sent[$3]++; bytes[$3] += $7; next }
$1 == 2 { begun[$3]++; start = $4; next }
$1 == 3 { ended[$3]++; time[$3] += $4 - start }
END { for (e in begun) printf "%d %d %d %d %.0f %.0f\n", e, sent[e], begun[e], ended[e], bytes[e], time[e] }
