# shellcheck shell=sh disable=SC2016,SC2154
# Jobs under the real Open MPI and Slurm: tests/cluster/with-slurm make test TESTS=script/cluster

# shellcheck source=/dev/null
. "$SUPPORT/cluster.sh"

job=runs/latest
three_by_two='node1/rank.0 node1/rank.1 node2/rank.2 node2/rank.3 node3/rank.4 node3/rank.5'

# Six ranks, two on each host.
across_hosts() {
	srun --nodes 3 --ntasks-per-node 2 "$@"
}

on_this_host() {
	mpirun --oversubscribe -n 4 "$@"
}

# Submits four ranks on two hosts, and waits until all have written a line. They then sleep, unless
# the job has been requeued.
submit_sleepers() {
	submit --nodes 2 --ntasks-per-node 2 --nodelist node1,node2 --time 5 <<-'END'
		srun start_telemetry_run.sh -- sh -c 'echo "up $SLURM_PROCID"; [ "$SLURM_RESTART_COUNT" ] || exec sleep 600'
	END
	patiently sh -c '[ "$(cat runs/latest/*/rank.*/SIMLOG_* | wc -l)" -eq 4 ]'
}

# The sleepers' logs are whole, and tell of the SIGTERM.
sleepers_were_terminated() {
	eventually nothing_runs
	is "$(fact signal "$1"/*/rank.*)" '15 15 15 15'
	is "$(cat "$1"/*/rank.*/SIMLOG_* | xargs)" 'up 0 up 1 up 2 up 3'
	exits 0 telemetry_report.sh "$1"
}

# Slurm looks at time limits twice a minute, so this test goes first.
test_a_job_that_meets_its_time_limit_keeps_its_logs() {
	needs_cluster
	submit_sleepers
	scontrol update job "$id" EndTime=now+1
	ends_as TIMEOUT
	sleepers_were_terminated $job
	covers $job/node2 $job/node2/rank.3
}

test_the_cluster_has_three_hosts_that_mpi_spans() {
	needs_mpi
	is "$(ls /sys/class/net) $(ls /sys/fs/cgroup)" 'lo '
	exits 0 srun --nodes 3 ./sim 0.1
	is "$(sed -n 's/ took .*//p' out | sort | xargs)" 'rank 0 of 3 on node1 rank 1 of 3 on node2 rank 2 of 3 on node3'
}

test_a_healthy_job_under_srun_is_recorded_and_not_blamed() {
	needs_mpi
	exits 0 across_hosts start_telemetry_run.sh --step '^step' -- ./sim 9
	is "$(ranks $job)" "$three_by_two"
	is "$(fact rank $job/*/rank.*), $(fact status $job/*/rank.*)" '0 1 2 3 4 5, 0 0 0 0 0 0'
	is "$(cat $job/*/rank.*/SIMLOG_* | sort)" "$(sort out)"
	has $job/node3/rank.4/SIMLOG_*.dat 'rank 4 of 6 on node3'
	for host in node1 node2 node3; do
		set -- $job/$host/rank.*
		covers $job/$host "$1"
	done
	eventually nothing_runs
	acquits straggler,idle-node,memory-growth,hole
}

test_the_straggler_is_named() {
	needs_mpi
	exits 0 across_hosts start_telemetry_run.sh -- ./sim 7 late=4
	blames straggler 'Rank 4 on node3'
	acquits memory-growth
}

test_mpirun_records_one_job() {
	needs_mpi
	exits 0 on_this_host start_telemetry_run.sh -- ./sim 2
	is "$(ranks $job)" 'login/rank.0 login/rank.1 login/rank.2 login/rank.3'
	is "$(cat $job/*/rank.*/SIMLOG_* | sort)" "$(sort out)"
	is "$(fact slurm_job $job)" absent
	covers $job/login $job/login/rank.3
	exits 0 on_this_host start_telemetry_run.sh -- true
	there_are 3 runs/* || fail "not two jobs and a link: $(ls runs)"
	eventually nothing_runs
}

test_mpirun_in_sbatch_records_one_job() {
	needs_mpi
	submit --nodes 3 --ntasks-per-node 2 <<-'END'
		mpirun start_telemetry_run.sh -- ./sim 1
	END
	ends_as COMPLETED
	is "$(ranks $job)" "$three_by_two"
	is "$(fact slurm_job $job), $(fact status $job/*/rank.*)" "$id, 0 0 0 0 0 0"
	eventually nothing_runs
}

test_the_recorder_alone_in_sbatch_makes_a_plain_run() {
	needs_cluster
	submit --nodes 2 --ntasks 4 --nodelist node2,node3 <<-'END'
		start_telemetry_run.sh -- sh -c 'echo hello; sleep 2'
	END
	ends_as COMPLETED
	is "$(fact slurm_job $job) $(fact host $job) $(fact rank $job) $(fact status $job)" "$id node2 absent 0"
	is "$(cat $job/SIMLOG_*)" hello
	[ -s $job/report.html ]
	eventually nothing_runs
}

test_the_shell_of_srun_pty_is_no_rank_but_its_sruns_have_ranks() {
	needs_cluster
	cat >typed <<-'END'
		[ "$SLURM_PROCID" = 0 ] || exit 0
		start_telemetry_run.sh --no-plots --out shell -- true
		srun --overlap start_telemetry_run.sh -- true
	END
	script -qec 'srun --mpi pmix --pty --ntasks 2 --nodelist node1 sh typed' /dev/null >out
	is "$(fact rank shell/latest) $(fact status shell/latest)" 'absent 0'
	is "$(ranks $job)" 'node1/rank.0 node1/rank.1'
}

test_the_example_job_runs_as_it_stands() {
	needs_mpi
	id=$(sbatch --parsable --output slurm.out "$TESTS/../examples/job.sbatch" ./sim 3)
	ends_as COMPLETED
	job=telemetry/$id/latest
	is "$(fact rank "$job"/*/rank.*)" '0 1 2 3'
	has slurm.out 'rank 3 of 4'
	has slurm.out '4 ranks'
	ls "$job"/report.html "$job"/plots/*.png
}

test_each_step_and_each_task_of_an_array_is_a_job() {
	needs_cluster
	submit --array 7,8 --ntasks 2 --nodes 2 <<-'END'
		echo "$SLURM_JOB_ID" >"id.$SLURM_ARRAY_TASK_ID"
		srun start_telemetry_run.sh -- echo "first of $SLURM_ARRAY_TASK_ID"
		srun start_telemetry_run.sh -- echo "second of $SLURM_ARRAY_TASK_ID"
	END
	ends_as COMPLETED
	for folder in runs/slurm-*; do
		for field in slurm_array_job slurm_array_task slurm_job slurm_step; do
			fact $field "$folder"
		done | xargs printf '%s '
		cat "$folder"/*/rank.*/SIMLOG_* | xargs
	done | sort >recorded
	diff - recorded <<-END
		$id 7 $(cat id.7) 0 first of 7 first of 7
		$id 7 $(cat id.7) 1 second of 7 second of 7
		$id 8 $(cat id.8) 0 first of 8 first of 8
		$id 8 $(cat id.8) 1 second of 8 second of 8
	END
	is "$(runlist runs | wc -l)" 5
}

# This one needs CPU, so it stands among the tests that sleep.
test_the_idle_node_and_the_leaking_rank_are_named() {
	needs_mpi
	exits 0 srun --nodes 2 --ntasks-per-node 2 --nodelist node1,node2 \
		start_telemetry_run.sh -- ./sim 10 idle=node2 leak=1
	blames memory-growth 'rank 1'
	# No host is idle beside others that got no CPU either. The program's own figures tell.
	awk -v start="$(fact start $job/node1/rank.0)" -v end="$(fact end $job/node1/rank.0)" '
		/ took / { cores[$6] += $8 / (end - start) }
		END { exit cores["node1"] < 0.35 || cores["node1"] < 12 * cores["node2"] }' out ||
		skip "the machine is too busy for a host to stand out as idle: $(grep -o 'node.*' out | xargs)"
	blames idle-node 'node2 was idle'
}

test_a_requeued_job_keeps_both_attempts() {
	needs_cluster
	submit_sleepers
	first=$(readlink -f $job)
	scontrol requeue "$id"
	patiently is_in_state PENDING
	# slurmd refuses a job whose credential it has revoked in the same second.
	sleep 2
	scontrol update job "$id" StartTime=now
	ends_as COMPLETED
	sleepers_were_terminated "$first"
	is "$(fact slurm_job "$first" $job), $(fact slurm_restarts "$first" $job)" "$id $id, absent 1"
	is "$(fact status $job/*/rank.*)" '0 0 0 0'
}

test_a_cancelled_job_keeps_its_logs() {
	needs_cluster
	submit_sleepers
	scancel "$id"
	ends_as CANCELLED
	sleepers_were_terminated $job
}

# The other ranks would sleep for longer than a test may take.
test_a_failing_rank_ends_the_job_as_it_would_alone() {
	needs_mpi
	cat >app <<-'END'
		: >"$1.${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID}"
		[ "${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID}" = 1 ] || exec sleep 600
		until [ -e "$1.0" ] && [ -e "$1.2" ] && [ -e "$1.3" ]; do sleep 0.1; done
		exit 3
	END
	for launcher in on_this_host 'srun --nodes 2 --ntasks 4 --kill-on-bad-exit'; do
		rm -f alone.* recorded.*
		alone=0
		$launcher sh app alone || alone=$?
		[ $alone -ne 0 ]
		# shellcheck disable=SC2086 # several words
		exits $alone $launcher start_telemetry_run.sh -- sh app recorded
		is "$(fact status $job/*/rank.1)" 3
		eventually nothing_runs
	done
}

test_an_mpi_program_that_fails_gives_mpirun_its_status() {
	needs_mpi
	exits 3 on_this_host start_telemetry_run.sh -- ./sim 1 fail=2
	is "$(fact status $job/*/rank.2)" 3
	eventually nothing_runs
}

# Rank 0 begins alone, so the collectors are its own, and it is the first to end.
test_a_nodes_logs_last_until_its_last_rank_ends() {
	needs_cluster
	exits 0 srun --nodes 1 --nodelist node1 --ntasks 3 sh -c '
		[ "$SLURM_PROCID" = 0 ] || until [ -s runs/latest/node1/sys_mem_node1.dat ]; do sleep 0.1; done
		exec start_telemetry_run.sh -- sleep $((2 + 3 * SLURM_PROCID))'
	there_are 1 $job/node1/sys_util_* || fail "not one log of the CPUs: $(ls $job/node1)"
	covers $job/node1 $job/node1/rank.0
	covers $job/node1 $job/node1/rank.2
	eventually nothing_runs
	acquits hole
}

test_input_and_output_pass_through_the_launchers() {
	needs_mpi
	app='rank=${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID}; echo "$rank read $(cksum)"; echo "$rank complains" >&2'
	seq 20000 >input
	for launcher in on_this_host 'srun --nodes 2 --ntasks 4 --input 0'; do
		# Under srun, only rank 0 may read: the others would wait for ever.
		set -- sh -c "[ \"\${SLURM_PROCID:-0}\" = 0 ] || exec </dev/null; $app"
		$launcher "$@" <input >alone
		$launcher start_telemetry_run.sh -- "$@" <input >out 2>err
		has out "0 read $(cksum <input)"
		is "$(sort out)" "$(sort alone)"
		is "$(grep -c '^[0-3] complains$' err)" 4
	done
}

test_a_job_that_slurm_has_killed_is_not_called_running() {
	needs_mpi
	id=$(sbatch --parsable --output slurm.out "$TESTS/../examples/job.sbatch" ./sim 2 fail=2)
	ends_as FAILED
	has slurm.out 'rank 2 failed first'
	lacks slurm.out 'Running for'
}

test_the_logs_go_on_after_a_sigint_that_the_job_survives() {
	needs_cluster
	submit --nodes 1 --nodelist node1 --ntasks 2 <<-'END'
		srun start_telemetry_run.sh -- sh -c 'trap "" INT; echo up; sleep 8'
	END
	patiently sh -c '[ "$(cat runs/latest/*/rank.*/SIMLOG_* | wc -l)" -eq 2 ]'
	scancel --signal INT "$id.0"
	ends_as COMPLETED
	covers $job/node1 $job/node1/rank.0
}

test_a_recorder_around_srun_gives_no_advice_on_what_to_request() {
	needs_cluster
	submit --nodes 2 --ntasks 4 <<-'END'
		start_telemetry_run.sh -- srun sleep 2
	END
	ends_as COMPLETED
	lacks slurm.out 'Next time'
}
