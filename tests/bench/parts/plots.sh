# shellcheck shell=sh disable=SC2154 # ../run sets the variables
# tplot against gnuplot.

# gnuplot_line TERMINAL FILE [SIZE]
gnuplot_line() {
	echo "gnuplot -e 'set terminal $1 size ${3:-1600,900}; set output \"peer.out\"; plot \"$2\" using 1:3 with lines'"
}

input long.tsv series 5000000 1
input short.tsv series 1000 1
compare 'tplot, 5 million points / gnuplot png' long.tsv 'tplot -o ours.png long.tsv' "$(gnuplot_line png long.tsv)"
compare 'tplot, 1,000 points / gnuplot pngcairo' - 'tplot -o ours.png short.tsv' "$(gnuplot_line pngcairo short.tsv)" 9

# The other modes against gnuplot's picture of the same series, which shows less.
[ -s steps.tsv ] || mawk 'NR == 2 { first = $1 } { last = $1 } END {
	print "time\tsource\tduration_s\tname"
	step = (last - first) / 100000
	for (i = 0; i < 100000; i++) printf "%.3f\tstep\t%.3f\tcycle\n", first + i * step, step
}' long.tsv >steps.tsv
[ -s tree.tsv ] || mawk 'BEGIN {
	print "time\tpid\tcpu_pct\trss_mib\tname"
	for (t = 0; t < 20000; t++) {
		printf "%d\tall\t%.1f\t%.1f\tmake\n", t, 800 * rand(), 4000 * rand()
		for (pid = 6 * t; pid < 6 * t + 18; pid++) printf "%d\t%d\t%.1f\t%.1f\tcc1\n", t, pid, 100 * rand(), 300 * rand()
	}
}' >tree.tsv
compare 'tplot, and 100,000 steps / gnuplot png' long.tsv 'tplot --marks steps.tsv -o ours.png long.tsv' "$(gnuplot_line png long.tsv)" 1
compare 'tplot -T html / gnuplot canvas' long.tsv 'tplot -o ours.html long.tsv' "$(gnuplot_line canvas long.tsv)" 1
compare 'tplot -T term / gnuplot dumb' long.tsv 'tplot -T term -s 160x50 long.tsv' "$(gnuplot_line dumb long.tsv 160,50)" 1
compare 'tplot --pages / gnuplot postscript' long.tsv 'tplot --pages -o ours.ps long.tsv' "$(gnuplot_line postscript long.tsv 10,7)" 1
compare 'tplot --follow --last / gnuplot png' long.tsv 'tplot --follow --last 1h -o ours.png long.tsv' "$(gnuplot_line png long.tsv)" 1
compare 'tplot --top, 120,000 pids / gnuplot png' tree.tsv 'tplot --top 8 -o ours.png tree.tsv' "$(gnuplot_line png tree.tsv)"
