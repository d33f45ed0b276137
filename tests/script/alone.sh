# shellcheck shell=sh disable=SC2016,SC2119
# Real programs whose time is divided in a way that they measure themselves. Other load would change
# that, so these tests run only by themselves: AT_ONCE=1 make test TESTS=script/alone

# shellcheck source=tests/support/activity.sh
. "$SUPPORT/activity.sh"

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_mpi_yield_when_idle=0

needs_quiet() {
	[ "${AT_ONCE-}" = 1 ] || skip 'only with AT_ONCE=1'
	[ "$(nproc)" -ge 2 ] || skip 'one core'
	needs "$@"
}

# build_for openmpi|mpich
build_for() {
	needs_quiet "mpicc.$1" "mpirun.$1"
	needs_events
	"mpicc.$1" -O1 -o uneven "$SUPPORT/programs/mpi/uneven.c"
}

# Time in which the hypervisor had taken the core is in MPI by the program's clock.
agrees_with_wtime() {
	explain
	for rank in 0 1; do
		lost=$(cell breakdown $rank core_wait_pct)
		near "$(awk -v mpi="$(cell breakdown $rank mpi_pct)" -v lost="$lost" 'BEGIN { print mpi * 100 / (100 - lost) }')" "$(cat mpi.$rank)" 0 5
	done
	has_finding imbalance 'waiting for rank 0'
}

test_the_share_in_open_mpi_is_that_of_wtime() {
	build_for openmpi
	mpirun.openmpi -np 2 start_telemetry_run.sh --out runs -- ./uneven 20
	agrees_with_wtime
	near "$(column mpi_pct tables/ranks.tsv)" "$(cell breakdown 0 mpi_pct) $(cell breakdown 1 mpi_pct)" 0 0.1
}

test_the_share_in_mpich_is_that_of_wtime() {
	build_for mpich
	mpirun.mpich -np 2 start_telemetry_run.sh --out runs -- ./uneven 20
	agrees_with_wtime
}

test_polling_in_the_kernel_counts_for_mpi() {
	build_for openmpi
	record --out runs -- mpirun.openmpi --mca btl tcp,self --mca btl_tcp_if_include lo -np 2 ./uneven 20
	agrees_with_wtime
}

test_mpi_that_cannot_be_sampled_is_unknown() {
	build_for openmpi
	mpirun.openmpi -np 2 bash -c 'ulimit -l 0; exec "$@"' - start_telemetry_run.sh --out runs -- ./uneven 3
	explain
	is "$(column mpi_pct tables/ranks.tsv) $(cell breakdown all mpi_pct)" 'nan nan nan'
	has summary "cannot be told from computing, as too little locked memory"
}

test_ranks_in_a_deadlock_are_blocked() {
	build_for openmpi
	exits 124 record --out runs -- timeout 10 mpirun.openmpi -np 2 ./uneven 1 deadlock
	explain
	has_finding blocked 'Both ranks spun in MPI'
}

# Its "Comm" has the packing of atoms too, which is a few points.
test_lammps_agrees_with_its_own_table() {
	needs_quiet lmp mpirun.openmpi
	needs_events
	mpirun.openmpi -np 2 start_telemetry_run.sh --out runs -- lmp -in "$SUPPORT/programs/mpi/slab.lmp" -var length 2 >lammps
	explain
	near "$(cell breakdown all mpi_pct)" "$(awk '$1 == "Comm" || $1 == "Other" { sum += $NF } END { print sum }' lammps)" 0 5
	has_finding imbalance 'waiting for rank 0'
	mpirun.openmpi -np 2 start_telemetry_run.sh --out runs -- lmp -in "$SUPPORT/programs/mpi/slab.lmp" >lammps
	explain
	nobody_waited
}

test_each_phase_is_in_the_state_of_its_name() {
	needs_quiet python3
	record --out runs --interval 0.2 --phase 'entering (\w+)' -- python3 "$splits" each_state >out
	explain
	for state in computing sleeping pipe_wait kernel network_wait lock_wait child_wait; do
		between 75 "$(cell breakdown $state "${state}_pct")" 100
	done
	near "$(cell breakdown all sleeping_pct)" 14.3 0 4
}

test_short_naps_add_up() {
	needs_quiet python3
	record --out runs -- python3 "$splits" naps >asleep
	explain
	near "$(cell breakdown all sleeping_pct)" "$(cat asleep)" 0 5
}

test_a_script_that_polls_is_asleep() {
	needs_quiet
	record --out runs -- sh -c 'for i in $(seq 14); do ls >/dev/null; sleep 0.5; done'
	explain
	between 75 "$(cell breakdown all sleeping_pct)" 100
}

test_a_slow_loader_keeps_the_main_process_waiting() {
	needs_quiet python3
	record --out runs -- python3 "$splits" starved >waited
	explain
	has_finding slow-workers 'waiting for its 1 worker'
	near "$(sed 's/.* spent \([0-9]*\)%.*/\1/' finding-slow-workers) $(cell breakdown all pipe_wait_pct)" "$(cat waited) $(cat waited)" 0 7
	record --out runs -- python3 "$splits" pool
	explain
	nobody_waited
}

test_the_slowest_stage_of_a_pipeline_is_named() {
	needs_quiet gzip
	exits 124 record --out runs -- timeout 10 sh -c 'seq 999999999 | gzip -9 | gzip -d | wc -c'
	explain
	has_finding slow-stage 'gzip was the slowest stage of its pipeline'
	has_finding slow-stage 'seq waited'
	record --out runs -- sh -c 'burden burn 7 | tee log'
	explain
	nobody_waited
}

test_more_threads_than_cores_spin_and_wait() {
	needs_quiet taskset
	needs_events
	cat >team.c <<-'END'
		#include <omp.h>
		int main(void) {
			for (double end = omp_get_wtime() + 7; omp_get_wtime() < end;)
				_Pragma("omp parallel") for (volatile int i = omp_get_thread_num() ? 4000000 : 16000000; i > 0; i--) continue;
		}
	END
	cc -fopenmp -o team team.c
	OMP_NUM_THREADS=2 OMP_WAIT_POLICY=active record --out runs -- ./team
	explain
	near "$(cell breakdown all openmp_pct)" 37.5 0 10
	OMP_NUM_THREADS=6 record --out runs -- taskset -c 0 ./team
	explain
	has_finding oversubscribed 'threads were ready to run on 1 core'
}

test_a_cpu_quota_that_runs_out_is_named() {
	needs_quiet
	group=/sys/fs/cgroup/cpu/telemetry-test-$$
	mkdir "$group" 2>/dev/null || skip 'no cgroup of version 1 can be made here'
	trap 'poll 100 0.1 rmdir "$group"' EXIT
	echo 40000 >"$group/cpu.cfs_quota_us"
	record --out runs -- sh -c 'echo $$ >"$0/cgroup.procs" && exec burden burn 3.5' "$group"
	explain
	has_finding cpu-throttled 'quota of 0.40 cores'
	near "$(cell breakdown all core_wait_pct)" 60 0 10
}

# How long the writer waits depends on the disk and on the neighbours, so its schedstat must tell.
test_a_wait_for_the_disk_shows_on_a_busy_node() {
	needs_quiet
	for _ in $(seq "$(nproc)"); do
		timeout 11 nice -n 19 burden burn 99 &
	done
	record --out runs -- sh -c 'dd if=/dev/zero of=file bs=16k oflag=dsync & sleep 10; cat /proc/$!/schedstat >times; kill $!'
	wait
	waited=$(awk '{ printf "%d", 100 - ($1 + $2) / 1e8 }' times)
	explain
	cat summary
	near "$(cell breakdown all disk_wait_pct)" "$waited" 0 10
	[ "$waited" -ge 40 ] || skip "this disk made the job wait for only $waited% of its time"
	has_finding io-wait 'The job waited for a disk'
}

test_a_build_is_attributed_and_healthy() {
	needs_quiet make /usr/bin/time xz
	needs_events
	set -- "${TESTS%/*}"/lib/base/*.c "${TESTS%/*}"/lib/series/*.c "${TESTS%/*}"/lib/analysis/*.c
	for source; do
		printf 'all: %s\n%s: ; cc -std=gnu23 -D_GNU_SOURCE -DVERSION=__DATE__ -O2 -I"%s/lib" -c -o /dev/null "%s"\n' \
			"$(echo "$source" | cksum | tr -d ' ')" "$(echo "$source" | cksum | tr -d ' ')" "${TESTS%/*}" "$source"
	done >Makefile
	record --out runs -- /usr/bin/time -o cpu -f '%U %S' make -s -j2
	explain
	is "$(cell programs cc1 count)" $#
	between 90 "$(awk -F '\t' -v all="$(awk '{ print $1 + $2 }' cpu)" 'NR > 1 && $1 != "nan" { sum += $2 } END { print 100 * sum / all }' tables/programs.tsv)" 105
	nobody_waited
	seq 3000000 >numbers
	record --out runs -- xz -T2 -3 numbers
	explain
	nobody_waited
}

test_brief_processes_wait_for_a_core_and_not_for_a_pipe() {
	needs_quiet taskset /usr/bin/time
	timeout 60 taskset -c 0 burden burn 60 &
	record --out runs -- /usr/bin/time -o cpu -f '%e %U %S' taskset -c 0 \
		sh -c 'for i in $(seq 150); do x=$(burden burn 0.02); done'
	kill $!
	explain
	near "$(cell breakdown all core_wait_pct)" "$(awk '{ print 100 - 100 * ($2 + $3) / $1 }' cpu)" 0 15
	between 0 "$(cell breakdown all pipe_wait_pct)" 5
}

test_a_profile_names_python_functions_by_phase() {
	needs_quiet python3 py-spy
	record --out runs --profile --phase 'entering (\w+)' -- python3 "$splits" two_functions >out
	explain
	is "$(awk -F '\t' '$1 == "phase" && $3 == "python" && $5 > 80 { print $2, $6 }' tables/routines.tsv | paste -s -d ' ')" \
		'grind grind (splits.py) polish polish (splits.py)'
	has report.html 'Python functions by phase and rank'
}

test_a_profile_has_each_rank() {
	build_for openmpi
	mpirun.openmpi -np 2 start_telemetry_run.sh --out runs --profile -- ./uneven 6
	explain
	near "$(awk -F '\t' '$1 == "rank" && $6 == "main" { print 100 - $5 }' tables/routines.tsv | paste -s -d ' ')" "$(cat mpi.0 mpi.1)" 0 12
}
