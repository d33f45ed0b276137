# shellcheck shell=sh disable=SC2154 # ../run sets the variables
# tplot against gnuplot.

# gnuplot_line TERMINAL FILE
gnuplot_line() {
	echo "gnuplot -e 'set terminal $1 size 1600,900; set output \"peer.out\"; plot \"$2\" using 1:3 with lines'"
}

input long.tsv series 5000000 1
input short.tsv series 1000 1
compare 'tplot, 5 million points / gnuplot png' long.tsv 'tplot -o ours.png long.tsv' "$(gnuplot_line png long.tsv)"
compare 'tplot, 1,000 points / gnuplot pngcairo' - 'tplot -o ours.png short.tsv' "$(gnuplot_line pngcairo short.tsv)" 9
