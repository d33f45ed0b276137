# shellcheck shell=sh
# Any files and folders of logs make one report. The made-up logs have a sample each second for a
# minute, from 2025-03-14 at the given hour.

# mpstat_log HOST BUSY_PCT [HOUR]: of four CPUs.
mpstat_log() {
	awk -v host="$1" -v busy="$2" -v hour="${3:-10}" 'BEGIN {
		printf "Linux 6.1.0 (%s) \t2025-03-14 \t_x86_64_\t(4 CPU)\n\n", host
		print hour ":00:00 CPU %usr %nice %sys %iowait %irq %soft %steal %guest %gnice %idle"
		for (t = 1; t < 60; t++) printf "%s:00:%02d all %.2f 0.00 0.00 0.00 0.00 0.00 0.00 0.00 0.00 %.2f\n", hour, t, busy, 100 - busy
	}'
}

# gpu_log UTIL_PCT [HOUR [INDEX]]: at 100 W.
gpu_log() {
	echo 'timestamp, index, name, utilization.gpu [%], power.draw [W]'
	seq -f "2025/03/14 ${2:-10}:00:%02g.000, ${3:-0}, NVIDIA L40S, $1 %%, 100.00 W" 0 59
}

# vmstat_log BUSY_PCT [HOUR ZONE]: with no hour, it has no stamps.
vmstat_log() {
	echo " r  b swpd free buff cache si so bi bo in cs us sy id wa st ${3-}"
	for second in $(seq -w 0 59); do
		echo " 1  0 0 2097152 1024 4096 0 0 0 0 100 200 $1 0 $((100 - $1)) 0 0${2:+ 2025-03-14 $2:00:$second}"
	done
}

# report OPERAND...: leaves the summary, on one line, in "said", and the results in "result".
report() {
	rm -rf result
	exits 0 telemetry_report.sh --out result "$@"
	tr -s ' \n' '  ' <out >said
}

uses() {
	column use result/tables/logs.tsv
}

test_a_mixed_pile_is_one_report() {
	mkdir logs
	mpstat_log alpha 50 | gzip >logs/cpu.gz
	gpu_log 80 >logs/gpu.csv
	echo 'Ask about the queue.' >logs/notes.txt
	printf '2025-03-14 10:00:%s\n' '00 Loading the mesh' '20 Solving' '59 finished' >logs/sim.log
	report --phase 'Loading|Solving' logs
	has said 'on alpha, started 2025-03-14 10:00:0'
	has said 'NVIDIA L40S'
	has said '2 of 4 on average'
	has said 'logs/notes.txt: passed over'
	has result/report.html 'NVIDIA L40S'
	is "$(uses)" 'counted counted passed over counted'
	near "$(awk -F '\t' '/Loading/ { print $3 }' result/tables/phases.tsv)" 20 0 0.1
	exits 0 telemetry_plots.sh logs
	is "$(cd logs/plots && echo *)" 'PLOT_cpu_logs.png PLOT_gpu_logs.png PLOT_overview_logs.png'
}

test_results_in_a_pile_are_replaced_but_no_file_of_the_user() {
	mpstat_log alpha 50 >cpu.log
	echo mine >report.html
	refuses 'is not of an earlier report' telemetry_report.sh cpu.log
	is "$(cat report.html)" mine
	mkdir -p logs/tables
	mv cpu.log logs
	gpu_log 80 >logs/tables/gpu.csv
	exits 0 telemetry_report.sh logs
	exits 0 telemetry_report.sh logs
	is "$(column file logs/tables/logs.tsv)" 'logs/cpu.log logs/tables/gpu.csv'
}

test_what_two_tools_measured_counts_once() {
	mpstat_log alpha 50 >cpu.log
	vmstat_log 50 10 UTC >vmstat.log
	gpu_log 80 | tee gpu.csv >again.csv
	report cpu.log vmstat.log gpu.csv
	has said '2 of 4 on average'
	has said 'not counted, as cpu.log measured the same'
	mv result/tables/summary.tsv once.tsv
	report cpu.log vmstat.log gpu.csv again.csv
	near "$(column gpu_energy_j once.tsv) $(column gpu_energy_j result/tables/summary.tsv)" '5900 5900' 2
}

test_hosts_are_told_by_folders_names_and_labels() {
	mkdir -p folders/alpha folders/beta names labels
	mpstat_log alpha 25 | tee folders/alpha/cpu.log | sed 's/^/0: /' >labels/cpu.out
	mpstat_log beta 75 | tee folders/beta/cpu.log | sed 's/^/1: /' >>labels/cpu.out
	gpu_log 10 | tee folders/alpha/gpu.csv names/gpu_node1.csv | sed 's/^/0: /' >labels/gpu.out
	gpu_log 90 | tee folders/beta/gpu.csv names/gpu_node2.csv | sed 's/^/1: /' >>labels/gpu.out
	for pile in folders labels; do
		report $pile
		is "$(column host result/tables/hosts.tsv)" 'alpha beta'
		has said '4 of 8 on average'
	done
	report names
	is "$(column host result/tables/hosts.tsv)" 'node1 node2'
}

test_hosts_are_not_merged_for_a_banner() {
	mpstat_log node1 25 >cpu_node1.log
	gpu_log 10 >gpu_node1.csv
	gpu_log 90 >gpu_node2.csv
	report cpu_node1.log gpu_node1.csv gpu_node2.csv
	is "$(column host result/tables/logs.tsv)" 'node1 node1 node2'
	mpstat_log n1.east.example.org 25 >a.log
	mpstat_log n1.west.example.org 75 >b.log
	report a.log b.log
	has said '4 of 8 on average'
}

test_a_log_with_the_newest_first_is_passed_over() {
	mkdir logs
	mpstat_log alpha 25 >logs/cpu.log
	gpu_log 80 | sort -r >logs/gpu.csv
	report logs
	has said 'gpu.csv: nvidia-smi CSV log, passed over: has its newest rows first'
}

test_folders_of_ranks_and_gpus_are_no_hosts() {
	mkdir -p ranks/rank0 ranks/rank1 gpus/gpu0 gpus/gpu1
	mpstat_log alpha 50 | tee ranks/rank0/cpu.log >ranks/rank1/cpu.log
	report ranks
	has said '2 of 4 on average'
	gpu_log 10 10 0 >gpus/gpu0/smi.csv
	gpu_log 90 10 1 >gpus/gpu1/smi.csv
	report gpus
	lacks said hosts
	near "$(column gpu_energy_j result/tables/summary.tsv)" 11800 2
}

test_what_hides_several_logs_is_passed_over() {
	mkdir logs
	{ mpstat_log alpha 25; mpstat_log beta 75; } >logs/both.log
	gpu_log 80 >logs/gpu.csv
	tar -czf logs/old.tgz logs/gpu.csv
	report logs
	is "$(uses)" 'passed over counted passed over'
	has said 'several hosts'
	has said 'is an archive'
}

test_zones_are_lined_up_only_with_proof() {
	gpu_log 80 11 >gpu.csv
	vmstat_log 50 10 UTC >vmstat.log
	report gpu.csv vmstat.log
	is "$(uses)" 'counted counted'
	has said 'its clock is taken as UTC+1:00'
	mpstat_log alpha 50 10 >cpu.log
	report gpu.csv cpu.log
	has said '=ZONE settles that'
	report --tz gpu.csv=Europe/Vienna gpu.csv cpu.log
	is "$(uses)" 'counted counted'
}

test_a_log_with_no_stamps_is_apart_until_it_is_dated() {
	gpu_log 80 >gpu.csv
	vmstat_log 50 >vmstat.log
	report gpu.csv vmstat.log
	is "$(uses)" 'counted apart'
	has said "--date 'vmstat.log=YYYY-MM-DD HH:MM:SS'"
	report --date 'vmstat.log=2025-03-14 10:00:00' --interval 1 gpu.csv vmstat.log
	is "$(uses)" 'counted counted'
	has said '50% busy'
}

test_no_date_is_invented() {
	vmstat_log 50 >vmstat.log
	report vmstat.log
	no_match -E '19(69|70)-|20[0-9][0-9]-[01]|started' said result/report.html
}

test_rules_speak_of_a_bare_machine() {
	mpstat_log alpha 99 >cpu.log
	awk 'BEGIN {
		print "Linux 6.1.0 (alpha) \t2025-03-14 \t_x86_64_\t(4 CPU)" >"disks.log"
		for (t = 0; t < 60; t++) {
			printf "\n2025-03-14T10:00:%02d+0000\nDevice r/s rkB/s w/s wkB/s %%util\nsda 90.00 1024.00 0.00 0.00 99.50\n", t >"disks.log"
			free = 12000000 - 200000 * t
			printf "2025-03-14 10:00:%02d Mem: 16777216 %d %d 0 0 %d\n", t, 16777216 - free, free, free >"free.log"
		}
	}'
	exits 0 tcheck cpu.log disks.log free.log
	is "$(column rule | xargs -n 1 | sort | xargs)" 'cpu-saturated disk-saturated memory-full memory-growth'
	has out 'The disk sda'
	mpstat_log alpha 50 >cpu.log
	exits 0 tcheck --fail-on any cpu.log
}

test_a_redacted_pile_names_no_host_or_file() {
	mkdir -p secret/alpha secret/beta
	mpstat_log alpha 25 >secret/alpha/private.log
	mpstat_log beta 75 >secret/beta/private.log
	report --redact secret
	has said '4 of 8 on average'
	no_match -rE 'alpha|beta|secret|private' said result
}

test_snapshots_do_not_stop_a_pile() {
	mkdir logs
	for gpu in 0 1; do
		printf 'timestamp, index, utilization.gpu [%%], hostname\n2020/06/01 10:00:00.000, %s, 5 %%, [N/A]\n' $gpu >logs/once$gpu.csv
	done
	exits 1 telemetry_report.sh -o result logs/once0.csv
	generate query 20 1 >logs/gpu.csv
	exits 0 telemetry_report.sh -o result logs
	has out 'Logs of 19'
	no_match -r N_A out result/tables
}

test_a_log_with_no_rows_that_is_apart_has_no_picture() {
	generate query 20 1 >gpu.csv
	printf '# gpu pid type sm mem enc dec command\n# Idx # C/G %% %% %% %% name\n0 - - - - - - -\n' >pmon.txt
	exits 0 telemetry_report.sh -o result gpu.csv pmon.txt
	lacks err 'nothing to draw'
}

test_folders_of_tools_are_no_hosts() {
	for names in 'alpha cpu system memory' 'localhost mpstat sar vmstat'; do
		# shellcheck disable=SC2086
		set -- $names
		mkdir -p "$1/$2" "$1/$3" "$1/$4"
		mpstat_log "$1" 50 | tee "$1/$2/a.log" >"$1/$3/a.log"
		vmstat_log 50 10 UTC >"$1/$4/a.log"
		report "$1"
		has said "on $1, started"
		has said '2 of 4 on average'
	done
}

test_hosts_with_a_default_name_are_told_by_folders() {
	mkdir -p logs/alpha logs/beta
	mpstat_log localhost.localdomain 25 >logs/alpha/cpu.log
	mpstat_log localhost.localdomain 75 >logs/beta/cpu.log
	report logs
	is "$(column host result/tables/hosts.tsv)" 'alpha beta'
	has said '4 of 8 on average'
}

test_a_gpu_with_one_burst_and_little_power() {
	gpu_log 0 | sed 's/100.00 W/0.37 W/; 30s/ 0 %/ 99 %/' >gpu.csv
	report gpu.csv
	has said '2% busy'
	has said '0.37 W on average'
	sed '1s/$/, memory.used [MiB]/; 1!s/$/, 300 MiB/' gpu.csv >desktop.csv
	report desktop.csv
	has said 'hardly used'
}

test_the_reason_for_passing_over_is_the_true_one() {
	mkdir logs
	gpu_log 80 >logs/gpu.csv
	printf '%s\n' '# gpu pid type sm mem command' '0 7 C - - sim' '0 7 C - - sim' >logs/pmon.txt
	printf '%s\n' 'time calls name' '50.0 3 solve' '30.0 2 read' '20.0 1 write' >logs/profile.txt
	report logs
	has said 'passed over: has no sample with a value'
	has said 'passed over: its column of time holds numbers that fall'
}
