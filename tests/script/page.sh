# shellcheck shell=sh disable=SC2016
# The report's page as people use it: in a browser, on a phone, on paper and in a spreadsheet.

# shellcheck source=tests/support/made_up.sh
. "$SUPPORT/made_up.sh"
# shellcheck source=tests/support/pictures.sh
. "$SUPPORT/pictures.sh"

report_of_job() {
	made_up_job job 100 24 8
	telemetry_report.sh -q job >summary
}

# In twelve hours, the job uses one core and not twelve for 40 s of its second phase.
test_a_zoom_into_twelve_hours_finds_forty_seconds() {
	made_up_run run 43200 16 0
	awk -F '\t' -v OFS='\t' -v from=$((made_up_start + 30000)) 'NR > 1 && $1 > from && $1 <= from + 40 { $3 = 100 } 1' \
		run/tree_run.dat >tree
	mv tree run/tree_run.dat
	telemetry_report.sh -q run >summary
	between 100000 "$(wc -c <run/report.html)" 2000000
	browse run/report.html 1280 '
		await drag("CPU of the job", 29000, 31000);
		await drag("CPU of the job", 29900, 30200);
		for (const time of [30020, 30070]) { await point("CPU of the job", time); await read(".tplot-near .tplot-row:first-child b"); }
		await read(".tplot-time .tplot-row:nth-child(3) b");
		await say(`new Set([...document.querySelectorAll(".tplot-live")].map((figure) =>
			[...figure.querySelectorAll(".dygraph-axis-label-x")].map((tick) => tick.textContent).join())).size`);'
	is "$(sed -n 1p said)" 1
	near "$(sed -n 2p said)" "$(awk -F '\t' -v at=$((made_up_start + 30070)) \
		'$2 == "all" && $1 > at - 10 && $1 <= at + 10 { sum += $3 } END { print sum / 2000 }' run/tree_run.dat)" 2
	is "$(sed -n 3p said)" "$(awk -F '\t' '$1 == "phase" && $3 > 30000 { print $NF }' run/tables/phases.tsv)"
	is "$(sed -n 4p said)" 1
}

test_a_finding_leads_to_its_evidence() {
	report_of_job
	browse job/report.html 1280 '
		const marked = () => read(".tplot mark, tr.marked td:first-child");
		await click(".findings li:has([value=rank]) button"); await marked();
		await click(".findings li:not(:has([value=rank])) button"); await marked();
		await click(".tplot-reset"); await marked();'
	diff - said <<-EOF
		node2; 5; 5; node2; node2; node2; 5
		node24; 95; 95; node24; node24; node24; 92; 93; 94; 95

	EOF
	telemetry_report.sh -q -o . "$FIXTURES/h200" >summary
	browse report.html 1280 'await click(".findings li button"); await read(".tplot-status"); await read("tr.marked td:first-child")'
	near "$(sed -n '1s/[a-z]//gp' said | xargs)" '24 44' 0 3
	is "$(sed -n 2p said)" 0
}

test_a_job_shows_its_own_cpu_on_each_host() {
	made_up_job job 100 3 10
	telemetry_report.sh -q job >summary
	browse job/report.html 1280 'await point("CPU of the job", 50.5); await read(".tplot-near b")'
	near "$(tr -d ';' <said)" "$(for node in 1 2 3; do
		awk -F '\t' -v at=$((made_up_start + 51)) '$1 == at && $2 == "all" { sum += $3 } END { print sum / 100 }' job/node$node/*/tree_*
	done | xargs)" 0.1
}

# Rank 5 has the most memory: 1.07 GiB, which as text would come before 901 MiB.
test_tables_sort_copy_and_save() {
	report_of_job
	has job/report.html '<h2>Ranks</h2><span>96 rows'
	browse job/report.html 1280 '
		await click("table:has([data-name=rank]) button|peak memory");
		await read("table:has([data-name=rank]) tbody tr:first-child td:first-child");
		await click(".heading:has(+ * [data-name=rank]) button|Copy");
		await download(".heading:has(+ * [data-name=rank]) button|TSV");
		await say("navigator.clipboard.readText()");'
	is "$(head -n 1 said)" 5
	sed '1d; $d' said | diff - ranks.tsv
	is "$(head -n 1 ranks.tsv | tr '\t' ,)" 'rank,host,duration (s),CPU time (s),peak memory (MiB),all read (MiB),all written (MiB)'
	near "$(sed 1d ranks.tsv | sort -n | cut -f 5 | xargs)" "$(column peak_mib job/tables/ranks.tsv)" 0.01
}

test_a_plot_is_saved_as_svg_and_png() {
	needs rsvg-convert
	made_up_run run 60 4 1
	telemetry_report.sh -q run >summary
	browse run/report.html 1280,dark 'await download(".tplot-save button|SVG"); await download(".tplot-save button|PNG")'
	for word in 'GPU utilization (%)' Solving 'Time since 2020-02-05'; do
		has GPU-utilization.svg "$word"
	done
	rsvg-convert -z 2 -o converted.png GPU-utilization.svg
	is "$(find_colour GPU-utilization.png a9cbee | cut -d ' ' -f 1)" "$(find_colour converted.png a9cbee | cut -d ' ' -f 1)"
}

test_a_print_has_every_row_and_column() {
	needs pdftotext
	report_of_job
	browse job/report.html 390,dark 'await print("job.pdf")'
	pdftotext -layout job.pdf - | tr -s ' \f' ' ' >printed
	is "$(sed -n 's/^ \?\([0-9]*\) node[0-9]* 100 s .* 100 MiB 1 MiB$/\1/p' printed | xargs)" "$(seq 0 95 | xargs)"
	has printed 'Rank memory'
	# A study has a column for each thing that varies.
	for size in 1 2; do
		made_up_run runs/$size 20 4 1
		printf 'label\t%s\n' "$(seq 12 | sed "s/.*/parameter&=$size&/" | xargs)" >>runs/$size/RUNINFO_$size.dat
	done
	telemetry_report.sh -q runs >summary
	browse runs/report.html 1280 'await print("study.pdf"); await say(`[...document.querySelectorAll("table")].pop().innerText`)'
	pdftotext -raw study.pdf - | tr -d ' \n' >printed
	has printed "$(grep . said | tail -n 1 | tr -d ' \t')"
}

# The least size of any text in sight, whether the page scrolls sideways, and the contrast of the axes.
legibility='
	await say(`Math.floor(Math.min(...[...document.querySelectorAll("body *")]
		.filter((each) => each.checkVisibility() && [...each.childNodes].some((node) => node.nodeValue?.trim()))
		.map((each) => parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM ? Math.hypot(each.getScreenCTM().a, each.getScreenCTM().b) : 1))))`);
	await say("document.documentElement.scrollWidth");'

test_text_can_be_read_on_a_phone() {
	report_of_job
	for size in 1 2 4; do
		made_up_run runs/$size $((40 / size)) 4 0
		printf 'label\tthreads=%s\n' $size >>runs/$size/RUNINFO_$size.dat
	done
	telemetry_report.sh -q runs >summary
	for page in 'runs/report.html 390,touch' 'job/report.html 390,touch,noscript' 'job/report.html 390,touch'; do
		browse "${page% *}" "${page#* }" "$legibility"'await read(".cue")'
		between 10 "$(sed -n 1p said)" 20
		is "$(sed -n 2p said)" 390
	done
	has said 'scrolls sideways'
}

test_plots_show_without_scripts_and_in_the_dark() {
	made_up_run run 60 4 1
	telemetry_report.sh -q run >summary
	browse run/report.html 1280,noscript 'await say(`[...document.querySelectorAll("svg text")].filter((text) => text.checkVisibility()).map((text) => text.textContent).join()`)'
	has said 'GPU utilization (%)'
	browse run/report.html 1280,dark '
		for (const [what, colour] of [["html", "backgroundColor"], [".tplot", "backgroundColor"], [".dygraph-axis-label", "color"]])
			await say(`getComputedStyle(document.querySelector("${what}")).${colour}.match(/\\d+/g)[1]`)'
	near "$(xargs <said)" '0 0 200' 0 55
}

test_a_comparison_is_saved_as_numbers() {
	made_up_run monday 60 4 0
	made_up_run tuesday 90 4 0
	telemetry_report.sh -q monday tuesday >summary
	browse tuesday/report.html 1280 'await download(".heading:has(+ * .changed) button|TSV")'
	is "$(head -n 2 comparison.tsv | tr '\t' , | xargs)" 'phase,figure,before,after,change (%),noise (%),verdict,unit whole run,time,60,90,50,,higher,s'
}
