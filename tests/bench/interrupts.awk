# /proc/interrupts, a second apart, to rates; the time stays text
function flush(cpu, total) {
	if (samples++ < 2)
		return
	for (cpu = 0; cpu < cpus; cpu++) {
		print time, cpu, "all", sums[cpu] + 0, "interrupts"
		total += sums[cpu]; sums[cpu] = 0
	}
	print time, "all", "all", total, "interrupts"
}
BEGIN { OFS = "\t" }
NF == 2 { flush(); time = $1 "T" $2; row = 0; next }
$1 == "CPU0" { cpus = NF; next }
{
	source = substr($1, 1, length($1) - 1); sum = moved = 0
	for (cpu = 0; cpu < cpus; cpu++) {
		gain = $(cpu + 2) - counts[++row]; counts[row] += gain
		if (samples > 1 && (gain || row in active)) {
			active[row]; moved = 1; sum += gain; sums[cpu] += gain
			print time, cpu, source, gain, $NF
		}
	}
	if (moved)
		print time, "all", source, sum, $NF
}
END { flush() }
