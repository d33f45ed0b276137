# shellcheck shell=sh disable=SC2016,SC2154 # pictures.sh sets the variables
# Pictures in HTML: their cursor and their zoom, in a real browser.

# shellcheck source=tests/support/pictures.sh
. "$SUPPORT/pictures.sh"

two_gpus() {
	rows 'time gpu a_w' 'for (t = 0; t <= 100; t++) { print t, 0, 10 * t; print t, 1, (t < 50 ? 7 : "nan") }' >gpus
	spans 'print 0, "phase", 50, "Read"; print 50, "phase", 50, "Solve"' >marks
	tplot --from 0 --to 100 --marks marks -l Watts -o one.html gpus
}

test_html_cursor() {
	two_gpus
	rows 'time cpu b_pct' 'for (t = 0; t <= 100; t++) for (c = 0; c < 20; c++) print t, c, 2 * c' >cpus
	tplot --from 0 --to 100 -l Cores -o two.html cpus
	page_of one.html two.html
	browse page.html 900 '
		await read(".tplot-row");
		await point("Watts", 25.2); await read(".tplot-row");
		await point("Watts", 75.2); await read(".tplot-row");
		await point("Cores", 50.2, 0.77); await read(".tplot-row");'
	sed 's/\(time [0-9]*\)\.[0-9]* s/\1 s/' said >rounded
	diff - rounded <<-EOF

		time 25 s; phase Read; gpu 0 250; gpu 1 7
		time 75 s; phase Solve; gpu 0 750
		time 50 s; cpu 2 4
	EOF
}

test_html_zooms_by_mouse_and_by_finger() {
	two_gpus
	page_of one.html
	for screen in 900 390,touch; do
		browse page.html $screen '
			await drag("Watts", 60, 80); await read(".tplot-status");
			await point("Watts", 70); await read(".tplot-near");
			await click(".tplot-reset"); await read(".tplot-status");
			await click(".tplot-legend button|gpu 1");
			await point("Watts", 20); await read(".tplot-near");'
		near "$(sed -n '1s/[a-z]//gp' said | xargs)" '60 80' 0 1
		is "$(sed 1d said | paste -s -d ';')" 'gpu 0 700;Time since the start;gpu 1 7'
	done
	browse page.html 900 'await drag("Watts", 60, 80); await click(".tplot-chart", 2); await read(".tplot-status")'
	is "$(cat said)" 'Time since the start'
}

test_html_is_worked_by_keys() {
	rows 'time a_w b_c c_j d_s e_mhz f_rpm g_mib' 'for (t = 0; t <= 100; t++) print t, t, t, t, t, t, t, 2 * t' >series
	tplot --from 0 --to 100 -o one.html series
	page_of one.html
	browse page.html 900 '
		await evaluate(`document.querySelector(".tplot-chart").focus()`);
		await press("+"); await read(".tplot-status");
		await press("End", ...Array(6).fill("ArrowDown")); await read(".tplot-near");
		await say(`scrollY > 0 && document.activeElement.getBoundingClientRect().bottom <= innerHeight`);
		await press("ArrowRight"); await read(".tplot-status");
		await press("0"); await read(".tplot-status");'
	is "$(sed 's/\.[0-9]* s/ s/g' said | paste -s -d ';')" '25 s to 75 s;g 150;true;50 s to 100 s;Time since the start'
}

test_html_keeps_text_as_text() {
	text='</script><img/src=x>é&amp;<!--"'
	table 'time pid a_w name' "0 1 5 $text" "100 1 5 $text" >series
	rows 'time gpu b_w' 'for (t = 0; t <= 100; t++) for (g = 0; g < 20; g++) print t, "<img/src=x>" g, 5' >map
	spans 'print 0, "phase", 100, "<img/src=x>"' >marks
	tplot -t "$text" -y a_w -l "$text" -y b_w --marks marks -o text.html series map
	lacks text.html '<img/'
	page_of text.html
	browse page.html 900 'await point("pid 1", 50); await read(".tplot-title, .tplot-time .tplot-row + *, .tplot-near");
		await say(`document.images.length + performance.getEntriesByType("resource").length`)'
	is "$(paste -s -d ' ' said)" "$text; phase <img/src=x>; $text (pid 1) 5 0"
}

test_html_of_a_noisy_week_is_small() {
	rows 'time gpu a_pct b_w c_mib d_c' 'for (t = 0; t < 604800; t += 50) for (g = 0; g < 8; g++)
		print t, g, (rand() < 0.3 ? "nan" : 100 * rand()), 700 * rand(), 80000 * rand(), 90 * rand()' >gpus
	rows 'time cpu e_pct' 'for (t = 0; t < 604800; t += 600) for (c = 0; c < 128; c++) print t, c, 100 * rand()' >cpus
	tplot -y a_pct -y b_w -y c_mib -y d_c -y e_pct -y e_pct -y e_pct -y e_pct -o week.html gpus cpus
	between 200000 "$(wc -c <week.html)" 1550000
}

# New York's clocks went from 2:00 to 3:00 at 1615705200.
test_html_reads_the_clock_of_its_zone() {
	rows 'time a_w' 'for (t = 0; t <= 7200; t += 10) print 1615701600 + t, 5' >series
	tplot --tz America/New_York -l Watts -o one.html series
	page_of one.html
	browse page.html 1200 'for (const time of [1830, 5430]) { await point("Watts", time); await read(".tplot-time .tplot-row + *"); }'
	is "$(cut -c 1-11 said | xargs)" 'clock 01:30 clock 03:30'
}

test_the_cursor_reads_a_mean_before_its_stamp_and_the_nearest_reading() {
	table 'time pid cpu_pct rss_mib' '0 all nan 9' '1 all 200 9' '2 all 200 9' '3 all 2 700' '4 all 100 700' >tree.tsv
	tplot -y cpu_pct -y rss_mib -o plot.html tree.tsv
	page_of plot.html
	browse page.html 1200 'for (const time of [0.1, 1.9, 2.1, 2.9, 3.1]) { await point("CPU", time); await read(".tplot-note b"); }'
	is "$(xargs <said)" '200; 9 200; 9 2; 9 2; 700 100; 700'
}
