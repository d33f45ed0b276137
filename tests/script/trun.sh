# shellcheck shell=sh disable=SC2016
# What trun records of the job itself: its tree, its stamped output, and its machine.

# shellcheck source=tests/support/processes.sh
. "$SUPPORT/processes.sh"
# shellcheck source=tests/support/recordings.sh
. "$SUPPORT/recordings.sh"

test_trun_tree_has_the_job_and_no_helpers() {
	trun -o runs --tree procs -c 'busy=sh -c "(burden name stray write 50 until stop &); seq 2; exec sleep 60"' \
		--once 'brief=burden until started write 20' --beside 'near=sh -c "burden until started write 30; seq 2"' -- \
		sh -c ': >started; (burden name orphan write 3 until stop &); burden until stop write 4; exit 3' &
	eventually sh -c 'grep -q orphan runs/2*/procs_* && [ $(grep -c burden runs/2*/procs_*) -gt 1 ]'
	: >stop
	ends_with 3 $!
	cp "$(log procs)" out
	is "$(awk 'NR > 1 && $NF != "sh" { print $NF }' out | sort -u | xargs)" 'all burden orphan'
	is "$(latest all wchar_mib)" 7
	between "$(sed -n 's/^usr //p' "$(log DURATION)")" "$(latest all cpu_s | awk '{ print $1 + 0.01 }')" 9
	is_valid_tree out
}

test_trun_stamps_each_line_when_it_starts() {
	exits 0 trun -o runs --stamped lines -- sh -c '
		date +%s.%N >before; printf "one\n\ntw"
		until grep -qs tw runs/2*/SIMLOG*; do sleep 0.02; done
		date +%s.%N >between; printf "o\r\nthree\0"'
	printf 'one\n\ntwo\r\nthree\0' | cmp - "$(log SIMLOG)"
	sed -E 's/^[0-9]{10}\.[0-9]{6} //' "$(log lines)" | cmp - out
	between "$(cat before)" "$(sed -n '3s/ .*//p' "$(log lines)")" "$(cat between)"
	between "$(cat between)" "$(sed -n '4s/ .*//p' "$(log lines)")" "$(date +%s.%N)"
}

test_trun_stamps_a_million_lines() {
	trun -o runs --stamped lines -- sh -c 'seq 1000000 | cat' >out
	cut -d ' ' -f 2- "$(log lines)" | cmp - out
	cut -d ' ' -f 1 "$(log lines)" | sort -c
}

test_trun_once() {
	exits 0 trun -o runs --once 'fact=sh -c "echo 42; echo noise >&2"' --once 'absent=no-such-command' \
		--once 'stuck=sh -c "echo $$ >stuck; exec sleep 1000"' -- true
	is "$(cat "$(log fact)") $(find runs -name 'absent*' -o -name 'stuck*')" '42 '
	is "$(complaints)" 'trun: no stuck log: its command has not ended'
	[ -s stuck ]
	eventually sh -c '! grep -qs "sleep) S" "/proc/$(cat stuck)/stat"'
}

test_trun_beside_attaches_before_the_job_runs() {
	exits 0 trun -o runs --beside 'near=sh -c "burden burn 0.1; echo $TRUN_JOB; cat /proc/$TRUN_JOB/comm"' -- \
		sh -c 'echo $$ ${TRUN_JOB-trun}'
	is "$(xargs <"$(log near)")" "$(cat out)"
	prints_nothing complaints
}

test_trun_beside_that_never_settles() {
	exits 0 trun -o runs --beside 'near=burden burn 1000' -- echo ran
	is "$(cat out)" ran
	has err 'no near log'
}

test_trun_beside_with_perf() {
	perf stat -e page-faults true >/dev/null 2>&1 || skip 'no perf here'
	trun -o runs --beside 'perf=perf stat -I 100 -x , -e page-faults --log-fd 1 -p $TRUN_JOB' -- \
		sh -c 'burden touch 100 & wait; sleep 0.3'
	between $((100 * 1048576 / $(getconf PAGESIZE))) "$(awk -F , '{ sum += $2 } END { print sum }' "$(log perf)")" 40000
}

test_trun_describes_the_machine() {
	allowed=$(awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
	env -u CUDA_VISIBLE_DEVICES trun -o runs true
	is "$(field cpus) $(field kernel) $(fact visible_gpus runs/latest)" "$allowed $(uname -r) absent"
	near "$(field memory_mib)" "$(free -m | awk '/^Mem/ { print $2 }')" 0 1
	[ "$(uname -m)" != x86_64 ] || is "$(field cpu_model)" "$(lscpu | sed -n 's/^Model name: *//p')"
	for case in 2,3:2,3 :none; do
		rm -r runs
		CUDA_VISIBLE_DEVICES=${case%:*} taskset -c "${allowed##*[,-]}" trun -o runs true
		is "$(field cpus) $(field visible_gpus)" "${allowed##*[,-]} ${case#*:}"
	done
}

test_trun_gives_the_library_a_folder() {
	exits 0 env -u PROCMON_DIR trun -o runs printenv PROCMON_DIR
	is "$(cat out)" "$(realpath runs/2*)/procmon"
	PROCMON_DIR=mine exits 0 trun -o runs printenv PROCMON_DIR
	is "$(cat out)" mine
	exits 2 trun --tree ../up true
}
