# shellcheck shell=sh disable=SC2016
# The recorder as a rank of a job. The launchers' variables are set by hand here.

# shellcheck source=tests/support/recordings.sh
. "$SUPPORT/recordings.sh"

PATH=$SUPPORT/stand-in:$PATH
export STAND_IN_PROCESSES="$PWD/processes" TELEMETRY_DIR="$PWD/runs"
host=$(uname -n)

# task RANK COMMAND...: as one of three tasks of step 0 of Slurm's job 7.
task() {
	number=$1
	shift
	env SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=3 SLURM_PROCID="$number" SLURM_LOCALID="$number" "$@"
}

test_ranks_share_a_folder_and_hand_the_collectors_on() {
	job=runs/slurm-7.0
	node=$job/$host
	memory=$node/sys_mem_$host.dat
	wait_for='echo "rank $SLURM_PROCID"; until [ -e "stop$SLURM_PROCID" ]; do sleep 0.05; done; exit $0'
	task 0 start_telemetry_run.sh --name big -- sh -c "$wait_for" 3 >out0 2>err0 &
	first=$!
	eventually test -s out0
	task 1 start_telemetry_run.sh -- sh -c 'echo "$$, 300, sim" >processes; '"$wait_for" 0 >out1 2>err1 &
	second=$!
	task 2 start_telemetry_run.sh -- sh -c "$wait_for" 0 >out2 2>err2 &
	eventually grep -q ', job, sim, 300' "$node/gpu_apps_$host.dat"
	eventually test -s out2
	is "$(grep -c ^Linux "$node/sys_util_$host.dat")" 1
	: >stop0
	ends_with 3 $first
	is "$(state $job)" running
	eventually has_lines "$memory" $(($(wc -l <"$memory") + 3))
	: >stop1
	: >stop2
	ends_with 0 $second $!
	is_empty err1 err2
	has err0 "telemetry_report.sh $PWD/$job"
	prints_nothing find runs -name 'PLOT*' -o -name 'report*'
	is "$(fact slurm_job $job) $(fact slurm_step $job) $(fact label $job) $(readlink runs/latest)" '7 0 big slurm-7.0'
	is "$(fact host "$node") $(fact start "$node" $job)" "$host absent absent"
	is "$(fact status "$node/rank.0") $(fact rank "$node/rank.2") $(cat "$node"/rank.2/SIMLOG*)" '3 2 rank 2'
	is "$(grep -c ^Architecture "$node/machine_$host.dat")" 1
	all_read_cleanly "$node"
	exits 0 telemetry_report.sh $job
}

# folder_for VARIABLE=VALUE...: the name of the folder that a rank with these gets.
folder_for() {
	env "$@" trun -o runs true 2>/dev/null || fail "trun fails with $*"
	readlink runs/latest
}

test_ranks_of_each_launch_get_a_folder_of_their_own() {
	step='SLURM_JOB_ID=7 SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1'
	mpi='OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK'
	# shellcheck disable=SC2086
	{
		is "$(folder_for $step SLURM_STEP_ID=0) $(folder_for $step SLURM_STEP_ID=1)" 'slurm-7.0 slurm-7.1'
		is "$(folder_for $step SLURM_STEP_ID=0 SLURM_RESTART_COUNT=1)" slurm-7.0-restart1
		is "$(folder_for $step SLURM_STEP_ID=0 PMI_RANK=1 PMI_SIZE=2)" slurm-7.0_2
		rm -r runs
		# mpirun's own node is in no step, and the others are in that of its daemons.
		name=$(folder_for SLURM_JOB_ID=7 SLURM_PROCID=0 $mpi=0 PMIX_NAMESPACE=a)
		is "$(folder_for $step SLURM_STEP_ID=0 $mpi=5 PMIX_NAMESPACE=a)" "$name"
		is "$(cd "runs/$name/$host" && echo rank.*)" 'rank.0 rank.5'
		[ "$(folder_for SLURM_JOB_ID=7 $mpi=1 PMIX_NAMESPACE=b)" != "$name" ]
	}
	is "$(folder_for PMIX_RANK=0 PMIX_NAMESPACE=c)" "$(folder_for PMIX_RANK=1 PMIX_NAMESPACE=c)"
	rm -r runs
	for rank in 0:1000 1:1000 2:2000; do
		PMI_RANK=${rank%:*} PMI_SIZE=3 sh -c 'trun -o runs true; :' proxy --control-port "login:${rank#*:}"
	done
	is "$(for job in runs/mpi-*; do (cd "$job/$host" && echo rank.*); done | sort | xargs -d '\n' printf '[%s]')" \
		'[rank.0 rank.1][rank.2]'
}

test_ranks_of_two_flux_jobs_get_two_folders() {
	# Flux itself often runs as a step of Slurm.
	for outer in A=1 'SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0'; do
		for task in f2AbC:0 f3DeF:1 f3DeF:0 f2AbC:1; do
			# shellcheck disable=SC2086
			env $outer FLUX_JOB_ID="${task%:*}" PMI_RANK="${task#*:}" FLUX_TASK_LOCAL_ID="${task#*:}" PMI_SIZE=2 \
				trun -o runs echo "${task%:*}"
		done >out
		is "$(for job in runs/*mpi-*; do cat "$job/$host"/rank.[01]/SIMLOG_* | xargs; done | sort | xargs -d '\n' printf '[%s]')" \
			'[f2AbC f2AbC][f3DeF f3DeF]'
		rm -r runs
	done
}

test_ranks_are_not_seen_where_there_is_one() {
	batch='SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=4 SLURM_ARRAY_JOB_ID=5 SLURM_ARRAY_TASK_ID=2 SLURM_RESTART_COUNT=1'
	for more in A=1 'SLURM_STEP_ID=4294967290 SLURM_STEP_NUM_TASKS=4' 'OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1' \
		'SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=1' 'SLURM_STEP_ID=0 SLURM_PTY_PORT=1 PMIX_RANK=0' \
		'SLURM_STEP_ID=0 SLURM_PTY_PORT=1 PMI_RANK=0 PMI_SIZE=4' 'SLURM_STEP_ID=3 SLURM_STEP_NUM_TASKS=1 PMIX_RANK=0'; do
		# shellcheck disable=SC2086
		run=runs/$(folder_for $batch $more)
		is "$(for field in status slurm_job slurm_array_job slurm_array_task slurm_restarts; do fact $field "$run"; done | xargs)" '0 7 5 2 1'
	done
	is "$(fact slurm_step "$run")" 3
}

test_ranks_keep_their_core_and_the_collectors_do_not() {
	allowed=$(awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
	[ "$allowed" = "$(cat /sys/devices/system/cpu/online)" ] || skip 'the tests are bound to some CPUs'
	show='grep Cpus_allowed_list /proc/self/status'
	# shellcheck disable=SC2086
	task 1 taskset -c 0 trun -o runs --once "where=$show" -- $show >out
	node=runs/slurm-7.0/$host
	is "$(cut -f 2 out) $(fact cpus "$node/rank.1")" '0 0'
	is "$(cut -f 2 "$node"/where_*) $(fact online_cpus "$node")" "$allowed $allowed"
}

test_ranks_outlive_a_leader_that_is_killed() {
	task 0 trun -o runs -c 'who=sh -c "echo a; printf \"b\nhalf\"; exec sleep 60"' -- \
		sh -c 'echo $PPID >leader; until [ -e stop ]; do sleep 0.05; done' 2>/dev/null &
	eventually test -s leader
	task 1 trun -o runs -c 'who=sh -c "echo c; while echo d; do sleep 0.1; done"' -- \
		sh -c ': >started; until [ -e stop ]; do sleep 0.05; done' &
	eventually test -e started
	lacks runs/slurm-7.0/*/who_* c
	kill -s KILL "$(cat leader)"
	eventually grep -q d runs/slurm-7.0/*/who_*
	: >stop
	wait $!
	is "$(uniq runs/slurm-7.0/*/who_* | xargs)" 'a b half c d'
}

test_ranks_that_end_one_by_one_leave_sound_and_packed_logs() {
	echo "$$, 1, sim" >processes
	for rank in 0 1 2 3 4 5 6 7; do
		task $rank start_telemetry_run.sh --compress -- sh -c '
			: >started$0; until [ "$(ls started* | wc -l)" -eq 8 ]; do sleep 0.1; done; sleep 1; sleep $(($0 * 4))e-1' $rank 2>>said &
		set -- "$@" $!
	done
	ends_with 0 "$@"
	is "$(wc -l <said)" 1
	node=runs/slurm-7.0/$host
	is "$(cd "$node" && echo ./*.dat)" "./RUNINFO_$host.dat"
	all_read_cleanly "$node"
	before=$(meminfo2used "$node"/sys_mem_* | wc -l)
	task 8 start_telemetry_run.sh --compress -- sleep 1
	between $((before + 2)) "$(meminfo2used "$node/sys_mem_$host.dat.gz" | wc -l)" 1000
	all_read_cleanly "$node"
}

test_ranks_share_the_size_and_the_pace_of_their_node() {
	set -- trun -o runs --max-size 10k --tree tree -c 'pace=sh -c "seq 1500; echo every $TRUN_INTERVAL; exec sleep 60"'
	task 0 "$@" -- sh -c ': >started; until [ -e stop0 ]; do sleep 0.05; done' 2>err &
	eventually test -e started
	task 1 "$@" -- sh -c 'until [ -e stop ]; do sleep 0.05; done' 2>>err &
	node=runs/slurm-7.0/$host
	eventually grep -q 'every 2' "$node/pace_$host.dat"
	: >stop0
	eventually sh -c 'awk "\$2 == \"all\" { found += last && \$1 - last > 1.9; last = \$1 } END { exit !found }" "$0"' "$node/rank.1/tree_rank.1.dat"
	: >stop
	wait
	is "$(grep every "$node/pace_$host.dat" | uniq | head -n 2 | xargs) $(grep -c 'every 1' "$node/pace_$host.dat")" 'every 1 every 2 1'
}

test_ranks_that_fail_wait_for_no_last_sample() {
	# Only a recorder that waits for a sample asks for one.
	set -- trun -o runs -i 60 -c 'asked=sh -c "trap \"echo asked\" ALRM; seq 2; while :; do sleep 0.05; done"'
	once_the_collector_runs='until grep -qsx 2 runs/slurm-7.0/*/asked_*; do sleep 0.05; done; exit $0'
	exits 3 task 0 "$@" -- sh -c "$once_the_collector_runs" 3
	lacks runs/slurm-7.0/*/asked_* asked
	rm -r runs
	task 1 "$@" -- sh -c "$once_the_collector_runs" 0
	has runs/slurm-7.0/*/asked_* asked
}

test_ranks_share_a_file_with_each_other_but_not_with_another_job() {
	job='echo began; touch began$0; until [ -e $1 ]; do sleep 0.02; done; echo "loss 1"'
	for others in absent recorder; do
		rm -rf runs began* stop
		{
			for rank in 0 1; do
				task $rank start_telemetry_run.sh -- sh -c "$job" $rank stop &
				eventually test -e began$rank
			done
			[ $others = absent ] || trun -o other echo 'loss 2'
			touch stop
			wait
		} >joint 2>&1
		is "$(fact stdout_shared runs/slurm-7.0/"$host"/rank.*)" "$others $others"
		exits 0 telemetry_report.sh --metric 'loss (?<loss>\d+)' runs/slurm-7.0
		if [ $others = absent ]; then has out loss; else has out 'No steps, phases or metrics'; fi
	done
}
