# shellcheck shell=sh disable=SC2154 # pictures.sh sets the variables
# Pictures of series.

# shellcheck source=/dev/null
. "$SUPPORT/pictures.sh"

test_a_panel_for_each_unit_and_a_line_for_each_key() {
	words "$GOLDEN/gpus.tsv"
	has words 'GPU utilization (%)'
	has words 'GPU memory in use (GiB)'
	has words 'Power (W)'
	is "$(grep -c '^gpu 1' words)" 2
	has words 'Time since 2027-01-02 04:49:10 (s)'
}

test_samples_sit_at_their_times_and_values() {
	rows 'time a_pct' 'print 25, 50' >one
	rows 'time a_pct' 'print 0, 0; print 100, 100' | tplot -o whole.png
	where whole.png "$blue" 38 900
	x=$((left + (right - left) / 4)) y=$(((top + bottom) / 2))
	tplot --from @-1 --to @101 -o dot.png one
	where dot.png "$blue" 38 900
	between $((x - 2)) $(((left + right) / 2)) $((x + 2))
	between $((y - 2)) $(((top + bottom) / 2)) $((y + 2))
	between 4 $((right - left)) 8
}

test_gaps_are_gaps() {
	rows 'time a_w' 'for (t = 0; t < 200; t++) if (t < 50 || t == 75 || t > 100) print t, (t == 150 ? "nan" : 5)' |
		tplot -o gaps.png
	where gaps.png "$blue" 38 900
	is "$stretches" 4
	rows 'time a_w' 'for (t = 0; t < 2000; t += t < 100 ? 1 : 60) print t, 5' | tplot -o slower.png
	where slower.png "$blue" 38 900
	is "$stretches" 1
}

test_one_spike_in_ten_million() {
	rows 'time a_pct' 'for (t = 0; t < 10000000; t++) print t, (t == 7500000 ? 100 : 10)' | tplot -o spike.png
	where spike.png "$blue" 38 400
	between 38 "$top" 50
	between 1170 "$left" 1200
}

test_more_than_16_lines_are_a_heat_map() {
	for count in 16 17; do
		rows 'time cpu a_pct' "for (t = 0; t < 9; t++) for (c = 0; c < $count; c++) print t, c, (c ? 0 : 100)" >series
		tplot -T svg series | grep -c '<image' >>images || :
	done
	is "$(xargs <images)" '0 2'
	tplot -o heat.png series
	where heat.png "$yellow" 100 900
	between 780 "$top" 800
}

test_a_spike_shows_in_a_heat_map() {
	rows 'time cpu a_pct' 'for (t = 0; t < 50000; t++) for (c = 0; c < 20; c++) print t, c, (c == 3 && t == 25000 ? 100 : 1)' |
		tplot -o heat.png
	where heat.png "$yellow" 100 900
	between 760 "$left" 820
}

test_choosing_columns_keys_and_times() {
	words -y 'busy_pct=usr_pct+sys_pct' -w 'cpu!=all' -l Cores -y idle_pct -w cpu=1-5 "$GOLDEN/cpus.tsv"
	is "$(grep cpu words | xargs)" 'cpu 0 cpu 1 cpu 1: idle'
	has words 'Cores (%)'
	rows 'time a_w b_w' 'for (t = 0; t < 7200; t++) print 1798865350 + t, t, 1000' >series
	words -y c_w=a_w+b_w --from 10min --to 05:09:10 series
	is "$(grep -c -x -e 2500 -e 1200 words) $(grep -c -x 3000 words)" '2 0'
	words series
	has words '(min)'
	words --clock --tz Asia/Tokyo series
	has words 14:00
	has words 'Time on 2027-01-02 (UTC+0900)'
	refuses 'the input has a_w b_w' tplot -y c_w series
	refuses "no key 'gpu'" tplot -w gpu=0 series
	refuses 'nothing to draw' tplot --from 3h series
	exits 0 tplot --from 01:00 --to 05:00 series
	exits 2 tplot -y c=a_w+b_mib series
}

test_markers() {
	rows 'time a_w' 'for (t = 0; t <= 100; t++) print t, 5' | tplot --start @25 --end @50 -s 1000x400 -o marked.png
	where marked.png 000000
	between 215 $((right - left)) 230
	is "$stretches" 2
}

test_own_keys_and_parsed_files() {
	rows 'time node a_w' 'print 1, 7, 5; print 1, 8, 6' >series
	words --key node series
	has words 'node 8'
	words --clock "$GOLDEN/PARSED_sys_util_$OLD_STAMP.dat"
	has words 'cpu 11'
	has words 20:29:35
	words "$GOLDEN/PARSED_gpu_mem_long_$OLD_STAMP.dat"
	has words python3_mv_gpu
}

test_text_stays_text() {
	text='C:\new <b>&amp; %s "é" \mu'
	{
		echo 'timestamp, pid, process_name, used_memory'
		printf '1798865350, 1, %s\t=, 1\n' "$text"
	} | gpumemfilter -s >series
	words -t "$text$(printf '\377')" series
	is "$(grep -cF 'C:\new &lt;b&gt;&amp;amp; %s "é" \mu' words)" 2
	has words '\mu�'
	# In PNG and PostScript every character is a glyph: a backslash takes room, and escapes nothing.
	tplot -t 'mu' -o plain.png series
	tplot -t '\mu' -o escaped.png series
	where plain.png 1a1a1a 0 38
	width=$((right - left))
	where escaped.png 1a1a1a 0 38
	between $((width + 4)) $((right - left)) $((width + 12))
	tplot -t "$text) showpage" -o text.ps series
	lacks text.ps 'C:'
	tplot -t "$(head -c 100000 /dev/zero | tr '\0' W)" -o long.ps series
}

test_other_programs_read_the_vector_formats() {
	needs gs rsvg-convert
	generate mpstat 50 20 | mpstat2parsed -s >series
	for type in png svg ps; do
		tplot -y usr_pct -w 'cpu!=all' -o "heat.$type" series
	done
	rsvg-convert heat.svg -o svg.png
	gs -q -dSAFER -sDEVICE=png16m -r72 -sPAPERSIZE=letter -o ps.png heat.ps
	where heat.png 440154
	expected=$left
	where svg.png 440154
	between $((expected - 1)) "$left" $((expected + 1))
	where ps.png 440154
	expected=$((27 + expected * 558 / 1600))
	between $((expected - 2)) "$left" $((expected + 2))
}

test_the_environment_changes_no_picture() {
	for type in png svg ps; do
		tplot -T $type "$GOLDEN/gpus.tsv" >plain
		BITMAPSIZE=9x9 PAGESIZE=a3 BG_COLOR=red ROTATION=90 EMULATE_COLOR=yes PNM_PORTABLE=yes \
			MAX_LINE_LENGTH=2 tplot -T $type "$GOLDEN/gpus.tsv" | cmp - plain
	done
}

test_a_series_saved_by_a_spreadsheet() {
	tplot "$GOLDEN/gpus.tsv" >plain
	tr '\t.' ';,' <"$GOLDEN/gpus.tsv" | sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' | tplot | cmp - plain
	sed 's/nan//; s/\t/","/g; s/.*/"&"/' "$GOLDEN/gpus.tsv" | tplot | cmp - plain
}

test_extreme_numbers_and_a_failed_plot() {
	rows 'time a b' 'print 1, "1e300", 5; print 2, "-1e99", 5; print 3, "1e-300", 5; print "1e50", 1, 1' >series
	exits 0 tplot -o kept.png series
	cp kept.png copy.png
	refuses 'too small' tplot -s 200x150 -y a -y a -y a -y b -o kept.png series
	cmp kept.png copy.png
}

test_a_table_is_drawn_as_bars() {
	printf 'ranks\trun_s\ttime_s\tcall\n2\t10\t3\tSend\n2\t10\t1\t<Recv>\n4\t8\t6\tSend\n' >table
	tplot -T term -s 42x20 table >out
	is "$(sed -n 2,3p out)" "$(printf '%s\n' '2 #########===.................. 4' '4 ##################...... 6')"
	words table
	has words '&lt;Recv&gt;'
	has words 'Time (s) by ranks'
	tplot -o bars.png table
	where bars.png 0072b2 40 400
	sends=$((right - left))
	where bars.png d55e00 40 400
	between $((sends / 6 - 2)) $((right - left)) $((sends / 6 + 2))
	printf 'self_s\tname\n1\tsmall\n5\tlarge\n2\tmiddle\n' | tplot -T term --top 2 >out
	is "$(awk '/#.* [0-9]$/ { print $1 }' out | xargs)" 'large middle'
	has out '1 smaller'
	refuses 'cannot share a picture' tplot table "$GOLDEN/gpus.tsv"
	tstat -k call -y time_s table >out
	is "$(column call) $(column mean)" 'Send <Recv> 4.5 1'
}

test_the_load_of_a_gpu_is_drawn_up_to_100() {
	rows 'time gpu util_pct' 'for (t = 0; t < 30; t++) print 1798865000 + t, 0, 15' >low.tsv
	words low.tsv
	grep -qx 100 words
}

# A file is read twice for this, and a pipe once.
test_the_top_of_thousands_are_those_of_awk() {
	rows 'time pid cpu_pct name' 'for (t = 0; t < 1500; t++) {
		print 1798865000 + t, "all", 500, "make"
		for (pid = 4 * t; pid < 4 * t + 12; pid++) print 1798865000 + t, pid, 100 * rand(), "cc1"
	}' >tree.tsv
	largest=$(awk 'NR > 1 && $2 != "all" { sum[$2] += $3 } END { for (pid in sum) print sum[pid], pid }' tree.tsv |
		sort -rn | awk 'NR <= 5 { print $2 }' | sort -n | xargs)
	for file in tree.tsv -; do
		words --top 5 $file <tree.tsv
		is "$(sed -n 's/.*(pid \([0-9]*\))/\1/p' words | sort -n | xargs)" "$largest"
		has words '6,003 more left out'
		has words 'make (process tree)'
	done
}

test_the_top_of_thousands_that_are_read_in_turn() {
	rows 'time pid power_w' 'for (t = 0; t < 20; t++) for (late = 0; late < 2; late++) for (pid = 1; pid <= 1500; pid++)
		print 1798865000 + t "." (late ? "001" : "000"), 5000 * late + pid, (late ? 100 : 10) + pid / 1000' >power.tsv
	words --top 3 power.tsv
	is "$(sed -n 's/^pid //p' words | xargs)" '6498 6499 6500'
}
