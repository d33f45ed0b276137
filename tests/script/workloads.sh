# shellcheck shell=sh
# tcheck on real workloads. Those that need a quiet machine were recorded by support/record-workloads.

# found RUN [OPTION]...: the rules that fire.
found() {
	tcheck "$@" >out || fail "tcheck $* exits with $?"
	column rule
}

test_a_real_healthy_run_has_no_findings() {
	prints_nothing found "$FIXTURES/workloads/healthy"
}

test_real_faults_are_found() {
	for case in one-core:one-core leak:memory-growth slowing:slowing io-wait:io-wait cpu-shared:cpu-shared \
		cores-unused:cores-unused hole:hole; do
		is "$(found "$FIXTURES/workloads/${case%:*}")" "${case#*:}"
	done
	is "$(found "$FIXTURES/workloads/stall" --stall 5s)" 'failed stall'
	is "$(found "$FIXTURES/workloads/stall")" failed
}

test_a_real_leak_has_its_rate() {
	found "$FIXTURES/workloads/leak" >/dev/null
	# 4 MiB with each step of 0.2 s
	between 19 "$(sed -n 's/.*in misbehave (pid [0-9]*), grew steadily by \([0-9.]*\) MiB a second.*/\1/p' out)" 20.5
}

stalls() {
	tcheck --stall 3s --fail-on stall runs/latest >out || [ $? -ne 3 ] || return 0
	return 1
}

test_cron_can_watch_a_running_job() {
	start_telemetry_run.sh --no-plots --out runs -- sh -c 'echo $$ >pid; exec sleep 100' &
	eventually stalls
	has out 'next to no CPU'
	exits 0 telemetry_report.sh -q runs/latest
	is_empty err
	has out 'Running for'
	kill -s KILL $! "$(cat pid)"
	wait $! || :
	eventually sh -c 'runinfo runs/latest | grep -q killed'
	treport runs/latest >out
	has out 'Killed, or its recorder was'
}
