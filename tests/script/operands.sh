# shellcheck shell=sh disable=SC2016
# Any operand opens as series: raw logs, folders, runs and jobs, and the logs of a user's collectors.

# shellcheck source=tests/support/dialects.sh
. "$SUPPORT/dialects.sh"
# shellcheck source=tests/support/made_up.sh
. "$SUPPORT/made_up.sh"
# shellcheck source=tests/support/pictures.sh
. "$SUPPORT/pictures.sh"
# shellcheck source=tests/support/recordings.sh
. "$SUPPORT/recordings.sh"

# mean_of COLUMN [FILE]: in the table of tstat, for the whole run.
mean_of() {
	awk -F '\t' -v wanted="$1" '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		$at["column"] == wanted && (!at["phase"] || $at["phase"] == "all") { print $at["mean"] }' "${2:-out}" | xargs
}

test_a_raw_log_gives_what_its_filter_does() {
	for log in "$OLD_RUN"/sys_*.dat "$OLD_RUN"/gpu_*.dat "$FIXTURES"/runs/format-3/2*/i*.dat; do
		case ${log##*/} in
		sys_util*) filter='mpstat2parsed --series' ;;
		sys_mem*) filter=meminfo2used ;;
		gpu_mem_long*) filter='gpumemfilter --series' ;;
		gpu*) filter=smi2series ;;
		*) filter=$(filter_for "$log") ;;
		esac
		$filter "$log" >series.tsv
		consumers_agree "$log" series.tsv
		gzip <"$log" | tstat >out
		tstat series.tsv | diff - out
	done
}

test_tcheck_takes_raw_logs() {
	awk 'BEGIN { print "timestamp, index, utilization.gpu [%]"
		for (t = 0; t <= 100; t++) print 1798865000 + t ", 0, " (t <= 30 ? 0 : 95) " %" }' >gpu.csv
	exits 3 tcheck --fail-on gpu-idle gpu.csv
	is "$(column duration_s)" 30
	gzip <gpu.csv | tcheck | diff out -
}

test_columns_of_a_run_and_of_a_job() {
	made_up_job job 30 2 8
	words -y rss_mib -w pid=all job
	is "$(grep -c '^rank [0-7]$' words)" 8
	has words Solving
	words -y rss_mib -w pid=all -w host=node2 job
	is "$(grep '^rank' words | xargs)" 'rank 4 rank 5 rank 6 rank 7'
	words -y usr_pct -w cpu=3 job/node1
	has words 'cpu 3'
	refuses "no column of values 'nothing_w'" tplot -o a.png -y nothing_w job
	exits 0 tstat -y rss_mib -w pid=all -w rank=5 job
	is "$(column host | cut -d ' ' -f 1)" node2
	near "$(mean_of rss_mib)" "$(awk '$2 == "all" && ++seen > 1 { sum += $4 } END { print sum / 30 }' job/*/rank.5/tree_*)" 0.001
}

test_a_run_and_its_series_give_the_same() {
	for run in "$FIXTURES"/runs/*/*; do
		rm -rf series
		telemetry_series.sh "$run" series
		for command in tcheck treport 'tplot -T svg'; do
			$command "$run" >expected
			$command series | diff expected -
		done
		tstat "$run" >expected
		tstat series | sed 's/\.tsv//; s/\trank\.[0-9]*\t/\ttree\t/; s/\trank\.[0-9]*\./\t/' | diff expected -
	done
}

test_the_files_of_a_series_folder_can_be_named() {
	cp -R "$FIXTURES"/runs/format-3/2* run
	sed -i 's/, job, sim, 2048/, other, sim, 777/' run/gpu_apps_*
	sed -n '2s/10763, other, sim, 777/99, job, sim, 11/p' run/gpu_apps_* >row
	sed -i '1r row' run/gpu_apps_*
	telemetry_series.sh run series
	is "$(column mem_used_mib series/others.tsv | cut -d ' ' -f 1) $(column mem_used_mib series/gpu_job.tsv)" '777 11'
	made_up_job job 100 1 8
	awk '$1 < 1580931030 || NR == 1' job/node1/rank.0/tree_rank.0.dat >short
	for rank in 0 1 2; do cp short "job/node1/rank.$rank/tree_rank.$rank.dat"; done
	telemetry_series.sh job/node1 ranks
	exits 0 tcheck ranks/*.tsv
	has out 'Rank 3 ran on for 43 s'
}

test_every_plot_of_gpus_sets_the_neighbours_apart() {
	cp -R "$FIXTURES"/runs/format-3/2* run
	printf 'visible_gpus\t1\n' >>"$(echo run/RUNINFO_*)"
	exits 0 telemetry_plots.sh -T svg run
	for plot in gpu gpu_mem gpu_long; do
		has run/plots/PLOT_"$plot"_2* "Not the job's"
	done
	lacks run/plots/PLOT_overview_* 'gpu 0'
}

test_a_folder_of_logs() {
	mkdir logs
	cp "$(old_log sys_mem)" logs/a.txt
	gzip <"$(old_log gpu_long)" >logs/b.gz
	echo 'Dear diary' >logs/notes
	exits 0 tstat logs
	has err 'logs/notes: passed over: is neither a series nor a log of a known kind'
	near "$(mean_of total_mib)" "$(awk '$3 == "MemTotal:" { print $4 / 1024; exit }' logs/a.txt)" 0.01
	words logs
	has words 'GPU utilization (%)'
	has words 'System memory (GiB)'
}

test_each_raw_log_is_opened_once_and_no_script_is_called() {
	needs strace
	strace -o trace true || skip 'strace is not allowed'
	export ASAN_OPTIONS="detect_leaks=0:${ASAN_OPTIONS-}"
	set -- "$FIXTURES"/runs/format-3/2*
	for command in tcheck tstat treport 'tplot -o a.png' 'telemetry_report.sh -o .' 'telemetry_plots.sh -o .'; do
		# shellcheck disable=SC2086 # a command and its options
		strace -f -s 4096 -o trace -e trace=openat,execve $command "$1" >out 2>err
		has trace gpu_apps_
		# The output is read for what it holds, and then for its marks, its metrics and its end.
		sed -n '/output_2027/d; /stderr_2027/d; s|.*openat(.*/\([a-z_]*\)_2027[^/]*\.dat".*|\1|p' trace | sort | uniq -d >twice
		is_empty twice
		case $command in
		*.sh*) ;;
		*) is "$(grep -c execve trace)" 1 ;;
		esac
	done
}

test_plots_are_what_the_filters_give() {
	cp -R "$FIXTURES"/runs/format-3/2* run
	sed -n '2s/10763, job, sim/99, other, neighbour/p' run/gpu_apps_* >row
	sed -i '2r row' run/gpu_apps_*
	exits 0 telemetry_plots.sh -T svg run
	mpstat2parsed run/sys_util_* | diff - run/PARSED_sys_util_*
	gpumemfilter --job run/gpu_apps_* | diff - run/PARSED_gpu_mem_long_*
	has run/plots/PLOT_gpu_mem_long_* '>sim (gpu 1, pid 10763)<'
	lacks run/plots/PLOT_gpu_mem_long_* neighbour
	sed -i 's/, job,/, unknown,/' run/gpu_apps_*
	gzip run/gpu_apps_*
	exits 0 telemetry_plots.sh -T svg run
	has run/plots/PLOT_gpu_mem_long_* 'all processes (not attributed'
	has run/plots/PLOT_gpu_mem_long_* neighbour
}

test_the_report_has_every_log() {
	exits 0 telemetry_report.sh -o . "$FIXTURES"/runs/format-3/2*
	for label in 'Host network (MiB/s)' 'Interrupts (1/s)' 'Events (1/s)'; do
		has report.html "$label"
	done
	has tables/statistics.tsv page-faults
}

# A collector that writes a series with these columns and values.
steady() {
	printf '%s\n' "echo 'time $1' | tr ' ' '\t'; while :; do date '+%s.%N $2' | tr ' ' '\t'; sleep 0.1; done"
}

test_a_users_collectors_are_drawn_and_reported() {
	export ASAN_OPTIONS="verify_asan_link_order=0:${ASAN_OPTIONS-}"
	exits 0 start_telemetry_run.sh -o runs --collect "licences=$(steady 'seats_count room_c' '7 21.5')" \
		--collect='memory=procpoll -i 0.2 /proc/meminfo' --collect 'notes=while :; do echo hello; sleep 0.2; done' \
		-- sleep 1.5
	is "$(complaints | sed 's/.*notes_[^ ]* //' | uniq)" 'is neither a series nor a log of a known kind, and is passed over'
	has "$(log notes)" hello
	is "$(cd runs/latest/plots && echo PLOT_licences_* PLOT_memory_log_* | sed 's/_2[^ ]*png//g')" 'PLOT_licences PLOT_memory_log'
	has runs/latest/report.html 'licences: '
	is "$(mean_of seats_count runs/latest/tables/statistics.tsv) $(mean_of room_c runs/latest/tables/statistics.tsv)" '7 21.5'
	exits 0 telemetry_report.sh --redact -o shared runs/latest
	no_match -r licences shared
}

test_a_log_with_no_times_is_drawn_only_where_it_fits() {
	made_up_run run 60 4 0
	for samples in 60:each 12:fifth; do
		for _ in $(seq "${samples%:*}"); do
			printf '%s\n' '      total    used    free  shared  buff/cache  available' 'Mem: 16777216 4194304 12582912 0 0 12582912'
		done >"run/${samples#*:}_run.dat"
	done
	exits 0 telemetry_plots.sh run
	has err 'fifth_run.dat: is passed over, as it has no times'
	is "$(cd run/plots && echo PLOT_[ef]*)" PLOT_each_run.png
}

test_a_collector_that_buffers_loses_nothing() {
	needs python3 stdbuf
	unset PYTHONUNBUFFERED
	record -o runs --collect 'a=python3 -c "import time; print(1); time.sleep(60)"' \
		--collect 'b={ echo 2; sleep 60; } | cut -c 1' -- sleep 2
	is "$(cat "$(log a)" "$(log b)" | xargs)" '1 2'
}

test_a_users_log_is_not_added_to_the_runs_own() {
	made_up_run run 60 4 1
	treport --tables . run >expected
	for kind in gpu_detail tree sys_mem; do
		cp "run/${kind}_run.dat" "run/a_${kind}_run.dat"
	done
	treport run | diff expected -
	exits 0 telemetry_report.sh -q run
	diff expected out
	has run/report.html 'a_gpu_detail: '
}

test_the_log_of_another_vendors_gpu() {
	exits 0 trun -o runs -c "gpu_amd=$(steady 'gpu util_pct power_w' '0 80 200')" --tree tree -- sleep 1.5
	exits 0 telemetry_report.sh -q runs/latest
	is_empty err
	has out '80% busy on average, of 1'
	has out 'at 200 W on average'
	exits 0 telemetry_plots.sh runs/latest
	there_are 1 runs/latest/plots/PLOT_gpu_amd_*
}

test_a_collector_cannot_take_the_name_of_a_log() {
	for name in io sys_util tree gpu output RUNINFO '' a/b; do
		exits 2 start_telemetry_run.sh -o runs --collect "$name=date" -- touch ran
	done
	exits 2 start_telemetry_run.sh -o runs --collect a=date --collect a=date -- touch ran
	[ ! -e ran ]
}

test_a_log_called_as_a_fact_changes_none() {
	made_up_run run 60 4 2
	treport run >expected
	for kind in gpus status facts; do
		rows 'time a_w' "for (t = 0; t < 60; t++) print $made_up_start + t, 5" >"run/${kind}_run.dat"
	done
	exits 0 telemetry_report.sh -q run
	diff expected out
}

test_a_log_on_another_clock_is_passed_over() {
	made_up_run run 60 4 0
	table 'time load_w' '0 5' '1 5' >run/elapsed_run.dat
	table 'time load_w' "$((made_up_start + 3600)) 5" "$((made_up_start + 3601)) 5" >run/abroad_run.dat
	table 'time load_w' "$((made_up_start - 600)) 9" "$made_up_start 9" "$((made_up_start + 1)) 9" >run/early_run.dat
	echo 'Linux 6.1.0 (node1) 	2027-01-02 	_x86_64_	(4 CPU)' >run/iostat_run.dat
	exits 0 tstat run
	is "$(mean_of load_w)" 9
	has err 'elapsed_run.dat: is passed over, as it has no time within the run'
	has err 'abroad_run.dat: is passed over, as it has no time within the run'
	has err 'iostat_run.dat: is passed over, as it has no sample'
	exits 0 telemetry_series.sh run series
	is "$(cd series && echo [ae]*.tsv)" early.tsv
}

test_the_texts_of_a_collector_are_keys() {
	made_up_run run 60 4 0
	table 'time sensor air_c' "$made_up_start inlet 20" "$made_up_start outlet 60" \
		"$((made_up_start + 1)) inlet 20" "$((made_up_start + 1)) outlet 60" >run/air_run.dat
	exits 0 tstat run
	is "$(mean_of air_c)" '20 60'
	exits 0 telemetry_report.sh run
	is "$(mean_of air_c run/tables/statistics.tsv)" '20 60'
}

test_a_collector_that_floods_is_stopped() {
	exits 0 start_telemetry_run.sh -o runs --no-plots -i 0.1 --max-size 800k \
		--collect 'flood=seq 30000; sleep 2; echo later; sleep 60' -- sleep 2.5
	has err 'flood: it ends here, as its log has its share of --max-size'
	lacks "$(log flood)" later
}

test_a_table_beside_the_logs_hides_none() {
	mkdir logs
	table 'time gpu power_w' '1 0 50' '2 0 50' | tr '\t' , >logs/gpu.csv
	tstat logs/gpu.csv >statistics
	mv statistics logs/statistics.tsv
	exits 0 tstat logs
	is "$(mean_of power_w)" 50
}

test_an_empty_log_of_a_finished_run_is_a_failure() {
	cp -R "$OLD_RUN" run
	truncate -s 0 run/sys_mem_*
	exits 1 tcheck run
	has err 'sys_mem_2020-02-05_20-29-31.dat: is empty'
}

test_redacted_series_lead_to_no_host() {
	exits 0 telemetry_series.sh --redact "$FIXTURES"/runs/format-3/mpi-* series
	has series/hosts/host1/rank.0.tsv rss_mib
	is "$(find series -type l | wc -l)" 0
}

test_a_run_among_other_operands_is_refused() {
	refuses 'is a run; name it alone' tstat "$OLD_RUN" "$OLD_RUN"
	refuses '--last is for the folder of a recorded run' tcheck --last 1h "$GOLDEN/gpus.tsv"
}

test_facts_as_assignments() {
	made_up_facts run label "it's \$HOME" start "$made_up_start"
	exits 0 runinfo --shell run
	is "$(sh -c '. ./out; echo "$run_label"')" "it's \$HOME"
}

test_no_name_makes_a_users_log_the_machines() {
	made_up_run run 60 4 0
	treport run >expected
	for name in cores counters; do
		table 'time used_mib total_mib' "$made_up_start 9999999 9999999" "$((made_up_start + 1)) 9999999 9999999" >run/${name}_run.dat
	done
	table 'time source duration_s name' "$made_up_start queue 9 hello" >run/spans_run.dat
	exits 0 treport run
	diff expected out
	exits 0 telemetry_report.sh run
	diff expected out
}

test_samples_with_no_stamp_start_with_the_lead() {
	made_up_run run 60 4 0
	printf 'lead_s\t10\n' >>run/RUNINFO_run.dat
	for _ in $(seq 80); do
		printf '%s\n' '      total    used    free  shared  buff/cache  available' 'Mem: 16777216 4194304 12582912 0 0 12582912'
	done >run/free_run.dat
	exits 0 telemetry_series.sh run series
	is "$(column time series/free.tsv | cut -d ' ' -f 1)" $((made_up_start - 10))
	exits 0 trun -o runs --lead 0.1 true
	is "$(field lead_s)" 0.1
}


# Its share is an eighth of 800 kB, however many ranks the node has.
test_a_users_collector_has_the_share_of_the_node() {
	export SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_STEP_NUM_TASKS=64 SLURM_STEP_NUM_NODES=1
	exits 0 trun -o runs -i 0.1 --max-size 800k \
		-c 'own=sh -c "seq 10000; sleep 0.6; echo later; sleep 60"' -- sleep 1.2
	has runs/slurm-7.0/*/own_*.dat later
}
