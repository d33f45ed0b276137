# /proc/diskstats and /proc/net/dev, a second apart, to rates; the time stays text
function flush() {
	if (samples++ > 1)
		printf "%s\tall\t%.4f\t%.4f\t%.4f\t%.4f\t%.1f\n", time, read, written, received, sent, busiest
	read = written = received = sent = busiest = 0
}
NF == 2 { flush(); time = $1 "T" $2 }
NF == 20 {
	name = $3
	if (name in inward && (name in active || $6 != inward[name] || $10 != outward[name] || $13 != ticks[name])) {
		active[name]
		read += r = ($6 - inward[name]) / 2048; written += w = ($10 - outward[name]) / 2048
		if ((busy = ($13 - ticks[name]) / 10) > busiest) busiest = busy
		printf "%s\t%s\t%.4f\t%.4f\tnan\tnan\t%.1f\n", time, name, r, w, busy
	}
	inward[name] = $6; outward[name] = $10; ticks[name] = $13
}
NF == 17 {
	name = substr($1, 1, length($1) - 1)
	if (name in inward && (name in active || $2 != inward[name] || $10 != outward[name])) {
		active[name]
		received += r = ($2 - inward[name]) / 1048576; sent += w = ($10 - outward[name]) / 1048576
		printf "%s\t%s\tnan\tnan\t%.4f\t%.4f\tnan\n", time, name, r, w
	}
	inward[name] = $2; outward[name] = $10
}
END { flush() }
