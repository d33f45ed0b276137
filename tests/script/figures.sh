# shellcheck shell=sh disable=SC2016
# What a figure means, on made-up logs: which time it covers, and what is unknown or impossible.

# shellcheck source=tests/support/made_up.sh
. "$SUPPORT/made_up.sh"

# random_run SEED: a run of a minute with random phases, steps and load, sampled each second and at
# each phase. "truth" gets the name, seconds, CPU seconds and most memory of each phase.
random_run() {
	rm -rf run
	made_up_facts run format 4 command ./sim start $made_up_start end $((made_up_start + 60)) status 0 \
		interval_s 1 flush yes phase '^== (\\w+)'
	awk -v seed="$1" -v start=$made_up_start -v tree=run/tree_run.dat -v output=run/output_run.dat '
		function random() { seed = seed * 48271 % 2147483647; return seed / 2147483647 }
		function sample(tenth) {
			cpu += cores * (tenth - last) / 10
			peak = mib > peak ? mib : peak
			printf "%.3f\tall\t%s\t%d\t%.3f\t%d\t%d\tall\n", start + tenth / 10, (tenth ? 100 * cores : "nan"), mib, cpu, mib, peak >tree
			last = tenth
		}
		BEGIN {
			seed *= 7919
			print "time\tpid\tcpu_pct\trss_mib\tcpu_s\tmemory_mib\tpeak_memory_mib\tname" >tree
			for (tenth = 0; tenth <= 600; tenth++) {
				if (tenth % 10 == 0 || tenth == change)
					sample(tenth)
				if (tenth == change && tenth < 600) {
					name = substr("abcd", 1 + int(4 * random()), 1)
					cores = int(8 * random()); mib = 100 + int(900 * random())
					change = tenth + 3 + int(120 * random())
					change = change > 600 ? 600 : change
					seconds[name] += (change - tenth) / 10; work[name] += cores * (change - tenth) / 10
					most[name] = mib > most[name] ? mib : most[name]
					printf "%.6f == %s\n", start + tenth / 10, name >output
				} else if (random() < 0.2) {
					printf "%.6f step %d\n", start + tenth / 10, ++step >output
				}
			}
			for (name in seconds)
				print name, seconds[name], work[name], most[name] >"truth"
		}'
	awk -F '\t' 'NR > 1 { cpu = $5; peak = $7 } END { printf "sampled_cpu_s\t%s\npeak_mib\t%s\n", cpu, peak }' \
		run/tree_run.dat >>run/RUNINFO_run.dat
}

# rows FILE 'CONDITION': leaves the header and those rows in "out".
rows() {
	awk -F '\t' "NR == 1 || $2" "$1" >out
}

product() {
	awk -v a="$1" -v b="$2" 'BEGIN { print a * b }'
}

test_phases_add_up_and_all_places_agree() {
	for seed in $(seq 12); do
		random_run "$seed"
		telemetry_report.sh -q run >summary
		grep ^phase run/tables/phases.tsv >without_steps
		telemetry_report.sh -q --phase '^== (\w+)' --step ^step run >summary 2>err
		grep ^phase run/tables/phases.tsv | diff without_steps -
		while read -r name seconds work most; do
			rows run/tables/phases.tsv "\$NF == \"$name\""
			near "$(column total_s) $(product "$(column cores_count)" "$seconds") $(column peak_mib)" "$seconds $work $most" 0.01 0.01
			rows run/tables/statistics.tsv "\$1 == \"$name\" && /\tcpu_pct\t/"
			near "$(column integral)" "$(product "$work" 100)" 0.01 0.01
			rows run/tables/statistics.tsv "\$1 == \"$name\" && /\tmemory_mib\t/"
			is "$(column max)" "$most"
		done <truth
		rows run/tables/phases.tsv '$1 == "step"'
		near "$(product "$(column count)" "$(column each_s)")" "$(column total_s)" 0.01
		between "$(column median_s)" "$(column p95_s)" "$(column total_s)"

		whole=$(awk '{ seconds += $2; work += $3; most = $4 > most ? $4 : most } END { print seconds, work / seconds, most }' truth)
		near "$(for name in duration_s used_cores_count peak_mib; do column $name run/tables/summary.tsv && echo; done | xargs)" "$whole" 0.01
		rows run/tables/phases.tsv '$1 == "run"'
		near "$(column total_s) $(column cores_count) $(column peak_mib)" "$whole" 0.01
		runlist run >out
		near "$(column duration_s) $(column cores_count) $(column peak_mib)" "$whole" 0.5
		tdiff run run >comparison
		rows comparison '$1 == "run"'
		near "$(column before)" "$whole" 0.01
	done
}

test_a_mean_covers_the_time_before_it_and_a_reading_does_not() {
	table 'time pid cpu_pct rss_mib' '0 all nan 9' '1 all 200 9' '2 all 200 9' '3 all 2 700' '4 all 100 700' >tree.tsv
	table 'time source duration_s name' '0 phase 2.5 small' '2.5 phase 1.5 big' >marks
	tstat -y rss_mib -m marks tree.tsv >out
	is "$(column mean | cut -d ' ' -f 2-), $(column max)" '9 700, 700 9 700'
}

test_impossible_readings_are_nan_and_reported() {
	cat >gpu.csv <<-END
		timestamp, index, utilization.gpu [%], memory.used [MiB], memory.total [MiB], power.draw [W], power.limit [W]
		2024/03/14 10:00:01.000, 0, 100 %, 8000 MiB, 8000 MiB, 120.00 W, 80.00 W
		2024/03/14 10:00:02.000, 0, 101 %, 8001 MiB, 8000 MiB, 4294967.29 W, 80.00 W
		2024/03/14 10:00:03.000, 0, 7 %, 10 MiB, 8000 MiB, 752.67 W, 80.00 W
	END
	exits 1 smi2series --strict gpu.csv
	is "$(column util_pct), $(column mem_used_mib), $(column power_w)" '100 nan 7, 8000 nan 10, 120.00 nan nan'
	has err 'gpu.csv:3: power_w of 4294967.29 is impossible'
	table 'time gpu power_w' '1 0 20' '2 0 4e6' '3 0 20' >series
	exits 0 tstat series
	is "$(column max) $(column integral)" '20 20'
	has err 'is impossible'
	printf '%s\n' '10:00:01 CPU %user %nice %system %iowait %steal %idle' '10:00:02 all 2.00 0.00 1.00 0.00 0.00 97.00' \
		'10:00:03 all 0.10 0.00 0.00 0.30 0.00 412.50' '10:00:04 all 100.00 0.00 0.00 0.00 0.00 0.00' >sar.log
	exits 0 mpstat2parsed --series sar.log
	is "$(column usr_pct), $(column idle_pct)" '2.00 nan 100.00, 97.00 nan 0.00'
	has err 'idle_pct of 412.5 is impossible'
	for available in 9000000 0; do
		printf '%s kB\n' 'MemTotal: 1048576' 'MemFree: 500000' "MemAvailable: $available" 'Cached: 100000' >meminfo
		exits 0 meminfo2used meminfo
		is "$(column available_mib)" nan
		has err available_mib
	done
}

test_a_lost_gpu_is_a_finding_and_lowers_no_mean() {
	echo 'timestamp, utilization.gpu [%], memory.used [MiB]' >gpu.csv
	for second in 1 2 3 4 5 6 7 8 9; do
		echo "2024/03/14 10:00:0$second.000, 90 %, 100 MiB"
		if [ $second -le 3 ]; then
			echo "2024/03/14 10:00:0$second.002, 90 %, 200 MiB"
		else
			echo 'Unable to determine the device handle for GPU0000:20:00.0: Unknown Error'
		fi
		echo "2024/03/14 10:00:0$second.004, 90 %, 300 MiB"
	done >>gpu.csv
	smi2series gpu.csv 2>err | tail -n 2 | cut -f 2,4 >out
	is "$(xargs <out)" '0 100 2 300'
	exits 3 tcheck --fail-on gpu-lost gpu.csv
	has out 'GPU 1 was lost: it gave no readings for 6 s'
	treport --tables . gpu.csv 2>err | tr -s '\n' ' ' >line
	is "$(column gpu_util_pct summary.tsv) $(column covered_pct summary.tsv)" '90 25'
	has line 'some sampled for only 25% of the run'
}

test_the_recorder_notes_a_lost_gpu() {
	mkdir bin
	cat >bin/nvidia-smi <<-'END'
		#!/bin/sh
		"$SUPPORT/stand-in/nvidia-smi" "$@" | while read -r line; do
			[ ! -e lost ] || line='Unable to determine the device handle for GPU0000:20:00.0: Unknown Error'
			echo "$line"
		done
	END
	chmod +x bin/nvidia-smi
	PATH=$PWD/bin:$PATH start_telemetry_run.sh --no-plots --out runs -- sh -c \
		'until [ "$(cat runs/latest/gpu_detail_* | wc -l)" -gt 5 ]; do sleep 0.1; done; : >lost; sleep 5' 2>err
	exits 3 tcheck --fail-on gpu-lost runs/latest
	has out 'was lost'
}

test_a_gpu_whose_load_cannot_be_read_is_not_unused() {
	table 'time gpu util_pct power_w' '0 0 nan 400' '1 0 nan 400' '2 0 nan 500' >gpu.tsv
	treport gpu.tsv | tr -s '\n' ' ' >line
	has line 'GPUs load not measurable'
	has line 'GPU energy 900 J'
	has line 'GPU load (not measurable)'
}

test_logs_of_other_times_are_not_joined() {
	generate query 20 1 >gpu.csv
	table 'time used_mib total_mib' '0 1 2' '1 1 2' >undated.tsv
	table 'time used_mib total_mib' '1590000000 1 2' '1590000001 1 2' >later.tsv
	refuses 'undated.tsv: series, kept apart: its times count from its start' tcheck gpu.csv undated.tsv
	refuses 'the first has no date' tplot -o plot.png gpu.csv undated.tsv
	refuses 'does not overlap in time with gpu.csv, but lies 105 days from it' tcheck gpu.csv later.tsv
}

test_a_fine_sample_on_a_whole_second_keeps_its_time() {
	cp -R "$FIXTURES"/runs/format-4/2027* run
	for stamp in 28.950 29.000; do
		tail -n 1 "$FIXTURES"/runs/format-4/2027*/memory_fine_* | sed "s/28\.903/$stamp/" >>"$(echo run/memory_fine_*)"
	done
	exits 0 tstat -y used_mib run
	is_empty err
}

test_gpus_in_turn_are_counted_when_samples_come_unevenly() {
	echo 'timestamp, utilization.gpu [%]' >gpu.csv
	for time in 00.000 00.500 02.000 03.500 05.000; do
		printf '2027/01/02 10:00:%s, %s\n' $time 10 $time 90
	done >>gpu.csv
	smi2series gpu.csv >out
	is "$(column gpu)" '0 1 0 1 0 1 0 1 0 1'
}

test_the_median_of_a_tree_goes_by_time() {
	awk 'BEGIN { print "time\tpid\tmemory_mib\tpeak_memory_mib"
		for (t = 0; t < 50; t++) print 1798865000 + int(t / 10) "." t % 10 "\tall\t3\t3"
		for (t = 5; t < 30; t++) print 1798865000 + t "\tall\t200\t200" }' >tree.tsv
	tstat -y memory_mib tree.tsv >out
	is "$(column count) $(column median)" '75 200'
}

test_a_sample_that_is_asked_for_repeats_no_stamp() {
	procpoll -c 4 -k MemTotal /proc/meminfo >log &
	eventually awk 'END { exit NR < 2 }' log
	kill -ALRM $!
	ends_with 0 $!
	cut -c 1-19 log | prints_nothing uniq -d
}
