# shellcheck shell=sh disable=SC2016
# What the recorder does for long jobs and running ones: its pace, its size, a file system that
# hangs, and perf.

# shellcheck source=tests/support/recordings.sh
. "$SUPPORT/recordings.sh"

PATH=$SUPPORT/stand-in:$PATH
export STAND_IN_PROCESSES="$PWD/processes" TELEMETRY_DIR="$PWD/runs"
until_stop='until [ -e stop ]; do sleep 0.05; done'

test_the_forecast_is_within_a_factor_of_two() {
	exits 0 start_telemetry_run.sh --no-plots --interval 1 -- sleep 6
	said=$(sed -n '1s/^start_telemetry_run.sh: recording to .*: about \([0-9.]*\) MB a day.*/\1/p' err)
	has err "recording to $PWD/runs/$(readlink runs/latest):"
	# The first sample of io is whole, and under load the stand-in is slower than nvidia-smi.
	true=$(for kind in sys_util sys_mem tree; do wc -c <"$(log $kind)"; done | xargs |
		awk -v seconds="$(wc -l <"$(log sys_mem)")" -v gpu="$(cat runs/2*/gpu* | wc -c)" \
			-v samples="$(grep -c '^0,' "$(log gpu)")" '{ print (($1 + $2 + $3) / seconds + 6 * gpu / samples) * 0.0864 }')
	between 0.5 "$(echo "$said $true" | awk '{ print $1 / $2 }')" 2
}

test_a_long_interval_still_covers_a_short_job() {
	echo "$$, 1, sim" >processes
	exits 0 start_telemetry_run.sh --interval 1m -- sleep 1
	prints_nothing complaints
	is "$(field interval_s) $(grep -c ' all ' "$(log sys_util)") $(wc -l <"$(log sys_mem)")" '60 1 2'
	is "$(grep -c '^0,' "$(log gpu)") $(grep -c 'all$' "$(log tree)")" '1 2'
	between $(($(field end | cut -d . -f 1) - 1)) "$(meminfo2used "$(log sys_mem)" | sed -n '3s/\t.*//p')" 1e11
	for wrong in '--interval 0.04' '--lead -1' '--interval 2h' '--max-size 500' '--max-size 1X' '--duration 5' '--pid 1'; do
		# shellcheck disable=SC2086
		exits 2 start_telemetry_run.sh $wrong -- true
	done
}

test_logs_near_their_size_slow_down() {
	echo "$$, 1, sim" >processes
	start_telemetry_run.sh --no-plots --max-size 20k -- sh -c "$until_stop" 2>said &
	eventually grep -q 'every 2 s' said
	cp "$(log sys_util)" before
	eventually grep -q 'every 4 s' said
	: >stop
	wait $!
	is "$(field interval_s) $(field slowed_interval_s)" '1 4'
	between "$(field start | cut -d . -f 1)" "$(field slowed_at)" "$(field end)"
	cmp -n "$(wc -c <before)" before "$(log sys_util)"
	# Between the two, 8 s have four samples, and two more as the collectors change.
	between 2 "$(meminfo2used "$(log sys_mem)" | awk -v from="$(field slowed_at)" 'NR > 1 && $1 > from && $1 <= from + 8' | wc -l)" 6
	all_read_cleanly "runs/$(readlink runs/latest)"
}

test_a_collector_beside_the_job_ends_at_its_share() {
	trun -o runs --max-size 80k --beside 'near=sh -c "seq 5000; exec sleep 60"' -- sh -c "$until_stop" 2>err &
	eventually grep -q 'share of --max-size' err
	: >stop
	wait $!
	is "$(wc -l <"$(log near)")" 5000
	between 1e9 "$(field near_cut_at)" 1e11
}

test_a_compressed_run_reads_the_same() {
	exits 0 start_telemetry_run.sh --compress --phase '^(one|two)' -- sh -c 'echo "$$, 1, sim" >processes; echo one; sleep 1; echo two; sleep 1'
	is "$(cd runs/latest && for file in *.dat; do echo "${file%%_2*}"; done | xargs)" 'CMD_ARGS DURATION ENDTIME RUNINFO STARTTIME'
	gzip -dc runs/latest/SIMLOG*.gz | cmp - out
	sed -n '/^Finished/,/^start_/{/^start_/!p}' err >plain
	has plain two
	exits 0 telemetry_report.sh --quiet --out again runs/latest
	diff plain out
}

test_output_that_still_comes_is_not_compressed() {
	trun -o runs --compress --tree tree -- sh -c "($until_stop; echo late) & echo early" | cat >out &
	eventually sh -c 'ls runs/2*/tree_*.gz'
	: >stop
	wait
	eventually grep -q late "$(log SIMLOG)"
	gzip -t runs/latest/tree_*.gz
}

# on_shaky_disk COMMAND...: its calls on the folder "runs" hang while there is a file "hang".
on_shaky_disk() {
	cc -D_GNU_SOURCE -shared -fPIC -o hang.so "$SUPPORT/programs/hang.c"
	HANG_IN=$PWD/runs HANG_WHILE=$PWD/hang LD_PRELOAD=$PWD/hang.so ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 "$@"
}

test_a_hang_that_passes_loses_nothing() {
	on_shaky_disk trun -o "$PWD/runs" --tree tree --stamped lines -- sh -c ': >hang; seq 1000000; exit 3' >out 2>err &
	eventually grep -qx 1000000 out
	lacks "$(log SIMLOG)" 1000000
	rm hang
	ends_with 3 $!
	cmp out "$(log SIMLOG)"
	cut -d ' ' -f 2 "$(log lines)" | cmp - out
	is "$(field status) [$(complaints)]" '3 []'
}

test_a_hang_with_much_output_says_what_is_lost() {
	on_shaky_disk trun -o "$PWD/runs" --max-size none -- sh -c ": >hang; seq 7000000; : >written; $until_stop; echo end" 2>err |
		cksum >sum &
	eventually test -e written
	rm hang
	eventually grep -qx 7000000 "$(log SIMLOG)"
	: >stop
	wait
	is "$(cat sum)" "$({ seq 7000000 && echo end; } | cksum)"
	has err 'does not answer: output is passed on'
	is "$(grep -v '^[0-9]*$' "$(log SIMLOG)" | xargs)" "[trun: gap: $(field output_lost_bytes) bytes came too fast to be copied] end"
	# The mark has a line of its own, for which a line may have been ended.
	between 0 $(($(grep -v gap "$(log SIMLOG)" | wc -c) + $(field output_lost_bytes) - $(seq 7000000 | wc -c) - 4)) 1
}

test_a_hang_for_good_holds_up_neither_signals_nor_the_end() {
	job='trap "echo stopped; exit 7" TERM; echo $PPID >recorder; : >hang; seq 100000; while :; do sleep 0.1; done'
	# Through a pipe, which ends only when no helper holds it.
	{ on_shaky_disk start_telemetry_run.sh -- sh -c "$job" 2>&1 || echo "status $?"; } | cat >out &
	eventually grep -qx 100000 out
	kill -s TERM "$(cat recorder)"
	wait $!
	is "$(tail -n 3 out | sed 's/.*\(left unfinished\).*/\1/' | xargs)" 'stopped left unfinished status 7'
	rm hang
	eventually grep -q stopped "$(log SIMLOG)"
	eventually grep -q '^status.7' "$(log RUNINFO)"
}

test_a_hang_from_the_start_leaves_the_job_unrecorded() {
	: >hang
	exits 4 on_shaky_disk trun -o "$PWD/runs" -- sh -c 'echo ran; exit 4'
	is "$(cat out)" ran
	has err 'does not answer; the command runs unrecorded'
}

test_a_running_process_is_recorded_and_never_signalled() {
	cpu=$(awk '/^Cpus_allowed_list/ { sub(/.*[,-]/, "", $2); print $2 }' /proc/self/status)
	CUDA_VISIBLE_DEVICES=1 SLURM_JOB_ID=9 \
		taskset -c "$cpu" count_signals >signals &
	job=$!
	eventually grep -q ready signals
	echo "$job, 300, sim" >processes
	start_telemetry_run.sh --pid $job 2>err &
	eventually sh -c 'grep -q ", job, sim, 300" runs/2*/gpu_apps* && grep -q count_signals runs/2*/tree*'
	is "$(state runs/latest)" running
	kill -s TERM $!
	wait $!
	is "$(state runs/latest) $(fact status runs/latest) [$(complaints)]" 'finished absent []'
	is "$(field command) $(field cpus) $(field visible_gpus) $(field slurm_job)" "count_signals $cpu 1 9"
	[ -s runs/latest/report.html ]
	[ -s "$(echo runs/latest/plots/PLOT_overview*)" ]
	exits 0 trun -o limited --pid $job --duration 0.3
	trun -o ended --pid $job &
	eventually sh -c 'grep -q ^start ended/latest/RUNINFO*'
	: >stop
	ends_with 0 $job $!
	is "$(cat signals)" ready
	refuses 'No such process' start_telemetry_run.sh --pid $job
}

test_the_machine_is_recorded_for_a_duration() {
	exits 0 start_telemetry_run.sh --duration 1.5s
	is "$(state runs/latest) [$(complaints)]" 'finished []'
	for name in status command cpus; do
		is "$(fact $name runs/latest)" absent
	done
	between 1.5 "$(sed -n 's/^real //p' "$(log DURATION)")" 60
	[ -s runs/latest/report.html ]
	refuses 'cannot make' start_telemetry_run.sh --duration 1h --out /proc/nowhere
}

test_only_a_living_recorder_holds_its_lock() {
	trun -o runs --tree tree -c 'ticks=sh -c "seq 2; exec sleep 60"' -- sh -c "echo \$PPID >recorder; $until_stop" &
	eventually test -s recorder
	is "$(field locked) $(state runs/latest)" 'yes running'
	kill -s KILL "$(cat recorder)"
	eventually sh -c 'runinfo runs/latest | grep -q killed'
	: >stop
}

test_latest_is_replaced_only_if_it_is_a_link() {
	trun -o runs --name first true
	trun -o runs --name second --tree tree -- sh -c 'burden touch 50'
	is "$(field label) $(readlink runs/latest | tr -d '0-9_-')" 'second '
	between 45 "$(field peak_mib)" 200
	rm runs/latest
	echo mine >runs/latest
	trun -o runs true
	is "$(cat runs/latest) $(find runs -name '.*')" 'mine '
}

needs_perf() {
	perf record -q -N -e cpu-clock -o probe.data true >/dev/null 2>&1 || skip 'no perf here'
}

test_a_profile_names_the_busy_routine() {
	needs_perf
	cat >program.c <<-'END'
		#include <time.h>
		__attribute__((noinline)) void grind(void) { for (volatile int i = 0; i < 1000000; i++) continue; }
		int main(void) { while (clock() < CLOCKS_PER_SEC) grind(); return 3; }
	END
	cc -o program program.c
	HOME=$PWD exits 3 start_telemetry_run.sh --profile -- sh -c './program; exit'
	prints_nothing complaints
	has err 'in grind'
	prof2table --strict "$(log routines)" >out
	is "$(column name | cut -d ' ' -f 1)" grind
	between 0.5 "$(column self_s | cut -d ' ' -f 1)" 2
	prints_nothing find . -name 'perf.data*' -o -name .debug
}

test_a_profile_that_is_killed_leaves_no_data() {
	needs_perf
	start_telemetry_run.sh --profile -- count_signals >out &
	eventually grep -q ready out
	kill -s KILL $!
	: >stop
	eventually prints_nothing find runs -name 'perf.data*'
}

test_a_perf_that_is_not_allowed_costs_one_line() {
	mkdir bin
	printf '#!/bin/sh\nprintf "Error:\\nAccess is limited.\\nConsider this.\\n" >&2; exit 255\n' >bin/perf
	chmod +x bin/perf
	PATH=$PWD/bin:$PATH exits 0 start_telemetry_run.sh --no-plots --profile -- echo ran
	is "$(cat out) $(complaints)" 'ran start_telemetry_run.sh: no routines log: Error: Access is limited.'
}

test_events_and_interrupts_are_recorded() {
	needs_perf
	exits 0 start_telemetry_run.sh --interval 2 --interrupts --events page-faults -- sh -c 'burden touch 100; sleep 2.5'
	prints_nothing complaints
	exits 0 perf2series --strict --date "@$(field start)" "$(log counters)"
	between $((100 * 1048576 / $(getconf PAGESIZE))) "$(awk -F , '{ sum += $2 } END { print sum }' "$(log counters)")" 40000
	exits 0 irq2series --strict "$(log interrupts)"
	has out TIMER
}
