# shellcheck shell=sh disable=SC2016
# Real programs are recorded, and our figures are held against measures that are not ours: their own
# clocks, GNU time, PSS and a cgroup. Memory may be off by 10% or 32 MiB, and CPU time by 2%.

# shellcheck source=tests/support/recordings.sh
. "$SUPPORT/recordings.sh"
# shellcheck source=tests/support/cgroups.sh
. "$SUPPORT/cgroups.sh"

job=$SUPPORT/programs/needs.py
unset PYTHONUNBUFFERED

needs_pss() {
	needs python3
	grep -qs Pss_Anon /proc/self/smaps_rollup || skip 'this kernel has no Pss_Anon'
}

# is_memory MIB TRUTH
is_memory() {
	near "$1" "$2" 0 "$(awk -v truth="$2" 'BEGIN { print (truth > 320 ? truth / 10 : 32) }')"
}

explain() {
	telemetry_report.sh -q runs/latest >summary
}

figure() {
	column "$1" runs/latest/tables/summary.tsv
}

# of_phase NAME COLUMN
of_phase() {
	awk -v name="$1" 'NR == 1 || $NF == name' runs/latest/tables/phases.tsv >phase.tsv
	column "$2" phase.tsv
}

# shows_memory TRUTH: in each place that has the peak of the latest run.
shows_memory() {
	explain
	is_memory "$(figure peak_mib)" "$1"
	runlist runs/latest >out
	near "$(column peak_mib) $(of_phase all peak_mib)" "$(figure peak_mib) $(figure peak_mib)" 0.1 0.1
	tdiff runs/latest runs/latest | awk 'NR == 1 || ($1 == "run" && $2 == "peak_mib")' >out
	is "$(column after)" "$(figure peak_mib)"
}

shows_cpu_seconds() {
	explain
	runlist runs/latest >out
	for cores in "$(figure used_cores_count)" "$(of_phase all cores_count)" "$(column cores_count)"; do
		near "$(awk -v cores="$cores" -v seconds="$(figure duration_s)" 'BEGIN { print cores * seconds }')" "$1" 2 "${2-0}"
	done
}

advised_memory() {
	sed -n 's/.*--mem=\([0-9]*[MG]\).*/\1/p' summary | grep . || fail "no advice: $(cat summary)"
}

# start_neighbour [PREFIX]...: takes memory and a core until end_neighbour.
start_neighbour() {
	"$@" python3 -c 'import os
held = bytearray(b"x") * (700 << 20)
open("neighbour", "w").close()
while os.path.exists("neighbour"): bytearray(b"y") * (40 << 20)' &
	neighbour=$!
	eventually test -e neighbour
}

end_neighbour() {
	rm neighbour
	ends_with 0 "$neighbour"
}

test_shared_pages_count_once_whatever_the_neighbours_do() {
	needs_pss
	record --out runs -- python3 "$job" workers
	shows_memory "$(cat pss)"
	tstat -y memory_mib -w pid=all runs/latest >out
	is_memory "$(column max)" "$(cat pss)"
	alone=$(figure peak_mib)
	start_neighbour
	record --out runs -- python3 "$job" workers
	end_neighbour
	shows_memory "$(cat pss)"
	is_memory "$(figure peak_mib)" "$alone"
}

test_a_brief_peak_is_that_of_gnu_time() {
	needs python3 /usr/bin/time
	record --out runs -- sh -c 'sleep 5.3; /usr/bin/time -o kib -f %M python3 -c "bytearray(b\"x\") * (400 << 20)"; sleep 1.2'
	shows_memory $(($(cat kib) / 1024))
	seq 3000000 >numbers
	record --out runs -- /usr/bin/time -o kib -f %M sort -o /dev/null -S 150M numbers
	shows_memory $(($(cat kib) / 1024))
}

# as_rank N ARGUMENT...: records one of two ranks. Those are not read between samples, so only the
# kernel knows their brief peaks.
as_rank() {
	rank=$1
	shift
	OMPI_COMM_WORLD_RANK=$rank OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_LOCAL_SIZE=2 OMPI_COMM_WORLD_LOCAL_RANK=$rank \
		PMIX_NAMESPACE=job record --out runs "$@"
}

most_with_doubt() {
	awk -v peak="$(figure peak_mib)" -v doubt="$(figure peak_doubt_mib)" 'BEGIN { print peak + doubt }'
}

# beside_a_large_rank PYTHON: that starts a child of 200 MiB, when samples have become rare.
beside_a_large_rank() {
	needs python3
	as_rank 0 -- python3 -c 'import os, subprocess, sys, time
held = bytearray(b"x") * (300 << 20)
time.sleep(5.2)
exec(sys.argv[1])
time.sleep(1.5)' "$1"
	explain
	between 460 "$(most_with_doubt)" 680
}

test_a_brief_child_of_a_large_rank_counts_or_is_in_doubt() {
	beside_a_large_rank 'os.system("burden touch 200")'
}

test_a_child_that_is_seen_only_as_a_zombie_counts_or_is_in_doubt() {
	beside_a_large_rank 'child = subprocess.Popen(["burden", "touch", "200"]); time.sleep(2)'
}

test_a_child_that_is_last_seen_in_mid_growth_counts_or_is_in_doubt() {
	beside_a_large_rank 'os.system("burden" + " hold 10 naps 1000" * 10 + " hold 100")'
}

test_brief_peaks_of_a_pool_count_or_are_in_doubt() {
	needs python3
	as_rank 0 -- python3 "$job" spikes
	explain
	is_memory "$(most_with_doubt)" 405
}

test_a_brief_peak_beside_memory_that_is_then_freed_counts_or_is_in_doubt() {
	needs python3
	as_rank 0 -- python3 "$job" staggered
	explain
	is_memory "$(most_with_doubt)" 205
}

test_a_brief_peak_of_a_worker_counts() {
	needs python3
	as_rank 0 -- python3 "$job" spike
	explain
	is_memory "$(column peak_mib runs/latest/tables/ranks.tsv)" 405
}

# The huge pages of neighbours can leave its phase in doubt.
test_a_peak_that_no_sample_saw_is_in_no_wrong_phase() {
	as_rank 0 --phase '^== (\w+)' -- sh -c 'echo == quiet; sleep 6.3; echo == brief; sleep 1; burden touch 200; sleep 2; echo == last; sleep 1'
	explain
	is_memory "$(figure peak_mib)" 200
	for case in brief:200 quiet:1 last:1; do
		mib=$(of_phase "${case%:*}" peak_mib)
		[ "$mib" = nan ] || is_memory "$mib" "${case#*:}"
	done
}

test_brief_peaks_of_ranks_add_up_where_they_may_have_met() {
	for rank in 0 1; do
		as_rank $rank -i 60 -- sh -c ': >started$0; until [ -e started0 ] && [ -e started1 ]; do sleep 0.1; done
			sleep 6.3; burden touch 200; sleep 1' $rank &
		set -- "$@" $!
	done
	ends_with 0 "$@"
	explain
	tr -s '\n' ' ' <summary >line
	is_memory "$(sed -n 's/.*or up to \([0-9]*\) MiB.*/\1/p' line | grep . || figure peak_mib)" 400
}

needs_dev_shm() {
	[ "$(df -m --output=avail /dev/shm | tail -n 1)" -gt 2000 ] || skip '/dev/shm is small'
	needs python3
}

# The recorder has a neighbour in this cgroup, but sees nothing of the other tests.
share_dev_shm() {
	needs_dev_shm
	make_cgroup 2G
	shm=$(mktemp -d -p /dev/shm)
	trap 'rm -r "$shm"; remove_cgroup' EXIT
}

test_files_in_dev_shm_count_while_a_neighbour_removes_its_own() {
	share_dev_shm
	in_cgroup sh -c 'head -c 400M /dev/zero >"$0/theirs"; : >ready; until [ -e half ]; do sleep 0.1; done
		rm "$0/theirs"; until [ -e over ]; do sleep 0.1; done' "$shm" &
	eventually test -e ready
	in_cgroup start_telemetry_run.sh --no-plots --out runs -- python3 "$job" files "$shm"
	: >over
	ends_with 0 $!
	shows_memory 505
}

test_a_neighbours_files_in_dev_shm_are_not_the_writes_to_a_pipe() {
	share_dev_shm
	in_cgroup sh -c 'until [ -e started ]; do sleep 0.1; done; sleep 2; head -c 500M /dev/zero >"$0/theirs"; sleep 1; : >over' "$shm" &
	in_cgroup start_telemetry_run.sh --no-plots --out runs -- sh -c 'cat /dev/zero | cat >/dev/null & : >started
		until [ -e over ]; do sleep 0.1; done; kill $!'
	ends_with 0 $!
	shows_memory 2
}

test_mapped_files_are_no_memory() {
	needs python3
	case $(stat -f -c %T .) in tmpfs | ramfs) skip 'the files of the tests are in memory' ;; esac
	head -c 300M /dev/zero >data
	record --out runs -- python3 -c 'import mmap, time
file = open("data")
with mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as pages:
    pages[::4096]
    time.sleep(1)
time.sleep(0.5)'
	shows_memory 5
}

# holds_to_the_cgroup COMMAND...: its peak there alone is the truth, and the advice is enough for it.
holds_to_the_cgroup() {
	"$@"
	make_cgroup 2G
	in_cgroup "$@"
	truth=$(cgroup_peak_mib)
	in_cgroup start_telemetry_run.sh --no-plots --out runs -- "$@"
	shows_memory "$truth"
	is "$(figure limit_mib)" 2048
	# Other tests may take the cores, and with them the advice, which is not what is tested here.
	rm runs/latest/sys_util_* runs/latest/cpu_fine_*
	explain
	advice=$(advised_memory)
	start_neighbour in_cgroup
	in_cgroup start_telemetry_run.sh --no-plots --out runs -- "$@"
	end_neighbour
	shows_memory "$truth"
	limit_cgroup "$advice"
	in_cgroup "$@"
}

test_workers_need_what_their_cgroup_says() {
	needs_pss
	holds_to_the_cgroup python3 "$job" workers
}

test_files_in_dev_shm_need_what_their_cgroup_says() {
	needs_dev_shm
	holds_to_the_cgroup sh -c 'file=$(mktemp -p /dev/shm); head -c 300M /dev/zero >"$file"; sleep 5; rm "$file"'
}

test_a_brief_child_of_a_large_parent_needs_what_their_cgroup_says() {
	needs python3
	holds_to_the_cgroup python3 -c 'import subprocess, sys, time
held = bytearray(b"x") * (300 << 20)
time.sleep(5.2)
subprocess.run([sys.executable, "-c", "import time; held = bytearray(b\"x\") * (200 << 20); time.sleep(0.4)"], check=True)'
}

test_pages_that_are_copied_in_a_burst_count() {
	needs_pss
	make_cgroup 2G
	in_cgroup sh -c ': >ready; until [ -e over ]; do sleep 0.1; done' &
	eventually test -e ready
	in_cgroup start_telemetry_run.sh --no-plots --out runs -- python3 "$job" copying
	: >over
	ends_with 0 $!
	shows_memory "$(cgroup_peak_mib)"
}

test_pages_that_become_unshared_are_a_leak() {
	needs_pss
	record --out runs -- python3 "$job" unsharing
	shows_memory "$(cat pss)"
	has runs/latest/tables/findings.tsv memory-growth
}

test_ulimit_is_a_limit() {
	needs python3
	exits 1 record --out runs -- sh -c 'ulimit -v 409600; exec python3 -c "import time
held = []
while True: held.append(bytearray(b\"x\") * (20 << 20)); time.sleep(0.1)"'
	explain
	is "$(figure limit_mib)" 400
	has runs/latest/tables/findings.tsv 'under a ulimit of 400 MiB'
}

own_cpu_seconds() {
	awk '{ sum += $1 } END { print sum }' cpu
}

# A process cannot time its own exit, and ten that only fork time nothing. That adds up to 0.16 s.
test_brief_and_orphaned_children_count() {
	needs python3
	record --out runs -- "$(python3 -c 'import sys; print(sys.executable)')" "$job" children
	shows_cpu_seconds "$(own_cpu_seconds | awk '{ print $1 + 0.08 }')" 0.08
}

# Seconds that a hypervisor has taken from this machine. A counter of perf has them too.
stolen_seconds() {
	awk -v tick="$(getconf CLK_TCK)" '$1 == "cpu" { print $9 / tick }' /proc/stat
}

test_children_that_nobody_waits_for_count() {
	needs python3 perf
	perf stat -e task-clock true 2>/dev/null || skip 'perf events are not allowed here'
	before=$(stolen_seconds)
	record --out runs -- "$(python3 -c 'import sys; print(sys.executable)')" "$job" children unwaited
	shows_cpu_seconds "$(own_cpu_seconds)" "$(stolen_seconds | awk -v before="$before" '{ print 0.12 + $1 - before }')"
}

test_cpu_time_is_that_of_gnu_time() {
	needs /usr/bin/time gzip
	record --out runs -- /usr/bin/time -o times -f '%U %S' sh -c 'seq 4000000 | gzip | gzip -d | cksum'
	shows_cpu_seconds "$(awk '{ print $1 + $2 }' times)" 0.03
}

test_a_phase_is_charged_only_what_happened_in_it() {
	needs python3
	record --out runs --phase '^== (\w+)' --until '^done' -- python3 "$job" phases
	explain
	has_lines phases 5
	while read -r name seconds cores; do
		near "$(of_phase "$name" total_s)" "$seconds" 0 0.1
		near "$(of_phase "$name" cores_count)" "$cores" 2 0.04
	done <phases
	is_memory "$(of_phase idle peak_mib)" 5
	is_memory "$(of_phase big peak_mib)" 205
	is_memory "$(of_phase small peak_mib)" 5
}

test_a_figure_covers_only_the_time_that_was_sampled() {
	# The job ends the sampler, which is a child of its own parent.
	record --out runs -- sh -c 'burden burn 1
		for pid in $(cat /proc/$PPID/task/$PPID/children); do
			[ "$(cat /proc/$pid/comm)" != tree-sampler ] || kill -KILL "$pid"
		done
		date +%s.%N >killed
		sleep 6' 2>err
	has err 'the series of processes ends here'
	explain
	sampled=$(awk -v start="$(field start)" '{ print $1 - start }' killed)
	near "$(figure used_cores_count)" "$(awk -v seconds="$sampled" 'BEGIN { print 1 / seconds }')" 25
	between 1 "$(figure covered_pct)" 70
	runlist runs/latest >out
	near "$(column cores_count) $(column covered_pct)" "$(figure used_cores_count) $(figure covered_pct)" 1 1
	tr -s '\n' ' ' <summary >line
	has line 'sampled for only'
	has line 'No advice a part of the run has no samples'
}

test_work_that_a_client_asks_for_gets_no_advice() {
	cp "$(command -v dash || command -v bash)" docker
	record --out runs -- sh -c './docker -c "sleep 5.1; :"; :'
	explain
	tr -s '\n' ' ' <summary >line
	has line 'No advice docker has had work done outside'
	lacks line --mem
}

test_disks_are_told_from_pipes_and_devices() {
	record --out runs -- sh -c 'head -c 200M /dev/zero | cat >/dev/null'
	explain
	near "$(figure written_mib) $(figure wchar_mib)" '0 400' 0 1
}
