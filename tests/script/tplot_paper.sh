# shellcheck shell=sh disable=SC2154 # pictures.sh sets the variables
# What a picture for a paper needs: PDF, a size in print, axes and styles.

# shellcheck source=tests/support/pictures.sh
. "$SUPPORT/pictures.sh"

orange=d55e00

test_a_pdf_has_its_size_its_text_and_its_font() {
	needs pdfinfo qpdf
	level >series
	spans 'print 0, "phase", 100, "Größe"' >marks
	tplot -s 8.5x6cm --font-size 7 -m marks -o plot.pdf series
	qpdf --check plot.pdf >checked
	near "$(pdfinfo plot.pdf | awk '/^Page size/ { print $3 / 72 * 2.54, $5 / 72 * 2.54 }')" '8.5 6' 0.01
	is "$(pdffonts plot.pdf | awk 'NR > 2 { print $(NF - 4), $(NF - 3) }')" 'yes yes'
	pdftotext -bbox plot.pdf words
	has words '>Größe<'
	# A line of DejaVu Sans is 1.164 of its size high.
	near "$(awk -F '"' '/>100</ { print ($8 - $4) / 1.164; exit }' words)" 7 2
	between 10000 "$(wc -c <plot.pdf)" 60000
	rows 'time a_w b_c' 'print 0, 1, 2; print 1, 2, 3' | tplot --pages -o pages.pdf
	is "$(pdfinfo pages.pdf | awk '/^Pages/ { print $2 }')" 2
}

test_a_size_in_inches_holds_in_every_format() {
	needs pdftoppm gs
	level >series
	for type in png svg pdf eps; do
		tplot -s 4x3in --dpi 200 -o plot.$type series
	done
	is "$(od -A n -t u1 -j 16 -N 8 plot.png | awk '{ print 256 * $3 + $4, 256 * $7 + $8 }')" '800 600'
	has plot.png pHYs
	has plot.svg 'width="288.000pt" height="216.000pt"'
	near "$(awk '/^%%BoundingBox/ { print $4 - $2, $5 - $3 }' plot.eps)" '288 216' 10
	pdftoppm -r 200 -png -singlefile plot.pdf drawn
	near "$(find_colour drawn.png $blue | cut -d ' ' -f 1-4)" "$(find_colour plot.png $blue | cut -d ' ' -f 1-4)" 0 3
	for wrong in '-s 2x2cm' '-s 8cmx600' '-s 8x6furlongs' '--dpi 0' '-s 8x6cm -T html'; do
		# shellcheck disable=SC2086 # several words
		exits 2 tplot $wrong series
	done
	refuses 'lower --dpi' tplot -s 10x8in --dpi 1200 series
}

# height_of VALUE OPTION...: the row in which a level line is drawn.
height_of() {
	rows 'time a_w' "print 0, $1; print 9, $1" >series
	shift
	tplot "$@" -o plot.png series
	where plot.png $blue 60 900
	echo $(((top + bottom) / 2))
}

test_a_logarithmic_axis_has_even_powers() {
	for value in 1 10 100; do
		height_of $value --log --range 0.1:1000
	done >heights
	near "$(awk '{ y[NR] = $1 } END { print y[1] - y[2], y[2] - y[3] }' heights)" '198 198' 3
	rows 'time loss' 'for (t = 0; t < 9; t++) print t, (t == 4 ? 0 : 10 ^ (2 - t))' >loss
	words --log loss
	has words '1e−6'
	exits 2 tplot --log --range 0:1 loss
	table 'n time_s' '1 100' '3 20' '50 0.3' >sweep
	words -x n --log --log-x sweep
	has words 'n, log scale'
	is "$(grep -x '[0-9.]*' words | xargs)" '1 3 50 100 10 20 50 1 2 5 0.2 0.5'
	table 'n time_s' '0 100' '3 20' >sweep
	refuses 'above 0' tplot -x n --log-x sweep
}

test_what_lies_outside_a_range_is_not_drawn() {
	rows 'time a_w' 'for (t = 0; t <= 100; t++) print t, t' >series
	tplot --from 0 --to 100 -o whole.png series
	where whole.png $blue 60 900
	expected=$(awk "BEGIN { print 0.2 * ($right - $left), 0.6 * ($right - $left) }") origin=$left
	tplot --from 0 --to 100 --range 20:60 -o part.png series
	where part.png $blue 60 900
	near "$((left - origin)) $((right - origin))" "$expected" 0 20
	words -y a_w --range 25: -y a_w series
	is "$(grep -cx 100 words) $(grep -cx 0 words)" '3 2'
	for wrong in 5 9:1 : a:b; do
		exits 2 tplot --range $wrong series
	done
}

test_dashes_tell_lines_apart_without_colour() {
	rows 'time a_w b_w' 'for (t = 0; t <= 100; t++) print t, 5, 3' | tplot --dashes --range :9 -o plot.png
	where plot.png $blue 60 900
	is "$stretches" 1
	where plot.png $orange 60 900
	between 80 "$stretches" 150
}

# The two have samples of different times, and their sum, which is listed too, is no layer.
test_stacked_areas_add_up() {
	rows 'time gpu a_w' 'for (t = 0; t <= 100; t++) { print t, 0, 30; print t + 0.5, 1, 60; print t, "all", 90 }' >series
	tplot --stack --range :120 --from 0.9 --to 99.1 -o plot.png series
	where plot.png $blue 60 900
	lower=$((bottom - top)) edge=$top
	where plot.png $orange 60 900
	near "$((edge - top))" "$((2 * lower))" 0 4
	words --stack series
	lacks words 150
	rows 'time a_w b_w' 'print 0, -1, 2; print 1, 1, 2' >signed
	exits 0 tplot --stack -o plot.png signed
	has err 'below 0 are not stacked'
}

test_an_axis_says_what_is_drawn() {
	rows 'time busy_count fan_pct read_mib' 'print 0, 1, 2, 3; print 1, 2, 3, 4' >series
	words series
	for label in 'Busy cores' 'Fan speed (%)' 'read (MiB)'; do
		has words "$label"
	done
	no_match -E 'Count|Utilization|Memory' words
}

# The card has 22.4 GiB in use at most, nearly all of it by the one process.
test_a_process_is_not_stacked_upon_its_gpu() {
	words -y mem_used_mib --stack --no-marks --to 50 "$FIXTURES/h200"
	is "$(sed '/GiB/q' words | grep -x '[0-9]*' | tail -n 1)" 25
	rows 'time rank pid a_w' 'for (t = 0; t < 9; t++) for (r = 0; r < 3; r++) print t, r, "all", 30' >ranks
	words --stack ranks
	has words 90
}

test_a_limit_says_which_run_it_is_of() {
	rows 'time used_mib' 'print 0, 9; print 9, 9' >a
	rows 'time used_mib limit_mib' 'print 0, 1, 2; print 9, 1, 2' >b
	words --run before a --run after b
	has words 'after: limit'
}

test_a_long_label_gets_two_lines() {
	rows 'time util_pct power_w' 'print 1700000000, 1, 2; print 1700000009, 1, 2' >series
	words -s 8x7cm --font-size 10 series
	is "$(grep -c … words || :) $(grep -cx -e GPU -e 'utilization (%)' -e 'Time (s)' words)" '0 3'
}
