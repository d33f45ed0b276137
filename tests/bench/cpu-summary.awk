# mpstat -P ALL to the cores, busy cores, busiest core and mean shares of each sample
function flush() {
	if (n)
		printf "%s\t%d\t%.2f\t%.2f\t%.2f\t%.2f\t%.2f\t%.2f\t%d\t%.2f\n", time, n, busy / 100, most,
			user / n, sys / n, iowait / n, steal / n, n, busy / 100
	n = busy = most = user = sys = iowait = steal = 0
}
$2 == "all" { flush(); time = $1; next }
NF == 12 && $2 != "CPU" {
	n++; used = 100 - $12 - $6 - $9; busy += used; if (used > most) most = used
	user += $3 + $4 + $10 + $11; sys += $5 + $7 + $8; iowait += $6; steal += $9
}
END { flush() }
