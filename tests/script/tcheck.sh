# shellcheck shell=sh disable=SC2016
# tcheck and tdiff on made-up series of 100 seconds. Each rule fires once, and is silent just short
# of that. workloads.sh has real ones.

# The same numbers with every awk (Park and Miller).
random='function random() { seed = seed * 48271 % 2147483647; return seed / 2147483647 }'

# series NAME 'COLUMNS' 'AWK': the program prints the rows of second t with row(FIELDS).
series() {
	mkdir -p "$(dirname "run/$1")"
	awk -v columns="time $2" -v last="${SECONDS_LONG:-100}" "$random"'
		function put(line) { gsub(/ /, "\t", line); print line }
		function row(fields) { put(sprintf("%.3f", 1798865000 + t) " " fields) }
		BEGIN { seed = '"${SEED:-1}"' * 7919; put(columns); for (t = 0; t <= last; t++) { '"$3"' } }' >"run/$1.tsv"
}

# facts FIELD VALUE...
facts() {
	printf '%s\t%s\n' field value start 1798865000 end $((1798865000 + ${SECONDS_LONG:-100})) "$@" >run/facts.tsv
}

# cpus BUSY [IOWAIT_PCT [NODE_CORES]], on 8 cores
cpus() {
	series cpu 'cores_count busy_count busiest_pct iowait_pct steal_pct node_cores_count' \
		'b = '"$1"'; row(8 " " b " " (b > 1 ? 100 : 100 * b) " " ('"${2:-0}"') " 0 '"${3:-8}"'")'
}

# tree CORES [MIB [DISK_MIB_PER_S [FAULTS_PER_S]]]: one process.
tree() {
	series "${TREE:-tree}" 'pid cpu_pct rss_mib cpu_s read_mib written_mib major_faults_count cgroup_used_mib cgroup_limit_mib cgroup_oom_kills_count name' '
		c = '"$1"'; m = '"${2:-500}"'; s += t ? c : 0; d += '"${3:-0}"'; f += '"${4:-0}"'
		line = 100 * c " " m " " s " " d " 0 " f " " m " 4000 '"${KILLS:-0}"'"
		row("7 " line " sim"); row("all " line " all")'
}

# gpus UTIL [MIB [CLOCK CAPPED THERMAL]], for g from 0 to GPUS - 1
gpus() {
	series gpu 'gpu util_pct mem_used_mib mem_total_mib power_w sm_clock_mhz power_capped_pct thermal_slowdown_pct' '
		for (g = 0; g < '"${GPUS:-1}"'; g++) {
			u = '"$1"'
			row(g " " u " " ('"${2:-2000}"') " 8000 " 50 + 2 * u " " ('"${3:-1500}"') " " ('"${4:-0}"') " " ('"${5:-0}"'))
		}'
}

# steps COUNT SECONDS: back to back, numbered i.
steps() {
	awk "$random"'BEGIN { seed = '"${SEED:-1}"' * 7919; print "time\tsource\tduration_s\tname"
		for (i = 0; i < '"$1"'; i++) { d = '"$2"'; printf "%.6f\tstep\t%.6f\tcycle\n", 1798865000 + at, d; at += d } }' >run/marks.tsv
}

healthy() {
	rm -rf run
	cpus '7.6 + random() / 5'
	tree '7.5 + random() / 5' 't < 10 ? 50 * t + 1 : 500 + 5 * random()'
	series memory 'used_mib total_mib swap_used_mib' 'row("3000 16000 100")'
	facts status 0 state finished
}

# finds 'RULES' [TEXT]...
finds() {
	exits 0 tcheck run
	is_empty err
	is "[$(column rule)]" "[$1]"
	shift
	for text; do has out "$text"; done
}

test_a_healthy_run_has_no_findings() {
	healthy
	GPUS=4 gpus 't < 4 ? 0 : 85 + 15 * random()' 't < 5 ? 400 * t : 6000' '1400 + 100 * random()' 100
	steps 200 '(i ? 0.4 : 3) + random() / 10 + (i % 50 == 49) * 2'
	finds ''
	is "$(tcheck -f text --fail-on any run)" 'No findings.'
}

test_rule_gpu_starved() {
	healthy
	gpus '10 + 10 * random()'
	finds gpu-starved 'steadily 15% busy, while the job used 7.6 cores'
	GPUS=2 gpus 't % 5 < 2 ? 100 : 0'
	finds 'gpu-idle gpu-starved' 'GPUs 0 and 1 mostly waited' 'in bursts'
	near "$(sed -n 's/.*on average \([0-9]*\)% busy.*/\1/p' out)" 40 0 2
	gpus 't % 20 < 4 ? 100 : 0'
	finds 'gpu-idle gpu-starved' 'in bursts'
	near "$(sed -n 's/.*on average \([0-9]*\)% busy.*/\1/p' out)" 20 0 3
	gpus 't % 50 < 10 ? 100 : 0'
	finds gpu-idle
	gpus 55
	finds ''
}

test_rule_gpu_sparse() {
	healthy
	series gpu 'gpu util_pct sm_active_pct' 'row("0 100 8")'
	finds gpu-sparse 'only 8% of the SMs had work'
	series gpu 'gpu util_pct sm_active_pct' 'row("0 100 21")'
	finds ''
}

test_rule_gpu_full() {
	healthy
	GPUS=4 gpus 95 'g == 2 && t == 50 ? 7700 : 2000'
	finds gpu-full 'The memory of GPU 2 was nearly full: as little as 300 MiB'
	GPUS=4 gpus 95 7500
	finds ''
}

test_rule_gpu_idle() {
	healthy
	cpus 't <= 15 ? 1 : 7.6'
	tree 't <= 15 ? 1 : 7.5'
	gpus 't <= 15 ? 0 : 95'
	printf 'time\tsource\tduration_s\tname\n1798865000\tphase\t15\tInitializing\n1798865015\tphase\t85\tSolving\n' >run/marks.tsv
	finds gpu-idle "GPU 0 idle for 15 s (15%) during 'Initializing', while one core was saturated."
	is "$(column time) $(column duration_s) $(column lost_s) $(column phase)" '1798865000.000 15 15 Initializing'
	exits 3 tcheck --fail-on hole,gpu-idle run
	exits 0 tcheck --fail-on hole run
	exits 2 tcheck --fail-on idle run
	healthy
	GPUS=2 gpus 't % 5 ? 95 : 0'
	finds gpu-idle 'GPUs 0 and 1 idle for 20 s (20%).'
	gpus 't <= 9 ? 0 : 95'
	finds ''
}

test_rule_gpu_unused() {
	healthy
	GPUS=3 gpus 'g ? 0 : 95' 'g ? 3 : 2000'
	finds gpu-unused 'GPUs 1 and 2 were not used'
	facts gpus 0
	finds ''
	gpus 0 3
	facts
	finds ''
	facts visible_gpus 0
	finds gpu-unused 'GPU 0 was not used'
}

test_rule_gpu_uneven() {
	healthy
	GPUS=2 gpus 'g ? 60 : 90'
	finds gpu-uneven 'GPU 0 was 90% busy on average, and GPU 1 60%'
	GPUS=2 gpus 'g ? 70 : 90'
	finds ''
}

test_rule_gpu_throttled() {
	healthy
	gpus 99 2000 't > 60 ? 750 : 1500' 0 't > 60 ? 100 : 0'
	finds gpu-throttled 'by heat or the hardware for 40 s (40%), at 750 MHz against a best of 1500 MHz'
	is "$(column lost_s)" 20
	gpus 99 2000 't > 2 ? 1200 : 1500' 100
	finds gpu-throttled 'by the power limit for 98 s'
	gpus 99 2000 't > 2 ? 1300 : 1500' 100
	finds ''
}

test_rule_gpu_shared() {
	healthy
	GPUS=2 gpus 95
	series gpu_job 'gpu pid mem_used_mib name' 'row("0 7 900 sim")'
	series others 'gpu pid mem_used_mib name' 'if (t >= 50) { row("0 8 300 other"); row("0 9 400 other") }'
	facts gpus 0
	finds gpu-shared 'held up to 700 MiB on GPU 0 for 50 s (50%)'
	series others 'gpu pid mem_used_mib name' 'row("1 8 3000 other")'
	finds ''
}

test_rule_one_core() {
	healthy
	cpus 't > 70 ? 1 : 7.6'
	tree 't > 70 ? 1 : 7.5'
	finds one-core 'The job used only one of 8 cores, and saturated it, for 30 s (30%)'
	gpus 95
	finds ''
	rm run/gpu.tsv run/tree.tsv
	finds 'one-core cpu-saturated' 'The machine used only one'
	tree 't > 70 ? 1.3 : 7.5'
	finds ''
}

test_rule_cores_unused() {
	healthy
	cpus 3 0 128
	tree 3
	finds cores-unused 'granted 8 cores. It used 3 on average'
	cpus 3
	finds ''
	cpus 1 0 128
	tree 1
	finds 'cores-unused one-core'
	tree 3
	cpus 5 0 128
	tree 5
	finds ''
}

test_rule_cpu_shared() {
	healthy
	cpus 8
	tree 't > 60 ? 4 : 7.9'
	finds cpu-shared "Processes outside the job took 4 of the job's 8 cores for 40 s"
	is "$(column lost_s)" 20
	cpus 6.5
	tree 4
	finds ''
}

# waits_for_core CORES CORE_WAIT_PCT BUSY STEAL_PCT, on 2 cores
waits_for_core() {
	healthy
	tree "$1"
	series cpu 'cores_count busy_count steal_pct' "if (t) row(\"2 $3 $4\")"
	series breakdown "source $(head -q -n 1 "$FIXTURES"/runs/format-5/2*/job_breakdown_* | cut -f 3-16 | tr '\t' ' ')" \
		"row(\"all $((100 - $2)) 0 0 0 0 0 $2 0 0 0 0 0 0 0\")"
	treport run | tr -s '\n ' ' ' >line
}

test_a_starved_job_gets_a_finding_and_no_advice() {
	waits_for_core 0.15 85 1.6 20
	finds cpu-shared 'Processes outside the job took 1.'
	lacks line --cpus-per-task
	waits_for_core 0.15 0 1.6 20
	finds ''
	has line --cpus-per-task=1
	waits_for_core 1 50 1 50
	finds cpu-shared 'Other virtual machines took 1 of'
	# A neighbour is bound to the same core, and the other is free.
	waits_for_core 0.5 50 1 0
	has line 'it waited for a core for over a quarter of its time'
	lacks line --cpus-per-task
	SECONDS_LONG=6
	waits_for_core 0.5 50 2 0
	series cpu 'cores_count busy_count steal_pct' 'row("2 " (t > 2 ? 2 : 1) " 0")'
	finds cpu-shared 'for 4 s'
}

test_rule_io_wait() {
	healthy
	cpus 't > 80 ? 0.2 : 7.6' 't > 80 ? 10 : 0'
	tree 't > 80 ? 0.2 : 7.5' 500 't > 80 ? 40 : 0'
	finds io-wait 'for 20 s (20%): 0.80 cores waiting, 0.20 working'
	tree 't > 80 ? 0.2 : 7.5'
	finds ''
}

test_rule_swapping() {
	healthy
	series memory 'used_mib total_mib swap_used_mib' 'row((t > 50 ? 15500 : 9000) " 16000 " (t > 50 ? 1124 : 100))'
	tree 7.5 500 0 't > 50 ? 900 : 0'
	finds swapping 'for 50 s (50%): swap in use rose by 1 GiB, and the job had 900 major faults a second'
	tree 7.5
	finds ''
}

test_rule_memory_growth() {
	healthy
	tree 7.5 '1000 + 10 * t'
	finds memory-growth 'in sim (pid 7), grew steadily by 10 MiB a second' 'reaches the limit of 3.91 GiB in another 3 min '
	for memory in 't < 60 ? 1000 + 10 * t : 1600' '1000 + 20 * (t % 25)' 't < 50 ? 1000 : 2000' '1000 + t / 4'; do
		tree 7.5 "$memory"
		finds ''
	done
	# A leak under memory that comes and goes.
	tree 7.5 '1000 + 5 * t + (t % 29 > 20) * 1500'
	finds memory-growth 'by 5 MiB a second'
	# Growth that stops gets no forecast.
	SECONDS_LONG=40 healthy
	SECONDS_LONG=40 tree 7.5 't < 32 ? 100 + 50 * t : 1700'
	finds memory-growth 'and later stayed level'
	lacks out 'At that pace'
	# One program of a script leaks, and a small one follows.
	healthy
	tree 7.5 't < 60 ? 1000 + 10 * t : 5'
	finds memory-growth 'by 10 MiB a second'
	healthy
	series tree 'pid cpu_pct cpu_s memory_mib' 'for (i = 0; i <= t / 5; i++) row(i + 1 " 10 1 50"); row("all 750 " 7.5 * t " " 50 * i)'
	finds memory-growth 'processes became'
}

# children COUNT UNTIL [PARENT_MIB]: each child grows by 10 MiB a second until it ends.
children() {
	series tree 'pid cpu_pct cpu_s memory_mib name' '
		m = '"${3:-5}"'; row("1 0 0 " m " make")
		for (i = 0; i < '"$1"' && t < '"$2"'; i++) { row(i + 2 " 100 " t " " 100 + 10 * t " cc1"); m += 100 + 10 * t }
		row("all 750 " 7.5 * t " " m " all")'
}

test_a_child_that_grows_and_ends_is_no_leak() {
	healthy
	for count in 1 4; do
		children $count 90
		finds ''
	done
	children 1 99
	finds memory-growth 'in cc1 (pid 2)' 'At that pace'
	children 1 90 '30 * t'
	finds memory-growth 'in make (pid 1)'
	children 1 90
	facts state running
	finds memory-growth 'in cc1 (pid 2)'
	lacks out 'At that pace'
}

test_rule_gpu_growth() {
	healthy
	gpus 95 '2000 + 40 * t'
	finds gpu-growth 'on GPU 0 grew steadily by 40 MiB a second' "the GPU's 7.81 GiB"
	gpus 95 't < 30 ? 200 * t : 6000'
	finds ''
}

test_rule_out_of_memory() {
	healthy
	KILLS=1 tree 7.5 3990
	facts status 137
	finds 'failed out-of-memory' 'killed 1 process in' '3.9 GiB of 3.91 GiB'
	exits 3 tcheck --fail-on failed run
	exits 0 tcheck -f text run
	is "$(grep -c '^ *[0-9]\. ' out)" 1
	is "$(tr -s ' \n' ' ' <out | sed 's/.*at a time\. //')" 'Also: The job ended with status 137, that of SIGKILL: it was killed, as for lack of memory or at a time limit. '
	treport -o page run >out
	is "$(grep -c '^<li ' page)" 1
	has page 'Also: The job ended with status 137,'
	tree 7.5 3990
	finds failed
}

test_rule_slowing() {
	healthy
	steps 200 '(i < 100 ? 0.3 : 0.6) + random() / 1000'
	finds slowing "The 200 steps of 'cycle' slowed down by 100%"
	between 27 "$(column lost_s)" 33
	steps 200 'i < 100 ? 0.4 : 0.46'
	finds ''
	steps 16 '3 + 4 * (i % 2) + (i > 11)'
	finds ''
}

test_rule_hole() {
	healthy
	series memory 'used_mib total_mib' 'if (t <= 40 || t > 70) row("3000 16000")'
	finds hole 'no samples of memory for 30 s'
	series memory 'used_mib total_mib' 'if (t <= 80) row("3000 16000")'
	finds hole 'memory for 20 s'
	series memory 'used_mib total_mib' 'if (t <= 40 || t > 43) row("3000 16000")'
	finds ''
	series memory 'used_mib total_mib' 'if (t % 30 == 20) row("3000 16000")'
	finds ''
}

test_rule_stall() {
	SECONDS_LONG=1000
	healthy
	cpus 't > 300 ? 0 : 7.6'
	tree 't > 300 ? 0 : 7.5'
	facts state running
	finds stall 'for the last 11 min 40 s'
	exits 0 tcheck --stall 15min --fail-on stall run
	tree 't > 300 ? 0 : 7.5' 500 1
	finds ''
	healthy
	steps 100 2
	finds ''
	facts state running
	finds stall "No step of 'cycle' has ended for the last 13 min 20 s"
	steps 3 100
	finds ''
}

test_findings_are_ordered_by_time_lost() {
	healthy
	cpus 't > 40 ? 1 : 7.6'
	tree 't > 40 ? 1 : 7.5' '1000 + 10 * t'
	steps 100 'i < 50 ? 0.8 : 1.1'
	finds 'one-core slowing memory-growth'
	is "$(tcheck -f json run | jq -r '.[1].rule')" slowing
}

# host NAME CORES...: a host of a job, with a rank for each number of cores.
host() {
	name=$1
	shift
	for cores; do
		TREE=hosts/$name/rank.$((ranks += 1)) tree "$cores" "${MIB:-500}"
	done
	cp run/facts.tsv "run/hosts/$name"
}

job() {
	rm -rf run
	mkdir run
	ranks=-1
	facts ranks 4
}

test_rules_of_a_job() {
	job
	host a 2 2
	host b 2 2.2
	finds ''
	job
	host a 0.5 0.5
	host b 0.5 2
	finds straggler 'Rank 3 on b took 3 min 20 s of CPU time and the median rank 50 s'
	job
	SECONDS_LONG=70 host a 2 2
	SECONDS_LONG=70 host b 2
	host b 2
	sed -i 's/^end.*/end\t1798865070/' run/hosts/a/facts.tsv
	finds straggler 'Rank 3 on b ran on for 30 s'
	job
	host a 2 2 2
	host b 0.01
	finds idle-node 'b was idle'
	job
	host a 2 2
	host b 2
	MIB='1000 + 10 * t' host b 2
	finds memory-growth 'On b: The memory of rank 3'
}

# drop_rows FROM TO FILE...: takes those seconds out of series.
drop_rows() {
	from=$((1798865000 + $1)) to=$((1798865000 + $2))
	shift 2
	for file; do
		awk -v from=$from -v to=$to 'NR == 1 || $1 < from || $1 > to' "$file" >kept
		mv kept "$file"
	done
}

test_a_hole_silences_no_other_rule() {
	job
	host a 2 2 2
	host b 0.01
	drop_rows 40 55 run/hosts/a/rank.*
	finds 'idle-node hole' 'b was idle'
	exits 3 tcheck --fail-on idle-node run
	job
	host a 0.5 0.5
	host b 0.5 2
	drop_rows 40 55 run/hosts/a/rank.*
	finds 'straggler hole' 'Rank 3 on b took 3 min 20 s of CPU time and the median rank 50 s'
}

test_a_host_whose_logs_stop_is_not_taken_for_idle_or_early() {
	job
	host a 2 2 2
	host b 2
	drop_rows 5 100 run/hosts/a/rank.*
	finds hole "no samples of the job's processes for 96 s"
	job
	host a 2
	host b 0.5 0.5
	host c 2
	drop_rows 5 100 run/hosts/c/rank.*
	finds 'straggler hole' 'Rank 0 on a took 3 min 20 s of CPU time and the median rank 50 s'
}

test_a_job_is_judged_as_a_whole() {
	job
	MIB='1000 + 2 * t' host a 2 2
	MIB='1000 + 10 * t' host b 2 2
	finds memory-growth 'On b: The memory of rank 2' 'in another 98 s' 'Likewise on a.'
	job
	facts state running
	host a 2 2
	host b 0 0
	exits 0 tcheck --stall 30s --fail-on stall run
	job
	facts state running
	host a 0 0
	host b 0 0
	exits 3 tcheck --stall 30s --fail-on stall run
	job
	facts status 139 signal 11 failed_rank 3
	host a 2 2
	host b 2 2
	finds failed 'Rank 3 ended by signal 11 (SIGSEGV): a segmentation fault'
	job
	facts ranks 4
	MIB='t == 50 ? 3000 : 100' host a 2 2
	host b 2 2
	treport --tables . run >out
	is "$(column peak_mib summary.tsv)" 5000
}

test_a_gpu_that_tells_no_load_is_not_idle() {
	healthy
	GPUS=2 gpus 'g ? "nan" : 100'
	treport run >out
	has out '100% busy on average, of 1; 1 not measured'
	gpus 't <= 50 ? 95 : 0'
	facts from 1798865060
	finds gpu-idle
}

test_a_bare_series_is_checked() {
	gpus 't > 50 ? 0 : 90'
	tcheck <run/gpu.tsv >out
	has out 'GPU 0 idle for 50 s (50%).'
	refuses 'has nothing to check' tcheck "$GOLDEN/interrupts.tsv"
	mkdir empty
	refuses 'holds neither' tcheck empty
}

# variant NAME STEP_SECONDS UTIL MIB ARGUMENTS
variant() {
	healthy
	steps 160 "$2"
	gpus "$3"
	tree 7.5 "$4"
	facts command "sim --size 5 $5 --out here"
	rm -rf "$1" && mv run "$1"
}

# difference NAME COLUMN: the change and the verdict.
difference() {
	awk -F '\t' -v name="$1" -v column="$2" '$8 == name && $2 == column { print $5, $7 }' out
}

test_noise_is_told_from_change() {
	variant before '0.3 + random() / 3' '70 + 20 * random()' 1000 '--fast 0'
	for seed in 2 3 4 5 6 7 8 9; do
		SEED=$seed variant after '0.3 + random() / 3' '70 + 20 * random()' 1000 '--fast 0'
		exits 0 tdiff --fail-if 'each_s>0%' --fail-if 'each_s<0%' before after
		is "$(column verdict | tr ' ' '\n' | sort -u)" same
	done
	variant before '0.5' 75 1000 '--fast 0'
	variant after '0.55' 50 1050 '--fast 1'
	exits 0 tdiff before after
	is "$(difference cycle each_s), $(difference all gpu_util_pct), $(difference all peak_mib)" '10 higher, -33.3 lower, 5 unsure'
	is "$(difference cycle gpu_each_j)" '-17.5 lower'
	has out '... --fast 0 ... -> ... --fast 1 ...'
}

test_a_limit_gives_an_exit_status() {
	variant before 0.5 75 1000 ''
	variant after 0.55 50 1050 ''
	exits 3 tdiff --fail-if 'each_s>5%' before after
	has err 'step: cycle went from 0.5 s to 0.55 s'
	exits 0 tdiff --fail-if 'each_s>15%' --fail-if 'total_s>1%' --fail-if 'peak_mib>60' before after
	exits 3 tdiff --fail-if 'cycle:gpu_util_pct<-20' before after
	refuses 'do not both have' tdiff --fail-if 'cylce:each_s>5%' before after
	exits 2 tdiff --fail-if 'speed>5%' before after
}

test_the_median_step_is_not_moved_by_one_slow_step() {
	variant before 'i ? 0.3 : 6' 75 1000 ''
	variant after 'i ? 0.6 : 0.01' 75 1000 ''
	exits 3 tdiff --fail-if 'median_s>50%' before after
	is "$(difference cycle median_s)" '100 higher'
}

test_rule_failed() {
	healthy
	cp -R run good
	facts status 139 signal 11
	finds failed 'ended by signal 11'
	exits 3 tdiff --fail-if 'total_s>10%' good run
	facts state killed
	finds failed 'was killed'
	facts state running
	finds ''
}

test_shared_pages_count_once() {
	mkdir run
	facts memory_mib 10000 status 0
	series tree 'pid cpu_pct rss_mib peak_rss_mib cpu_s available_pct name' '
		for (p = 1; p <= 9; p++) row(p " 0 500 500 0 94 worker"); row("all 0 4500 4500 0 94 all")'
	treport --tables . run >out
	is "$(column peak_mib summary.tsv)" 600
}

test_an_attached_process_counts_from_then_on() {
	mkdir run
	facts attached 7
	series tree 'pid cpu_pct rss_mib cpu_s rchar_mib name' 'row("all 50 100 " 900 + t / 2 " " 70 + t " all")'
	treport --tables . run >out
	is "$(column used_cores_count summary.tsv) $(column rchar_mib summary.tsv)" '0.5 100'
}

test_a_phase_between_two_samples_has_only_its_time() {
	mkdir run
	facts
	series tree 'pid cpu_pct rss_mib cpu_s name' 'if (t % 10 == 0) row("all 50 100 " t / 2 " all")'
	printf 'time\tsource\tduration_s\tname\n1798865000\tphase\t3\tshort\n1798865003\tphase\t97\tlong\n' >run/marks.tsv
	treport --tables . run >out
	is "$(column cores_count phases.tsv)" '0.5 nan 0.5'
}

test_a_finding_is_true_of_each_gpu_that_it_names() {
	healthy
	GPUS=8 gpus 'g == 7 || t > 80 ? 0 : 90' 't < 2 ? 0 : 2000'
	finds 'gpu-idle gpu-idle gpu-uneven' 'GPUs 0, 1, 2, 3, 4, 5 and 6 idle for 20 s' 'GPU 7 idle for 100 s'
	treport run | tr -s '\n' ' ' >line
	has line '--gpus=7 '
	has line '1 of its 8 GPUs did no work'
	GPUS=2 gpus 't > 30 * g && t <= 30 * g + 20 ? 0 : 90'
	finds 'gpu-idle gpu-idle' 'GPU 0 idle for 20 s' 'GPU 1 idle for 20 s'
}

test_a_gpu_with_rare_bursts_or_lost_readings_is_not_unused() {
	healthy
	GPUS=2 gpus 'g && t % 50 != 7 ? 0 : 100' 6000
	exits 0 tcheck --fail-on gpu-unused run
	series gpu 'gpu util_pct mem_used_mib' 'row("0 90 2000"); if (t <= 20) row("1 0 3")'
	exits 0 tcheck --fail-on gpu-unused run
	has out 'GPU 1 was lost'
	series gpu 'gpu util_pct mem_used_mib' 'row("0 " (t <= 20 ? 90 : "nan") " 2000")'
	finds gpu-lost 'no readings of its load for 80 s'
	treport run >out
	has out 'sampled for only 20%'
	grep 'GPU memory' out >line
	lacks line sampled
}

# brief_peak TRANSIENT: the kernel tells at the end of a peak of 600 MiB, which no sample has.
brief_peak() {
	healthy
	series tree 'pid cpu_pct cpu_s memory_mib peak_memory_mib transient_mib' \
		'row("all 750 " 7.5 * t " 5 " (t < last ? 5 : 600) " " ('"$1"'))'
	table 'time source duration_s name' '1798865000 phase 30 a' '1798865030 phase 30 b' '1798865060 phase 40 c' >run/marks.tsv
	treport --tables . run | tr -s '\n' ' ' >line
}

test_a_peak_in_doubt_gets_no_verdict() {
	brief_peak 0
	cp -R run before
	series tree 'pid cpu_pct cpu_s memory_mib peak_memory_mib' 'row("all 750 " 7.5 * t " 200 200")'
	tdiff before run | awk 'NR == 1 || ($1 == "run" && $2 == "peak_mib")' >out
	has out lower
	facts status 0 state finished memory_doubt_mib 450
	tdiff before run | awk 'NR == 1 || ($1 == "run" && $2 == "peak_mib")' >out
	has out unsure
	treport --tables . run >out
	is "$(column peak_doubt_mib summary.tsv)" 450
}

test_a_phase_that_may_hide_a_peak_has_no_memory() {
	brief_peak 't == 45 ? 595 : 1'
	is "$(column peak_mib phases.tsv)" '600 5 600 5'
	brief_peak 't == 45 || t == 70 ? 595 : 1'
	is "$(column peak_mib phases.tsv)" '600 5 nan nan'
	has line 'at a time that is not known'
}

test_the_job_is_not_blamed_for_its_neighbours() {
	healthy
	cpus 2 25
	for blocked in '0 ' '1 io-wait'; do
		series tree 'pid cpu_pct rss_mib memory_mib cpu_s read_mib written_mib blocked_count' \
			'row("all 200 500 500 " 2 * t " 0 " t " '"${blocked% *}"'")'
		finds "${blocked#* }"
	done
	healthy
	series tree 'pid cpu_pct rss_mib cpu_s cgroup_used_mib cgroup_limit_mib cgroup_oom_kills_count' \
		'row("all 760 500 " 7.6 * t " 3900 4000 " (t > 50))'
	finds out-of-memory 'Processes outside the job held at least 3.32 GiB' 'memory of its own'
}

test_no_findings_says_what_was_not_checked() {
	healthy
	rm run/memory.tsv
	tcheck -f text run | tr -s '\n' ' ' >line
	has line "No findings. Not checked: the machine's memory (no log), GPUs (no log), the pace of steps"
}

test_two_runs_differ_by_a_little_with_no_change() {
	variant before '0.4' 75 1000 ''
	variant after '0.42' 75 1000 ''
	exits 3 tdiff --fail-if 'each_s>3%' before after
	is "$(difference cycle each_s)" '5 unsure'
}
