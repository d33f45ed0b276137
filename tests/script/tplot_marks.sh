# shellcheck shell=sh disable=SC2154 # pictures.sh sets the variables
# Marks, pages, the top lines and overlaid runs.

# shellcheck source=/dev/null
. "$SUPPORT/pictures.sh"

first_tint=a9cbee first_shade=e5effa second_shade=fef1e1 dark_step=b8babe orange=d55e00

# blocks PROCESSES: each has a loop of 100 s, with four turns of work and output in it.
blocks() {
	rows 'time source pid duration_s depth_count name' "for (p = 1; p <= $1; p++) {
		print 0, \"block\", p, 100, 0, \"loop\"
		for (t = 0; t < 100; t += 25) { print t, \"block\", p, 20, 1, \"work\"; print t + 20, \"block\", p, 5, 1, \"output\" }
	}"
}

# height_of SVG
height_of() {
	sed -n 's/^<svg .* height="\([0-9]*\)".*/\1/p' "$1"
}

# lies_at SECONDS X: on an axis that has 0 s at x0 and 100 s at x100.
lies_at() {
	between $((x0 + (x100 - x0) * $1 / 100 - 3)) "$2" $((x0 + (x100 - x0) * $1 / 100 + 3))
}

test_phases_are_shaded_at_their_times_with_one_tint_for_a_name() {
	level >series
	spans 'print 10, "phase", 20, "Read"; print 30, "phase", 30, "Solve"; print 60, "phase", 15, "Read"' >marks
	tplot --from @0 --to @100 --marks marks -o phases.png series
	where phases.png "$blue" 70 1000
	x0=$left x100=$right
	where phases.png $first_shade
	lies_at 10 "$left"
	lies_at 75 "$right"
	where phases.png $second_shade
	lies_at 30 "$left"
	lies_at 60 "$right"
	words --marks marks series
	is "$(grep -x -e Read -e Solve words | xargs)" 'Read Solve Read'
}

test_a_name_that_does_not_fit_is_in_the_legend() {
	level >series
	spans 'print 40, "phase", 0.001, "Blink"; print 40.001, "phase", 50, "Rest"
		for (t = 0; t < 30; t++) print t, "phase", 0.5, "Often"' >marks
	words --marks marks series
	has words 'Blink (at 40.0 s)'
	has words 'Often (30×)'
	spans 'for (t = 0; t < 5000; t++) print t / 50, "phase", 0.02, "name" t' >marks
	words --marks marks series
	is "$(($(grep -c '^name' words) + $(sed -n 's/,//; s/ more$//p' words)))" 5000
}

test_ten_steps_can_be_counted_and_100000_are_cheap() {
	level >series
	spans 'for (t = 0; t < 100; t += 10) print t, "step", 10, "Cycle"' >few
	tplot --marks few -o few.png series
	where few.png $dark_step 40 60
	is "$stretches" 5
	words --marks few series
	is "$(sed -n '/^steps$/,/^Cycle/p' words | xargs)" 'steps 1 2 3 4 5 6 7 8 9 10 Cycle (10 steps)'
	words --marks few --from 72 series
	is "$(sed -n '/^steps$/,/^Cycle/p' words | xargs)" 'steps 8 9 10 Cycle (3 steps)'
	spans 'for (i = 0; i < 100000; i++) print i / 1000, "step", 0.001, "Cycle"' >many
	words --marks many series
	has words 'Cycle (100,000 steps, 5,000 to a box)'
	has words 95,000
	for type in png svg ps; do
		between 0 $(($(tplot -T $type --marks many series | wc -c) - $(tplot -T $type series | wc -c))) 250000
	done
}

test_blocks_have_lanes_of_bounded_height() {
	level >series
	blocks 3 >few
	words --marks few series
	is "$(grep '^pid' words | xargs) $(grep -c -x work words)" 'pid 1 pid 2 pid 3 12'
	blocks 900 >many
	tplot --marks many -o many.svg series
	between 950 "$(height_of many.svg)" 1200
	has many.svg '>pid 1–'
	has many.svg '–900<'
	has many.svg 'work (3,600×)'
}

test_marks_alone_and_marks_with_no_rows() {
	level >series
	spans '' >none
	for type in png svg ps html term; do
		tplot -T $type series >plain
		tplot -T $type --marks none series | cmp - plain
	done
	spans 'print 0, "phase", 25, "Read"; print 25, "phase", 75, "Solve"' >marks
	tplot -s 1100x200 -o alone.png marks
	where alone.png $first_tint
	between 235 $((right - left)) 250
	words -y duration_s marks
	has words 'duration (s)'
	refuses 'holds no marks' tplot --marks series series
	refuses 'nothing to draw' tplot none
	printf '9\tphase\tnan\tOdd\n' >>marks
	refuses 'no duration' tplot --strict --marks marks series
}

test_pages() {
	for pid in 1 2; do
		rows 'time pid cpu_pct rss_mib name' "for (t = 0; t <= 100; t++) print t, $pid, 50, t * $pid, \"solver\"" >"procmon_$pid"
	done
	blocks 2 >marks
	words -y cpu_pct procmon_1 procmon_2
	is "$(grep solver words | xargs)" 'solver (pid 1) solver (pid 2)'
	cp procmon_1 again
	words -y cpu_pct procmon_1 again
	has words 'again: '
	tplot --pages -o plain.ps procmon_1 procmon_2
	is "$(grep -c '^%%Page: ' plain.ps)" 2
	tplot --pages -o all.ps -y cpu_pct -y rss_mib --marks marks procmon_1 procmon_2
	is "$(head -n 1 all.ps) $(grep -e '^%%Pages:' -e '^%%Page:' -e '^%%EOF' all.ps | xargs)" \
		'%!PS-Adobe-3.0 %%Pages: 3 %%Page: 1 1 %%Page: 2 2 %%Page: 3 3 %%EOF'
	exits 2 tplot --pages -o all.png procmon_1
	needs gs
	ps2pdf all.ps
	gs -q -dSAFER -sDEVICE=png16m -r72 -o 'page%d.png' all.pdf
	where page2.png $orange
	between 600 $((right - left)) 740
	exits 1 find_colour page3.png $orange
	# A viewer takes a page out by its comments alone.
	sed '/^%%Page: 1 /,/^%%Page: 3 /{/^%%Page: 3 /!d}' all.ps >last.ps
	gs -q -dSAFER -sDEVICE=png16m -r72 -sPAPERSIZE=a4 -o last.png last.ps
	where last.png $first_tint
	between 600 $((bottom - top)) 740
}

test_top_goes_by_the_integral() {
	rows 'time pid a_w b_c' 'for (t = 0; t < 100; t++) {
		print t, "all", 1, 1; print t, 1, 2, 1; print t, 2, 1, 3; if (t == 50) print t, 3, 150, 1 }' >fast
	rows 'time pid a_w b_c' 'for (t = 0; t < 100; t += 10) print t, 4, 1.8, 2' >slow
	words --top 2 fast slow
	is "$(grep -e ^p -e left words | xargs)" \
		'process tree pid 1 pid 4 2 more left out process tree pid 2 pid 4 2 more left out'
}

test_top_stays_sharp_among_120000_processes() {
	rows 'time pid a_pct name' 'for (t = 0; t < 20000; t++) {
		print t, 1, (t == 15000 ? 100 : 10), "long"; for (i = 2; i < 8; i++) print t, 6 * t + i, 50, "short" }' >series
	refuses 'more than the limit' tplot series
	words --top 1 series
	has words 'long (pid 1)'
	has words '120,000 more left out'
	tplot --top 1 -o top.png series
	where top.png "$blue" 38 400
	between 1170 "$left" 1200
	between 0 $((right - left)) 3
}

test_aligned_runs() {
	level >one
	rows 'time a_w' 'for (t = 0; t <= 60; t++) print 5000 + t, 2' >two
	tplot --from 0 --to 100 --align -o runs.png one two
	where runs.png "$blue" 38 900
	x0=$left x100=$right
	where runs.png $orange 38 900
	lies_at 0 "$left"
	lies_at 60 "$right"
	spans 'print 5020, "phase", 30, "Solve"' >marks
	tplot --from 0 --to 100 --run before one --run after=@5010 --marks marks two -o runs.png
	where runs.png "$blue" 70 1000
	x0=$left x100=$right
	where runs.png $orange 70 1000
	lies_at 50 "$right"
	where runs.png $first_tint
	lies_at 10 "$left"
	lies_at 40 "$right"
	words --run before one --run after=@5010 --marks marks two
	is "$(grep -x -e before -e after words | xargs)" 'after before after'
	cp one ./--align
	words --align -- two --align
	has words '--align'
	exits 2 tplot --run a --run b one
	exits 2 tplot --align --clock one two
}

test_last_is_sharp_at_the_end_of_a_long_pipe() {
	rows 'time a_pct' 'for (t = 0; t <= 1000000; t++) print t, (t == 999975 || t == 999977 || t == 5 ? 100 : 10)' |
		tplot --last 100s -o last.png
	where last.png "$blue" 38 400
	is "$stretches" 2
	between 1160 "$left" 1190
	exits 2 tplot --last 14:30
}
