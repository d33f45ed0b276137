# shellcheck shell=sh disable=SC2016
# procmon, the command. Expected values are what burden is told to use, or GNU time's.

# shellcheck source=tests/support/processes.sh
. "$SUPPORT/processes.sh"

test_procmon_columns() {
	exits 0 procmon -i 0.05 sleep 0.3
	is "$(head -n 1 out | xargs)" "$(echo time pid cpu_pct rss_mib cpu_life_pct cpu_s peak_rss_mib virtual_mib \
		stack_mib minor_faults_count major_faults_count read_mib written_mib rchar_mib wchar_mib threads_count \
		voluntary_switches_count forced_switches_count available_pct cgroup_used_mib cgroup_limit_mib \
		cgroup_quota_count cgroup_oom_kills_count memory_mib peak_memory_mib blocked_count ulimit_used_mib \
		ulimit_mib transient_mib name | xargs)"
	is_valid_tree out
	is "$(awk 'NR > 1 && !seen[$2]++ { print $3 }' out | sort -u)" nan
	is "$(awk 'NR > 2 && $1 != time { print pid } { time = $1; pid = $2 } END { print pid }' out | sort -u)" all
	near "$(latest all available_pct)" "$(awk '{ v[$1] = $2 } END { print 100 * v["MemAvailable:"] / v["MemTotal:"] }' /proc/meminfo)" 0 20
	tplot -y cpu_pct -o plot.png out
}

test_procmon_agrees_with_gnu_time_on_a_parallel_make() {
	printf 'all: %s\n%%.job: ; @burden burn 0.03 write 1; burden burn 0.01 touch 8\n' "$(seq -s ' ' -f %g.job 30)" >Makefile
	procmon -i 0.01 -o out time -o usage -f '%U %S %R %w' make -j 4
	read -r user system faults switches <usage
	near "$(latest all cpu_s)" "$(awk "BEGIN { print $user + $system }")" 2 0.02
	near "$(latest all minor_faults_count)" "$faults" 2
	near "$(latest all voluntary_switches_count)" "$switches" 2 20
	near "$(latest all wchar_mib)" 30 0 0.1
	between 0 "$(latest make wchar_mib)" 0.1
	is_valid_tree out
}

test_procmon_knows_a_job_that_no_sample_saw() {
	procmon -i 100 -o out sh -c 'burden touch 200 burn 0.2 write 7 naps 100; true'
	between 200 "$(latest all peak_rss_mib)" 240
	between 0.2 "$(latest all cpu_s)" 5
	# 51,200 pages, or fewer if they are huge; a sanitizer adds an eighth and its own start.
	between 3000 "$(latest all minor_faults_count)" 70000
	between 100 "$(latest all voluntary_switches_count)" 400
	is "$(latest all wchar_mib) $(latest all rss_mib)" '7 nan'
}

test_procmon_follows_orphans() {
	procmon -i 0.02 -o out sh -c '
		(setsid burden name orphan write 3 until stop &)
		(burden write 4 &) | cat
		burden until stop' &
	eventually reaches orphan wchar_mib 3
	eventually reaches all wchar_mib 7
	: >stop
	wait $!
	is "$(latest all wchar_mib)" 7
	is_valid_tree out
}

test_procmon_sees_into_threads() {
	procmon -i 0.02 --pss -o out burden name threaded hold 64 thread beside naps 500 run 'burden name child until stop' &
	eventually reaches child rss_mib 0.1
	eventually reaches threaded voluntary_switches_count 500
	is "$(latest threaded threads_count)" 2
	between 64 "$(latest threaded rss_mib)" 90
	between 64 "$(latest threaded pss_mib)" "$(latest threaded rss_mib)"
	: >stop
	wait $!
	is_valid_tree out
}

test_procmon_sees_a_process_whose_first_thread_has_left() {
	procmon -i 0.02 -o out burden name headless thread alone naps 100 hold 64 until stop &
	eventually reaches headless rss_mib 64
	is "$(latest headless threads_count)" 1
	: >stop
	wait $!
}

test_procmon_keeps_what_nobody_waits_for() {
	procmon -i 0.02 -o out burden ignore children run 'exec burden name first write 5 until next' \
		make gone until stop &
	eventually reaches first wchar_mib 5
	: >next
	eventually test -e gone
	: >stop
	wait $!
	is "$(latest all wchar_mib)" 5
	is_valid_tree out
}

test_procmon_takes_any_name() {
	procmon -i 0.02 -o out burden name "$(printf '=) Z 1 (\t\n) x')" write 2 until stop &
	eventually reaches '\x3d) Z 1 (\t\n) x' wchar_mib 2
	: >stop
	wait $!
	is_valid_tree out
}

test_procmon_on_a_pid() {
	sh -c 'burden write 3; burden name late write 2 until stop & burden until next' &
	root=$!
	procmon -i 0.02 -p $root >out &
	eventually reaches late wchar_mib 2
	is "$(sed -n 2p out | cut -f 2,3 | xargs)" "$root nan"
	: >next
	wait $root
	rows=$(grep -c late out)
	eventually sh -c "[ \$(grep -c late out) -gt $((rows + 3)) ]"
	: >stop
	wait $!
	is "$(latest all wchar_mib)" 5
	is_valid_tree out
	refuses 'No such process' procmon -p 99999999
	exits 2 procmon -p 1 true
	exits 2 procmon
}

test_procmon_with_more_processes_than_descriptors() {
	mkfifo pipe
	prlimit --nofile=40 procmon -i 0.05 -o out sh -c 'exec 3<pipe; for _ in $(seq 150); do cat <&3 & done; wait' &
	exec 4>pipe
	eventually reaches all threads_count 151
	exec 4>&-
	wait $!
	is "$(cut -f 2 out | grep -c _)" 0
	is_valid_tree out
}

test_procmon_leaves_the_command_as_it_is() {
	echo in | exits 3 procmon -o series sh -c 'cat; echo oops >&2; exit 3'
	is "$(cat out err | xargs)" 'in oops'
	exits 0 procmon echo hello
	is "$(cat err)" hello
	is_valid_tree out
	exits 139 procmon sh -c 'kill -s SEGV $$'
	exits 127 procmon no-such-command
	show='env; ls /proc/self/fd; exec grep -E "^Sig(Blk|Ign)" /proc/self/status'
	env --ignore-signal=CHLD sh -c "$show" 7</dev/null >alone
	env --ignore-signal=CHLD procmon -o series sh -c "$show" 7</dev/null >watched
	diff alone watched
}

test_procmon_passes_signals_on_while_its_output_hangs() {
	mkfifo pipe
	exec 3<>pipe
	dd if=/dev/zero of=pipe oflag=nonblock bs=4096 count=1000 2>/dev/null || true
	ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 setsid procmon -o pipe stdbuf -oL count_signals >signals 3>&- &
	eventually grep -q ready signals
	kill -s USR1 $!
	eventually grep -q USR1 signals
	kill -s TERM -- -$!
	eventually grep -q TERM signals
	exec 4<pipe 3>&-
	: >stop
	tr -d '\0' <&4 >out
	wait $!
	is "$(xargs <signals)" 'ready USR1 TERM'
	is_valid_tree out
}

test_procmon_with_a_full_disk() {
	refuses 'No space left' procmon -o /dev/full sh -c 'sleep 0.1; echo done'
	is "$(cat out)" 'done'
	exits 5 procmon -o /dev/full sh -c 'exit 5'
	refuses 'No space left' procmon -o /dev/full -p $$
	refuses 'No such file' procmon -o no/where true
}
