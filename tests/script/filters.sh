# shellcheck shell=sh
# What each filter promises, beyond reading its dialects.

header='00:00:00 CPU %usr %idle'

test_parsed_sys_util_is_that_of_2020() {
	expected=$GOLDEN/PARSED_sys_util_$OLD_STAMP.dat
	# The log that this file was made from, with zeros for the columns that it does not keep.
	awk 'NR > 2 {
		print "\n" $1 " CPU %usr %nice %sys %iowait %irq %soft %steal %guest %gnice %idle"
		for (i = 1; i < NF; i += 4)
			print $i, $(i + 1), $(i + 2), "0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00", $(i + 3)
	}' "$expected" | mpstat2parsed | cmp - "$expected"
	is "$(mpstat2parsed "$(old_log sys_util)" | head -n 3)" "$(head -n 3 "$expected")"
}

test_parsed_gpu_mem_long_is_that_of_2020() {
	expected=$GOLDEN/PARSED_gpu_mem_long_$OLD_STAMP.dat
	sed '/^2/{p; s/python3_mv_gpu/python3_mv_gpu2/p; s/python3_mv_gpu2/python/}' "$expected" |
		gpumemfilter --pname python3_mv_gpu | cmp - "$expected"
}

test_offline_cpus_keep_their_place() {
	{
		echo 'Linux 6.1.0 (node) 2027-01-02 _x86_64_ (4 CPU)'
		echo "$header"
		printf '00:00:01 %s 1.00 99.00\n' all 0 1 3
		printf '00:00:02 %s 1.00 99.00\n' all 0 2 3
	} | succeeds mpstat2parsed --strict | tail -n 2 | sed 's/00:00:0. //g; s/1.00 99.00/x/g' >out
	is "$(cat out)" 'all x 0 x 1 x 2 nan nan 3 x
all x 0 x 1 nan nan 2 x 3 x'
}

test_a_new_cpu_is_reported() {
	printf '%s\n' "$header" '00:00:01 0 1.00 99.00' '00:00:02 0 2.00 98.00' '00:00:02 5 3.00 97.00' >log
	refuses 'no place for CPU 5' mpstat2parsed --strict log
	is "$(tail -n 1 out)" '00:00:02 0 2.00 98.00'
}

test_one_pass_writes_three_tables() {
	mpstat2parsed --series --parsed-to parsed --all-to all "$FIXTURES/sysstat/cpus.plain.txt" >out
	cmp out "$GOLDEN/cpus.tsv"
	cmp parsed "$GOLDEN/cpus.parsed"
	grep -e ^time -e all out | cmp - all
	refuses 'File exists' mpstat2parsed --all-to out "$FIXTURES/sysstat/cpus.plain.txt"
}

test_8192_cpus() {
	generate mpstat 3 8192 | succeeds mpstat2parsed --strict | awk 'NR > 2 { print NF, $(NF - 2) }' >out
	is "$(xargs <out)" '32772 8191 32772 8191 32772 8191'
}

test_a_long_file_equals_awk() {
	generate mpstat 1500 64 >log
	awk -f "$TESTS/bench/mpstat.awk" log >expected
	mpstat2parsed log | tail -n +3 | cmp - expected
	gzip -1 <log | mpstat2parsed | tail -n +3 | cmp - expected
	generate meminfo 50000 1 >log
	meminfo2used log | tail -n +2 | cut -f 2,3 >out
	awk -f "$TESTS/bench/meminfo.awk" log | cut -f 2,3 | cmp - out
}

test_memory_of_2020() {
	meminfo2used "$(old_log sys_mem)" | head -n 2 >out
	is "$(column used_mib)" 3816.1
}

test_impossible_memory_is_nan() {
	echo '1798865350 MemTotal: 2048 kB MemFree: 1024 kB Buffers: 0 kB Cached: 9000 kB Shmem: 0 kB SReclaimable: 0 kB' >log
	exits 0 meminfo2used log
	is "$(column used_mib)" nan
	has err 'not between 0 and the total'
}

test_free_asks_for_an_ambiguous_unit() {
	printf '%s\n' ' total used free shared buff/cache available' 'Mem: 2015 15 1900 0 100 1990' 'Swap: 0 0 0' >log
	refuses --unit meminfo2used log
	exits 0 meminfo2used --unit GiB log
	is "$(column used_mib)" 15360.0
}

test_sar_memory_without_slab() {
	printf '%s\n' '00:00:00 kbmemfree kbavail kbmemused %memused kbbuffers kbcached' \
		'00:00:01 6144000 11264000 4096000 25.00 512000 5120000' | meminfo2used >out
	is "$(column used_mib) $(column total_mib)" '4000.0 16000.0'
}

test_selecting_processes() {
	log=$(old_log gpu_mem_long)
	gpumemfilter -s --pname python "$log" >out
	is "$(column mem_used_mib)" '921 539'
	gpumemfilter -s --regex '\d_mv' "$log" >out
	is "$(column name)" python3_mv_gpu
	gpumemfilter -s --pid 4200 "$FIXTURES/smi_monitor/processes.pmon.txt" >out
	is "$(column mem_used_mib)" '512 512'
	refuses '/bin/python, python3_mv_gpu, python' gpumemfilter --pname pyth "$log"
	refuses 'no pids' gpumemfilter --pid 1 "$log"
	exits 2 gpumemfilter --regex '(' "$log"
}

test_names_that_differ_only_in_digits() {
	{
		echo 'timestamp, process_name, used_memory'
		printf '2027/01/02 00:00:0%s.000, job%s, 1%s\n' 1 1 1 1 2 2 2 1 3 2 2 4
	} | gpumemfilter -s --pname job2 >out
	is "$(column mem_used_mib)" '12 14'
}

test_a_pid_on_two_unnamed_gpus_is_added_up() {
	printf '%s\n' 'timestamp, pid, used_memory' '1798865350.0, 7, 400' '1798865350.0, 8, 5' \
		'1798865350.0, 7, 400' '1798865351.0, 7, 100' | gpumemfilter -s >out
	is "$(column pid): $(column mem_used_mib)" '7 8 7: 800 5 100'
}

test_names_stay_text() {
	{
		echo 'timestamp, pid, process_name, used_memory'
		printf '1798865350, %s, %s, 1\n' 1 'C:\new' 2 '=SUM(1)' 3 '"half' 4 "$(printf 'a\tb')" 5 '<é%s>'
	} | gpumemfilter -s >out
	is "$(column name)" 'C:\\new \x3dSUM(1) \x22half a\tb <é%s>'
}

test_columns_are_never_guessed() {
	tail -n +3 "$(old_log gpu_long)" >log
	refuses --fields smi2series log
	smi2series --fields timestamp,utilization.gpu,utilization.memory,memory.used,memory.total log >out
	smi2series "$(old_log gpu_long)" | cmp - out
	refuses 'as many fields' smi2series --fields timestamp,utilization.gpu log
}

test_gpus_are_never_guessed() {
	printf '%s\n' 'utilization.gpu [%]' 1 2 3 4 >log
	refuses '--gpus N' smi2series log
	smi2series --gpus 2 --interval 0.5 log >out
	is "$(column time): $(column gpu)" '0.0 0.0 0.5 0.5: 0 1 0 1'
}

test_a_gap_is_no_second_gpu() {
	{
		echo 'timestamp, utilization.gpu [%]'
		printf '2027/01/02 00:%s.000, 5\n' 00:01 00:02 00:03 10:00 10:01 10:02
	} | smi2series >out
	is "$(column gpu)" '0 0 0 0 0 0'
}

test_a_lost_row_does_not_shift_the_gpus() {
	generate gpu-long 100 4 | sed 300d >log
	exits 0 smi2series log
	has err 'has 3 rows for 4 GPUs'
	is "$(tail -n 4 out | cut -f 2 | xargs)" '0 1 2 3'
}

test_later_columns() {
	printf '%s\n' 'timestamp, index, utilization.gpu, memory.used' '1798865350, 0, 1, 2' >a
	printf '%s\n' 'timestamp, index, power.draw, utilization.gpu' '1798865351, 0, 3, 4' >b
	exits 0 smi2series a b
	is "$(column util_pct): $(column mem_used_mib)" '1 4: 2 nan'
	has err 'power_w is left out'
}

test_thousands_are_not_taken_for_decimals() {
	printf '%s\n' 'timestamp,index,memory.used' '1798865350,0,"12,064"' '1798865351,0,900' >log
	exits 0 smi2series log
	is "$(column mem_used_mib)" 'nan 900'
	has err thousands
}

test_ambiguous_dates() {
	exits 0 mpstat2parsed -s "$FIXTURES/locales/en_GB.txt"
	is "$(wc -l <err)" 1
	has err 'taken as 2027-02-01'
	# Read month first, these two seconds would be a month apart.
	printf '%s\n' 'timestamp, index, utilization.gpu' '01/02/2027 23:59:59, 0, 1' '02/02/2027 00:00:00, 0, 1' >log
	smi2series log >out
	is "$(column time | awk '{ print $2 - $1 }')" 1
	smi2series --date 2027-02-01 log >out
	is "$(column time)" "$(date -d '2027-02-01 23:59:59' +%s) $(date -d 2027-02-02 +%s)"
}

test_a_log_without_a_date() {
	printf '%s\n' "$header" '23:59:59 all 1.00 99.00' '00:00:01 all 1.00 99.00' >log
	exits 0 mpstat2parsed -s log
	is "$(column time)" '0 2'
	has err 'counts from zero'
	mpstat2parsed -s --date 2026-12-31 --tz Europe/Vienna log >out
	is "$(column time)" "$(date -d '2026-12-31 23:59:59 +0100' +%s) $(date -d '2027-01-01 00:00:01 +0100' +%s)"
}

test_a_skipped_hour_is_reported() {
	printf '%s\n' 'timestamp, index, utilization.gpu' '2027/03/28 01:59:59, 0, 1' '2027/03/28 03:00:00, 0, 1' >log
	exits 0 smi2series log
	has err 'skips an hour'
	exits 0 smi2series --tz Europe/Vienna log
	is_empty err
}

test_a_column_in_another_unit_is_reported() {
	printf '%s\n' 'time,index,Memory Used [GiB],Power [W]' '1798865350,0.0,1.5,70' >log
	refuses 'column 3 is not in' smi2series --strict log
	is "$(xargs <out)" 'time gpu power_w 1798865350 0 70'
}

test_json_with_sorted_keys_is_refused() {
	row='"cpu-load": [{"cpu": "all", "idle": 1}]'
	echo "{\"sysstat\": [{$row, \"timestamp\": \"00:00:01\"}, {$row, \"timestamp\": \"00:00:02\"}]}" >log
	refuses timestamp mpstat2parsed log
	is_empty out
}

test_a_fast_loop_is_not_added_up() {
	{
		echo 'timestamp, pid, used_memory'
		printf '2027/01/02 00:00:00.0%s0, 7, 400\n' 0 2 4
	} | gpumemfilter -s >out
	is "$(column mem_used_mib)" '400 400 400'
}

test_a_stray_message_does_not_end_the_table() {
	printf '%s\n' "$header" '00:00:01 all 1.00 99.00' '00:00:01 starting phase two' '00:00:02 all 2.00 98.00' >log
	exits 0 mpstat2parsed -s log
	is "$(column usr_pct)" '1.00 2.00'
	has err 'starting phase two'
}

test_mpstat_piped_through_ts() {
	sed 's/^/Jan 02 04:49:11 /' "$FIXTURES/sysstat/cpus.plain.txt" | succeeds mpstat2parsed -s --strict | cmp - "$GOLDEN/cpus.tsv"
}

test_sar_memory_of_an_idle_machine() {
	printf '%s\n' '00:00:00 kbmemfree kbavail kbmemused %memused kbbuffers kbcached' \
		'00:00:01 24060000 24350000 51200 0.21 11400 484000' | meminfo2used --strict >out
	is "$(column used_mib)" 50.0
	between 24029 "$(column total_mib)" 24400
}

test_free_in_german() {
	sed 's/total.*/gesamt benutzt frei gemns. Puffer\/Cache verfügbar/; s/^Mem:/Speicher:/' \
		"$FIXTURES/free/memory-free.kib.txt" | succeeds meminfo2used --strict | cmp - "$GOLDEN/memory-free.tsv"
}

test_a_value_is_no_fraction_of_a_second() {
	printf '%s\n' timestamp,power.draw '2027-01-02 10:00:00,45.5' '2027-01-02 10:00:01,46' | smi2series >out
	is "$(column power_w)" '45.5 46'
}

test_date_lines_of_many_kinds() {
	for stamp in 'mar. 04 mars 2025 11:00:00 CET' 'mar  4 mar 2025, 11:00:00, CET' 'Tue Mar  4 02:00:00 PST 2025' \
		'Tue, 04 Mar 2025 15:30:00 +0530' 20250304_100000 '--- Sample at 2025-03-04 10:00:00 ---' \
		'2025年 03月 04日 星期二 10:00:00 UTC' 'Date: 2025-03-04T10:00:00Z'; do
		printf '%s\n' "$stamp" 'MemTotal: 2048 kB' 'MemAvailable: 1024 kB' | meminfo2used --strict >out
		is "$stamp $(column time) $(column used_mib)" "$stamp $(date -d '2025-03-04 10:00' +%s) 1.0"
	done
}

test_midnight_with_dates_in_any_order() {
	for days in '03-01-2025 03-02-2025' '01-03-2025 02-03-2025' '25/03/01 25/03/02'; do
		printf '%s\n' 'timestamp, index, utilization.gpu' "${days% *} 23:59:59, 0, 1" "${days#* } 00:00:00, 0, 1" |
			smi2series >out
		is "$days $(column time | awk '{ print $2 - $1 }')" "$days 1"
	done
}

test_samples_of_processes_without_stamps() {
	printf '%s\n' 1798865350 '11, 1000' '11, 1000' 1798865360 '11, 1000' '11, 500' |
		gpumemfilter -s --fields pid,used_memory >out
	is "$(column time): $(column mem_used_mib)" '1798865350 1798865360: 2000 1500'
	names='pid, used_memory'
	printf '%s\n' "$names" '11, 1' "$names" "$names" "$names" '11, 2' | gpumemfilter -s >out
	is "$(column time)" '0 3'
}

test_typed_columns_that_are_not_known_are_named() {
	printf '%s\n' timestamp,gpu,mem,temp 1798865350,97,5,60 >log
	exits 0 smi2series log
	is "$(xargs <out)" 'time gpu temp_c 1798865350 0 60'
	has err 'left out: gpu, mem'
}

test_gpus_are_not_merged() {
	printf '%s\n' timestamp,hostname,index,utilization.gpu 1798865350,a,0,1 1798865350,b,0,2 >log
	refuses 'several hosts' smi2series log
	{
		generate gpu-long 600 1
		generate gpu-long 5 2
	} >log
	refuses 'more than 1 GPU' smi2series --strict log
}

test_both_queries_in_one_file() {
	gpus='timestamp, index, utilization.gpu' processes='timestamp, pid, process_name, used_memory'
	for order in "$gpus|$processes" "$processes|$gpus"; do
		printf '%s\n' "${order%|*}" "${order#*|}" '1798865350, 0, 5' '1798865350, 7, sim, 100' \
			'1798865351, 0, 6' '1798865351, 7, sim, 200' >log
		is "$(smi2series log | column util_pct -)" '5 6'
		is "$(gpumemfilter -s log | column mem_used_mib -)" '100 200'
	done
	printf '%s\n' "$gpus" '1798865350, 0, 5' 'timestamp, pid, used_memory' '1798865350, 7, 100' \
		"$gpus" '1798865351, 0, 6' | smi2series --strict >out
	is "$(column util_pct)" '5 6'
}

# summary_rows: those of "out", without the time.
summary_rows() {
	tail -n +2 out | cut -f 2- | tr '\t\n' ' ;'
}

test_cpu_summary() {
	cat >log <<-'END'
		Linux 6.1.0 (node) 2027-01-02 _x86_64_ (3 CPU)
		00:00:00 CPU %usr %nice %sys %iowait %irq %soft %steal %guest %gnice %idle
		00:00:01 all 36.67 0.33 2.33 3.33 1.00 1.33 1.67 2.00 0.67 50.67
		00:00:01 0 10.00 1.00 7.00 10.00 3.00 4.00 5.00 6.00 2.00 52.00
		00:00:01 1 100.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00
		00:00:01 2 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 100.00
		00:00:02 all 25.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 75.00
		00:00:02 0 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00
		00:00:02 1 50.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 50.00
		00:00:02 2 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 100.00
	END
	mpstat2parsed --summary --strict log >out
	is "$(head -n 1 out | xargs)" 'time cores_count busy_count busiest_pct user_pct system_pct iowait_pct steal_pct node_cores_count node_busy_count'
	is "$(summary_rows)" '3 1.33 100 39.67 4.67 3.33 1.67 3 1.33;2 0.5 50 25 0 0 0 2 0.5;'
	mpstat2parsed --summary --cpus 0,2-9 log >out
	is "$(summary_rows)" '2 0.33 33 9.5 7 5 2.5 3 1.33;1 0 0 0 0 0 0 2 0.5;'
	head -n 3 log | mpstat2parsed --summary >out
	is "$(summary_rows)" '3 1.33 nan 39.67 4.66 3.33 1.67 3 1.33;'
	head -n 3 log | mpstat2parsed --summary --cpus 0-1 >out
	is "$(summary_rows)" '2 nan nan nan nan nan nan 3 1.33;'
	sed -n 2,3p log | mpstat2parsed --summary >out
	is "$(summary_rows)" 'nan nan nan 39.67 4.66 3.33 1.67 nan nan;'
	sed -n '1,3p; 5p' log | mpstat2parsed --summary >out
	is "$(summary_rows)" '1 1 100 100 0 0 0 3 1.33;'
	for loss in 'head -n -1' 'head -c -9' 'sed 9s/50/x/'; do
		$loss log | mpstat2parsed --summary >out 2>err
		is "$(column cores_count)" 3
		[ "$loss" = 'head -n -1' ] || has err 'lacks some of its CPUs'
	done
	for list in '' 3-1 '1,' 1-x 70000; do
		exits 2 mpstat2parsed --summary --cpus "$list" log
	done
}

test_cpu_summary_is_the_same_in_every_dialect() {
	awk -F '\t' 'NR > 1 && $2 != "all" { busy[$1] += 100 - $12 - $6 - $9 }
		END { for (time in busy) print time, busy[time] / 100 }' "$GOLDEN/cpus.tsv" | sort >expected
	for fixture in "$FIXTURES"/sysstat/cpus.* "$FIXTURES"/mpstat_json/*; do
		succeeds mpstat2parsed --summary --strict --date '2027-01-02 04:49:10' "$fixture" | tail -n +2 | paste expected - |
			awk '$1 != $3 || ($2 - $5) ^ 2 > 0.0051 ^ 2 || $5 != $NF { exit 1 }' || fail "$fixture"
	done
}

test_throttling() {
	for name in event throttle; do
		{
			echo "timestamp, index, clocks_${name}_reasons.active, power.draw [W]"
			printf '1798865350, 0, 0x0000000000000%s, 70.00\n' 000 113 004 020 048 088 0AC
			echo '1798865350, 0, [N/A], 70.00'
		} | smi2series --strict >out
		is "$(head -n 1 out | xargs)" 'time gpu power_w power_capped_pct thermal_slowdown_pct hw_slowdown_pct'
		is "$(column power_capped_pct)" '0 0 100 0 0 0 100 nan'
		is "$(column thermal_slowdown_pct)" '0 0 0 100 100 0 100 nan'
		is "$(column hw_slowdown_pct)" '0 0 0 0 100 100 100 nan'
	done
	printf 'timestamp, index, clocks_event_reasons.active\n1798865350, 0, 0x0000000000000004\n1798865351, 0, 0x0000' | smi2series >out
	is "$(column power_capped_pct)" '100 nan'
}

test_processes_outside_the_job() {
	echo 'timestamp, index, pid, owner, process_name, used_gpu_memory [MiB]' >log
	printf '1798865350, 0, %s, python, 5\n' '1, job' '2, unknown' >>log
	exits 0 gpumemfilter --others --series log
	prints_nothing column pid
	is_empty err
	printf '1798865350, 0, %s, python, 5\n' '3, user' '4, other' >>log
	gpumemfilter --others --series log >out
	is "$(column pid)" '3 4'
	exits 2 gpumemfilter --others --job log
	refuses "which processes are the job's" gpumemfilter --others "$(old_log gpu_mem_long)"
}

test_equal_rows_with_no_pid() {
	echo 'timestamp, process_name, used_memory' | tee two >unclear
	printf '1798865350.197, %s\n' 'viewer, 80' 'python, 500' 'python, 500' >>two
	exits 0 gpumemfilter -s two
	is "$(column instance): $(column mem_used_mib)" '1 2 3: 80 500 500'
	printf '1798865350.197, %s\n' 'python, 500' 'python, 500' >>unclear
	exits 0 gpumemfilter -s unclear
	is "$(column mem_used_mib)" 500
	has err 'may be several processes'
}
