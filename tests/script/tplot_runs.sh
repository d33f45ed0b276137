# shellcheck shell=sh disable=SC2016
# A run for other viewers: as a trace, and live in a terminal.

# shellcheck source=tests/support/made_up.sh
. "$SUPPORT/made_up.sh"
# shellcheck source=tests/support/pictures.sh
. "$SUPPORT/pictures.sh"
# shellcheck source=tests/support/terminals.sh
. "$SUPPORT/terminals.sh"

# events FILTER: of trace.json, on one line.
events() {
	succeeds jq -r ".traceEvents[] | $1" trace.json | paste -s -d ' '
}

test_a_trace_has_marks_and_counters_at_their_own_times() {
	made_up_run run 60 4 1
	tplot -T trace run >trace.json
	is "$(events 'select(.cat == "phase") | .name, .ts / 1e6, .dur / 1e6')" \
		"Loading $made_up_start 12 Solving $((made_up_start + 12)) 48"
	is "$(events 'select(.cat == "step") | .ts + .dur | . / 1e6')" "$(awk '/step/ { print $1 + 0 }' CONVFMT=%d OFMT=%d run/output* | xargs)"
	# A mean is of the second before its stamp.
	near "$(events "select(.name == \"CPU of the job\" and .ts == $((made_up_start + 29))e6) | .args[]")" \
		"$(awk -v at=$((made_up_start + 30)) '$1 == at && $2 == "all" { print $3 / 100 }' run/tree*)" 0.001
	is "$(events 'select(.ph == "C") | .name' | grep -o 'GPU utilization' | uniq)" 'GPU utilization'
}

test_a_trace_keeps_every_change_and_any_text() {
	rows 'time pid a_w name' 'for (t = 0; t < 9000; t++) print t, 1, int(t / 2), "a\"b"' >series
	table 'time source pid depth_count duration_s name' '1 block 7 0 4 outer' '2 block 7 1 1 inner' >blocks
	tplot -o trace.json -m blocks series
	is "$(events 'select(.ph == "C") | .args | to_entries[] | .value')" "$(seq 0 4499 | xargs) 4499"
	is "$(events 'select(.ph == "C" and .ts == 0) | .args | keys[]')" 'a"b (pid 1): a_w'
	is "$(events 'select(.cat == "block") | .name, .ts, .dur')" 'outer 1000000 4000000 inner 2000000 1000000'
	cp trace.json before
	refuses "no column" tplot -o trace.json -y absent_w series
	cmp trace.json before
	exits 2 tplot -T trace --last 1min series
}

test_a_running_job_is_followed() {
	needs tmux
	mkfifo gate
	start_telemetry_run.sh --out runs --no-plots --phase 'now (\w+)' --step '^step' --metric 'loss=(\S+)' -- sh -c '
		echo now loading; read -r _ <gate
		echo now solving; for n in 1 2 3; do sleep 0.2; echo step loss=0.$n; done; read -r _ <gate; exit 3' >out 2>err &
	job=$!
	eventually sh -c 'grep -q loading runs/latest/output*'
	open_terminal 90 30 'tplot --follow runs/latest; printf "left with $?"; sleep 60'
	sees 'Running for .*in loading'
	echo >gate
	sees "in solving; 3 of 'step' done"
	sees 'loss 0.3'
	has screen 'CPU of the job'
	is "$(grep -c 'Running for' screen)" 1
	echo >gate
	ends_with 3 $job
	sees 'left with 0'
	has screen 'Ended with status 3'
}

test_the_marks_of_a_run_can_be_left_out() {
	made_up_run run 60 4 0
	words --no-marks run
	lacks words Solving
	has words 'CPU of the job'
}
