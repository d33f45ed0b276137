# shellcheck shell=sh disable=SC2016
# When the recorder samples: its start and end, fine intervals and idle leads.

# shellcheck source=tests/support/recordings.sh
. "$SUPPORT/recordings.sh"

export TELEMETRY_DIR="$PWD/runs"

# within_run SERIES: how many of its times lie within the run.
within_run() {
	awk -v start="$(field start)" -v end="$(field end)" 'NR > 1 && $1 >= start && $1 <= end { print $1 }' "$1" | uniq | wc -l
}

# The files of 2020 have whole seconds, one sample for each at most, and are read without a word.
keeps_the_formats_of_2020() {
	is "$(sed 1d "$(log sys_util)" | grep -Evc '^([0-9]{2}:){2}[0-9]{2} |^$')" 0
	is "$(grep -Evc '^[0-9/]{10} [0-9:]{8} MemTotal: ' "$(log sys_mem)")" 0
	awk '$2 == "all" { print $1 }' "$(log sys_util)" | prints_nothing uniq -d
	cut -c 1-19 "$(log sys_mem)" | prints_nothing uniq -d
	exits 0 mpstat2parsed --strict "$(log sys_util)"
	is_empty err
	cmp out "$(log PARSED_sys_util)"
}

test_the_job_does_not_wait_for_a_collector() {
	# This one writes only once the job has begun.
	exits 0 trun -o runs -c 'late=sh -c "sleep 0.2; ls; exec sleep 60"' -- sh -c ': >begun; until grep -qs . runs/2*/late_*; do sleep 0.02; done'
	has "$(log late)" begun
}

test_the_start_is_one_line_under_the_name_that_was_typed() {
	ln -s "$BUILD/bin/start_telemetry_run.sh" rec
	exits 0 ./rec --phase absent -- sh -c 'echo go; echo begun >&2'
	is "$(sed '1s/ to .*//; 2q' err | xargs)" 'rec: recording begun'
	has err "rec: --phase 'absent' matches no line"
	is "$(grep -E '^[a-z0-9_.]+: ' err | grep -vc '^rec: ')" 0
}

test_a_short_job_has_curves() {
	exits 0 start_telemetry_run.sh -- sleep 3
	prints_nothing complaints
	telemetry_series.sh runs/latest series
	for name in cpu memory tree; do between 15 "$(within_run series/$name.tsv)" 60; done
	keeps_the_formats_of_2020
}

test_a_longer_job_is_read_from_the_logs_that_cover_it() {
	exits 0 start_telemetry_run.sh -- sleep 8
	telemetry_series.sh runs/latest series
	between 20 "$(within_run series/tree.tsv)" 60
	for name in cpu memory; do
		between 6 "$(within_run series/$name.tsv)" 12
		between "$(field end | cut -d . -f 1)" "$(tail -n 1 series/$name.tsv | cut -f 1)" 1e11
	done
	between 20 "$(wc -l <"$(log memory_fine)")" 90
	keeps_the_formats_of_2020
}

test_an_interval_may_be_a_fraction() {
	exits 0 start_telemetry_run.sh --interval 0.05 -- sleep 6
	is "$(field interval_s) [$(complaints)]" '0.05 []'
	telemetry_series.sh runs/latest series
	for name in cpu memory tree; do between 70 "$(within_run series/$name.tsv)" 200; done
	keeps_the_formats_of_2020
}

test_the_briefest_job_has_its_files_and_no_made_up_rate() {
	exits 0 start_telemetry_run.sh -- true
	prints_nothing complaints
	keeps_the_formats_of_2020
	is "$(column duration_s runs/latest/tables/summary.tsv | awk '{ print ($1 < 0.05) }')" \
		"$(column used_cores_count runs/latest/tables/summary.tsv | grep -c nan)"
}

test_ticks_in_fine_samples_make_no_peak() {
	# One core all the time, whose time is seen 20 ms late in every other sample.
	awk 'BEGIN {
		print "time\tpid\tcpu_pct\trss_mib\tcpu_s"
		for (i = 0; i <= 60; i++) printf "%.1f\tall\t%d\t5\t%.2f\n", 1798865300 + i / 10, i % 2 ? 80 : 120, i / 10 - i % 2 / 50
	}' >tree.tsv
	printf 'field\tvalue\nstatus\t0\n' >facts.tsv
	exits 0 treport .
	has out 'at most 1.0'
	has out --cpus-per-task=1
}

test_a_lead_gives_idle_samples_before_and_after() {
	exits 0 start_telemetry_run.sh --lead 2 -- true
	meminfo2used "$(log sys_mem)" >out
	between 0 "$(column time | cut -d ' ' -f 1)" "$(field start | awk '{ printf "%f", $1 - 1 }')"
	between "$(field end | awk '{ printf "%f", $1 + 2 }')" "$(tail -n 1 out | cut -f 1)" 1e11
	between 0 "$(sed -n 's/^real //p' "$(log DURATION)")" 1.9
}

test_a_run_that_is_renamed_still_finishes() {
	exits 0 start_telemetry_run.sh --compress -- sh -c 'mv runs/2* runs/renamed; mv runs moved; echo hello; echo oops >&2; sleep 1'
	prints_nothing complaints
	has err "the run is in $(pwd -P)/moved/renamed"
	is "$(fact status moved/renamed) $(gzip -dc moved/renamed/SIMLOG_*) $(echo ./*)" '0 hello ./err ./moved ./out'
	ls moved/renamed/report.html moved/renamed/plots/PLOT_processes_* moved/renamed/stderr_*.gz
}
