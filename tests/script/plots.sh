# shellcheck shell=sh
# telemetry_plots.sh and runinfo.

plots_in() {
	for plot in "$1"/plots/*; do
		plot=${plot##*/PLOT_}
		echo "${plot%_20??-*}"
	done | sort | xargs
}

all_plots='gpu gpu_long gpu_mem gpu_mem_long overview sys_mem sys_util'

test_a_run_of_2020_is_the_same_in_every_zone() {
	for zone in UTC Europe/Vienna America/Los_Angeles; do
		TZ=$zone telemetry_plots.sh --out "${zone#*/}" "$OLD_RUN" 2>err
		is_empty err
		diff -r UTC "${zone#*/}"
	done
	is "$(plots_in UTC)" "$all_plots"
	is "$(tail -n +3 "UTC/PARSED_gpu_mem_long_$OLD_STAMP.dat")" "$(grep python3_mv_gpu "$(old_log gpu_mem_long)")"
	is "$(head -n 3 "UTC/PARSED_sys_util_$OLD_STAMP.dat")" "$(head -n 3 "$GOLDEN/PARSED_sys_util_$OLD_STAMP.dat")"
}

test_the_zone_of_2020_comes_from_its_two_clocks() {
	runinfo "$OLD_RUN" >out
	has out '<+0100>-1:00'
	has out "start	$(date -d '2020-02-05 20:29:33.194286 +0100' +%s.%6N)"
	runinfo "$(old_log sys_mem)" "$(old_log STARTTIME)" >out
	has out '<+0000>'
}

test_each_plot_shows_what_it_should() {
	telemetry_plots.sh -T svg --out . "$OLD_RUN"
	for expected in 'gpu:GPU utilization (%)' 'gpu_mem:GPU memory utilization (%)' \
		'gpu_long:GPU memory (GiB)' 'gpu_long:>total<' 'gpu_mem_long:GPU memory of python3_mv_gpu' \
		'gpu_mem_long:(GiB)' 'sys_mem:System memory (GiB)' 'sys_mem:>total<' 'sys_util:>steal<' \
		'sys_util:System space (%)' 'sys_util:>cpu 11<' 'overview:CPU utilization (%)' \
		'overview:GPU memory (GiB)' 'overview:Time since 2020-02-05 20:29:33 (s)'; do
		has "plots/PLOT_${expected%%:*}_$OLD_STAMP.svg" "${expected#*:}"
	done
}

test_a_run_of_format_1_opens() {
	TZ=Asia/Tokyo exits 0 telemetry_plots.sh -T svg --out . "$FIXTURES"/runs/format-1/*
	is_empty err
	is "$(plots_in .)" "$all_plots"
	has plots/PLOT_gpu_mem_long_* 'GPU memory of the command'
	has plots/PLOT_overview_* "Time since $(sed 's/\..*//; s/_\(..\)-\(..\)-/ \1:\2:/' "$FIXTURES"/runs/format-1/*/STARTTIME*)"
}

test_runs_of_format_2_open() {
	TZ=Asia/Tokyo exits 0 telemetry_plots.sh -T svg --out . "$FIXTURES"/runs/format-2/2*
	is_empty err
	is "$(plots_in .)" 'counters gpu gpu_long gpu_mem gpu_mem_long interrupts io overview processes sys_mem sys_util'
	has plots/PLOT_overview_* '>Solving<'
	has plots/PLOT_processes_* '>misbehave<'
	has plots/PLOT_counters_* page-faults
	exits 0 telemetry_plots.sh -T svg --out job "$FIXTURES"/runs/format-2/mpi-*
	has job/plots/PLOT_overview_* '>rank 1<'
}

# The job said Loading on stderr, slept for a second, and ran "misbehave healthy 2".
test_runs_of_format_3_open() {
	TZ=Asia/Tokyo exits 0 telemetry_plots.sh -T svg --out . "$FIXTURES"/runs/format-3/2*
	is_empty err
	is "$(plots_in .)" 'counters gpu gpu_long gpu_mem gpu_mem_long interrupts io overview processes sys_mem sys_util'
	has plots/PLOT_overview_* '>Loading<'
	has plots/PLOT_overview_* '>Solving<'
	exits 0 telemetry_report.sh -q --out . "$FIXTURES"/runs/format-3/2*
	has out "'--token=***'"
	between 1 "$(awk '$NF == "Loading" { print $3 }' tables/phases.tsv)" 1.1
	exits 0 telemetry_plots.sh -T svg --out job "$FIXTURES"/runs/format-3/mpi-*
	has job/plots/PLOT_overview_* '>rank 1<'
}

# The job held 100 MiB, which three forks shared, and then burned a second of CPU time.
test_runs_of_format_4_open() {
	TZ=Asia/Tokyo exits 0 telemetry_plots.sh -T svg --out . "$FIXTURES"/runs/format-4/2*
	has plots/PLOT_overview_* '>Solving<'
	exits 0 telemetry_report.sh -q --out . "$FIXTURES"/runs/format-4/2*
	near "$(column peak_mib tables/summary.tsv)" 105 10
	is "$(column name tables/phases.tsv), $(column count tables/phases.tsv)" 'all Loading Solving Epoch, 1 1 1 2'
	exits 0 telemetry_plots.sh -T svg --out job "$FIXTURES"/runs/format-4/mpi-*
	has job/plots/PLOT_overview_* '>rank 1<'
}

test_a_later_format_is_refused() {
	cp -R "$FIXTURES"/runs/format-1/* run
	sed -i 's/^format.*/format\t99/' run/RUNINFO*
	refuses 'format 99' telemetry_plots.sh run
}

test_files_as_the_old_module_took_them() {
	cp -R "$OLD_RUN" 'a run'
	telemetry_plots.sh --files 'a run'/sys_* 'a run'/gpu_* 'a run'/*TIME* --pname python
	is "$(plots_in 'a run')" "$all_plots"
	is "$(grep -c 'python, ' 'a run'/PARSED_gpu*)" 6
	rm -r 'a run'/plots 'a run'/PARSED*
	diff -r "$OLD_RUN" 'a run'
}

test_a_bad_log_costs_only_its_plot() {
	cp -R "$OLD_RUN" run
	echo garbage >"run/sys_util_$OLD_STAMP.dat"
	rm "run/gpu_mem_$OLD_STAMP.dat"
	echo notes >run/gpu_notes.dat
	gzip "run/sys_mem_$OLD_STAMP.dat"
	sed -i /python3_mv_gpu/d run/gpu_mem_long*
	refuses sys_util telemetry_plots.sh run
	is "$(plots_in run)" 'gpu gpu_long gpu_mem_long overview sys_mem'
	is "$(cd run && echo PARSED* ./*.part)" "PARSED_gpu_mem_long_$OLD_STAMP.dat ./*.part"
	is "$(grep -c ^2020 run/PARSED*)" 6
}

test_many_runs() {
	mkdir -p archive/empty
	cp -R "$OLD_RUN" archive/a
	cp -R "$OLD_RUN" archive/b
	script -qec 'telemetry_plots.sh archive' /dev/null >out
	has out '[2/2] archive/b'
	diff -r archive/a archive/b
	refuses 'another run of this name' telemetry_plots.sh --out both archive/a archive/b
	refuses 'holds neither logs nor series' telemetry_plots.sh archive/empty
	refuses 'no such file' telemetry_plots.sh nowhere
}

test_an_old_run_across_the_end_of_daylight_saving_time() {
	echo 2020-10-25_02-50-00.0 >STARTTIME_x.dat
	echo 2020-10-25_02-10-00.0 >ENDTIME_x.dat
	echo 'real 1200.00' >DURATION_x.dat
	: >sys_util_x.dat
	is "$(runinfo ./*.dat | awk '/^start/ { start = $2 } /^end/ { print $2 - start }')" 1200
}
