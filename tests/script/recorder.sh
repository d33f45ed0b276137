# shellcheck shell=sh disable=SC2016
# start_telemetry_run.sh and trun, with the stand-in nvidia-smi.

# shellcheck source=tests/support/recordings.sh
. "$SUPPORT/recordings.sh"

PATH=$SUPPORT/stand-in:$PATH
export STAND_IN_PROCESSES="$PWD/processes" TELEMETRY_DIR="$PWD/runs"

# The median time between the rows of GPU 0.
period() {
	smi2series "$(log "$1")" | awk '$2 == 0 { if (last) print $1 - last; last = $1 }' | sort -n >steps
	sed -n "$((($(wc -l <steps) + 1) / 2))p" steps
}

# The processes that this test's recorder has started, known by their environment.
helpers() {
	grep -lsxz "TRUN_FOLDER=$PWD/runs/.*" /proc/[0-9]*/environ | cut -d / -f 3
}

no_helpers() {
	[ -z "$(helpers)" ]
}

test_a_run_has_its_13_files_and_plots() {
	TZ=America/Los_Angeles exits 3 start_telemetry_run.sh -- \
		sh -c 'echo "$$, 2048, my sim, v2" >processes; echo hello; sleep 2.5; exit 3' 'a b'
	is "$(cat out) $(cat "$(log SIMLOG)")" 'hello hello'
	prints_nothing complaints
	has err 'status 3'
	for kind in CMD_ARGS DURATION ENDTIME gpu gpu_long gpu_mem gpu_mem_long PARSED_gpu_mem_long \
		SIMLOG STARTTIME sys_mem sys_util PARSED_sys_util; do
		[ -s "$(log $kind)" ] || fail "no $kind"
	done
	for plot in overview sys_util sys_mem gpu gpu_mem gpu_long gpu_mem_long; do
		[ -s "$(echo runs/2*/plots/PLOT_*"$plot"_2*.png)" ] || fail "no plot of $plot"
	done
	has "$(log machine)" 'GPU 1: NVIDIA A100-SXM4-40GB (UUID: GPU-bbbbbbbb-'
	[ -s runs/latest/report.html ]
	has "$(log CMD_ARGS)" "exit 3' 'a b'"
	between 2.5 "$(sed -n 's/^real //p' "$(log DURATION)")" 20
	is "$(field status) $(field format) $(field zone) $(field host)" "3 5 PST8PDT,M3.2.0,M11.1.0 $(uname -n)"
	is "$(cut -c 1-19 "$(log STARTTIME)")" "$(TZ=America/Los_Angeles date -d "@$(field start)" +%F_%H-%M-%S)"
	for kind in gpu gpu_mem gpu_long gpu_mem_long; do
		is "$(head -n 2 "$(log $kind)")" "$(head -n 2 "$(old_log $kind)")"
	done
	grep -Eq '^1, gpuUtil , [0-9]{16}, 12$' "$(log gpu)"
	grep -Eq '^[0-9/]{10} [0-9:.]{12}, 97, 41, 30512, 40960$' "$(log gpu_long)"
	is "$(head -n 1 "$(log sys_mem)" | tr -d 0-9)" "$(head -n 1 "$(old_log sys_mem)" | tr -d 0-9) SwapTotal:  kB SwapFree:  kB"
	has "$(log PARSED_gpu_mem_long)" ', my sim, v2, 2048'
	has "$(log gpu_detail)" '288.40, 400.00, 61, 1410, 1215, 0x0000000000000004'
	between "$(field start | awk '{ print $1 - 30 }' OFMT=%f)" "$(smi2series "$(log gpu)" | sed -n '2s/\t.*//p')" "$(field end)"
	between 0.166 "$(period gpu)" "$(period gpu_detail)"
	no_helpers
}

test_the_command_runs_as_it_would_alone() {
	printf 'in\0put' | exits 0 record -- sh -c 'cat; printf "[%s]" "$@"; echo oops >&2' sh '' 'a  b' '*' --help
	printf 'in\0put[][a  b][*][--help]' | cmp - out
	cmp out "$(log SIMLOG)"
	is "$(sed -n 2p err)" oops
	exits 127 record -- no-such-command
}

test_the_environment_is_the_commands_own_and_is_not_kept() {
	unset PYTHONUNBUFFERED
	set -- 'BASH_FUNC_module%%=() { :; }' out=mine LC_ALL=POSIX SECRET=hunter2
	env "$@" env | sort >alone
	env "$@" start_telemetry_run.sh --no-plots -- env | sort >recorded
	is "$(diff alone recorded | sed -n 's/^> \([^=]*\)=.*/\1/p' | xargs)" PROCMON_DIR
	is "$(diff alone recorded | grep -c '^<')" 0
	is "$(grep -rl hunter2 runs | sort | xargs)" "$(log SIMLOG) $(log output)"
}

test_descriptors_and_signal_settings_are_the_commands_own() {
	show='ls /proc/self/fd; exec grep -E "^Sig(Blk|Ign)" /proc/self/status'
	env --ignore-signal=HUP sh -c "$show" 7</dev/null >alone
	env --ignore-signal=HUP start_telemetry_run.sh --no-plots -- sh -c "$show" 7</dev/null >recorded
	diff alone recorded
}

test_output_arrives_as_it_is_written() {
	record -- count_signals >out &
	eventually sh -c 'grep -q ready runs/2*/SIMLOG*'
	: >stop
	wait $!
}

test_a_terminal_stays_a_terminal() {
	script -qec "stty cols 91 rows 17; start_telemetry_run.sh --no-plots -- sh -c '[ -t 0 ] && [ -t 1 ] && stty size <&1 && echo \${LD_PRELOAD-none}'" /dev/null >out
	printf '17 91\nnone\n' | cmp - "$(log SIMLOG)"
	has out '17 91'
}

test_a_closed_pipe_reaches_the_command() {
	{ record -- yes || echo $? >status; } | head -n 1 >out
	is "$(cat status) $(field signal)" '141 13'
}

# signals_once 'COMMAND' [WRAPPER]: COMMAND sends the signal $0 to the recorder $1, whose job is $2.
signals_once() {
	setsid start_telemetry_run.sh --no-plots -- "${2:-env}" count_signals >out &
	eventually grep -q ready out
	for signal in HUP INT TERM USR1 USR2; do
		sh -c "$1" $signal $! "$(cat pid)"
		eventually grep -q $signal out
	done
	sleep 1
	: >stop
	wait $!
	is "$(xargs <out)" 'ready HUP INT TERM USR1 USR2'
}

test_signals_to_the_recorder_arrive_once() {
	signals_once 'kill -s $0 $1'
}

test_signals_to_the_group_arrive_once() {
	signals_once 'kill -s $0 -- -$1'
}

test_signals_to_every_process_arrive_once() {
	signals_once 'kill -s $0 $1 $(cat /proc/$1/task/$1/children)'
	between "$(field end | cut -d . -f 1)" "$(mpstat2parsed --series "$(log sys_util)" | tail -n 1 | cut -f 1)" 1e11
}

test_ctrl_c_arrives_once() {
	# shellcheck disable=SC2094 # the keyboard waits for the screen
	{
		eventually grep -q ready out
		printf '\003'
		eventually grep -q INT out
		sleep 1
		: >stop
	} | script -qec 'exec start_telemetry_run.sh -- count_signals' /dev/null >out
	is "$(xargs <"$(log SIMLOG)")" 'ready INT'
	[ -s "$(echo runs/2*/plots/PLOT_overview*)" ]
}

test_a_time_limit_leaves_complete_logs_and_plots() {
	setsid start_telemetry_run.sh -- sh -c ': >started; exec sleep 60' &
	eventually test -e started
	kill -s TERM -- -$!
	ends_with 143 $!
	is "$(field signal)" 15
	mpstat2parsed --strict "$(log sys_util)" >/dev/null
	[ -s "$(log ENDTIME)" ]
	[ -s "$(echo runs/2*/plots/PLOT_overview*)" ]
	no_helpers
}

test_a_crash_is_passed_on() {
	exits 139 start_telemetry_run.sh -- sh -c 'kill -s SEGV $$'
	[ -s "$(echo runs/2*/plots/PLOT_sys_util*)" ]
}

test_after_sigkill_no_collector_lives_and_the_job_does() {
	start_telemetry_run.sh -- count_signals >out &
	eventually grep -q ready out
	[ -n "$(helpers)" ]
	kill -s KILL $!
	eventually no_helpers
	kill -s USR1 "$(cat pid)"
	eventually grep -q USR1 out
	: >stop
	telemetry_plots.sh runs/2*
	[ -s "$(echo runs/2*/plots/PLOT_overview*)" ]
}

test_a_dead_collector_is_reported() {
	exits 0 trun --out runs -c 'once=sh -c "echo a; echo b; exit 5"' -c 'absent=no-such-collector' -- sleep 0.3
	has err 'the collector of once: exit status 5'
	has err 'no absent log: '
}

test_a_full_disk_does_not_harm_the_command() {
	(ulimit -f 2 && record -- seq 100000 2>&1) | cat >out
	is "$(grep -c '^[0-9]*$' out)" 100000
	has out 'SIMLOG ends here'
	exits 0 start_telemetry_run.sh --out /proc/nowhere -- echo ran
	is "$(cat out)" ran
	has err unrecorded
}

without_gpu() {
	is "$(complaints | wc -l)" 1
	prints_nothing find runs -name '*gpu*'
	[ -s "$(echo runs/2*/plots/PLOT_overview*)" ]
	eventually no_helpers
}

test_a_failing_nvidia_smi() {
	STAND_IN=fails exits 0 start_telemetry_run.sh -- true
	has err "couldn't communicate"
	without_gpu
}

test_a_hanging_nvidia_smi() {
	STAND_IN=hangs exits 0 start_telemetry_run.sh -- true
	has err 'no gpu_detail log: its collector gave no answer'
	without_gpu
}

test_no_nvidia_smi() {
	PATH=${PATH#*:}
	! command -v nvidia-smi || skip 'this machine has one'
	exits 0 start_telemetry_run.sh -- true
	prints_nothing complaints
	prints_nothing find runs -name '*gpu*'
}

test_a_signal_to_every_process_leaves_nvidia_smi_running() {
	# The real one sets handlers of its own, and ends in them.
	mkdir bin
	cc -x c -o bin/nvidia-smi - <<-'END'
		#include <signal.h>
		#include <stdio.h>
		#include <time.h>
		#include <unistd.h>
		int main(int argc, char **argv) {
			char now[30];
			for (int i = 0; i < 4; i++) signal((int[]){SIGHUP, SIGINT, SIGQUIT, SIGTERM}[i], _exit);
			for (setlinebuf(stdout); argc > 2; usleep(100000)) {
				strftime(now, 30, "%Y/%m/%d %H:%M:%S.000", localtime(&(time_t){time(0)}));
				if (argv[1][8] == 'g') printf("%s, 0, GPU-a, 97, 41, 30512, 40960\n", now);
			}
		}
	END
	PATH=$PWD/bin:$PATH start_telemetry_run.sh --no-plots -- env --ignore-signal=QUIT,ALRM count_signals >out 2>err &
	eventually sh -c '[ "$(cat runs/2*/gpu_2* | wc -l)" -gt 5 ]'
	for signal in HUP INT QUIT TERM USR1 USR2 ALRM; do
		# shellcheck disable=SC2046 # several pids
		kill -s $signal $! "$(cat pid)" $(helpers) || :
	done
	rows=$(wc -l <"$(log gpu)")
	eventually sh -c '[ "$(cat runs/2*/gpu_2* | wc -l)" -gt "$0" ]' $((rows + 5))
	: >stop
	wait $!
	prints_nothing complaints
}

test_gpu_memory_is_found_by_the_process_tree() {
	stranger=1
	if [ "$(id -u)" -eq 0 ]; then
		setpriv --reuid 65534 sleep 20 &
		stranger=$!
	fi
	printf '%s\n' "$stranger, 100, secret-project" "$$, 200, python" >processes
	start_telemetry_run.sh -- sh -c '(sleep 2 & echo "$!, 300, python" >>processes); sleep 2'
	[ "$stranger" -eq 1 ] || kill "$stranger"
	is "$(tail -n +3 "$(log PARSED_gpu_mem_long)" | cut -d , -f 2- | sort -u)" ' python, 300'
	has "$(log gpu_mem_long)" ', other, 100'
	has "$(log gpu_apps)" ", 1, $$, user, python, 200"
	no_match -rl secret-project runs
}

test_pids_of_another_namespace() {
	printf '%s\n' '99999998, 100, theirs' '99999999, 200, /opt/sim' >processes
	start_telemetry_run.sh --pname sim -- sleep 1
	is "$(tail -n +3 "$(log PARSED_gpu_mem_long)" | cut -d , -f 2- | sort -u)" ' sim, 200'
	sed -i /^pname/d "$(log RUNINFO)"
	telemetry_plots.sh runs
	has "$(log PARSED_gpu_mem_long)" ', other, 100'
}

test_a_query_of_processes_with_no_header_keeps_its_first_row() {
	mkdir run
	printf '2027/01/02 04:49:10.000, GPU-a, %s\n' '99999998, 100, sim' '99999999, 200, sim' >rows
	smipoll --pname sim run 'nvidia-smi --query-gpu=index --format=csv -lms 50' 'cat rows' >/dev/null &
	eventually grep -q ', sim, 200' run/gpu_apps_run.dat
	kill $!
	has run/gpu_apps_run.dat ', 99999998, unknown, sim, 100'
}

test_runs_of_one_second_get_a_folder_each() {
	for _ in 1 2 3; do
		STAND_IN=fails record -- true &
		set -- "$@" $!
	done
	ends_with 0 "$@"
	is "$(find runs -name 'ENDTIME*' | wc -l) $(find runs -mindepth 1 -type d | wc -l)" '3 3'
}

test_telemetry_command_gets_all_arguments() {
	unset TELEMETRY_DIR
	HOME=$PWD TELEMETRY_COMMAND="printf '[%s]'" exits 0 start_telemetry_run.sh --out 'a b'
	is "$(cat out)" '[--out][a b]'
	is "$(cat telemetry_stats/2*/CMD_ARGS*)" "--out 'a b'"
	TELEMETRY_COMMAND='cd /; ls' exits 2 start_telemetry_run.sh
}

test_signals_arrive_once_at_telemetry_command() {
	export TELEMETRY_COMMAND='sh -c "exec count_signals"'
	signals_once 'kill -s $0 -- -$1'
}

test_signals_arrive_once_at_a_job_that_left_the_group() {
	signals_once 'kill -s $0 -- -$1' setsid
	rm stop out
	signals_once 'kill -s $0 $1 $(cat /proc/$1/task/$1/children)' setsid
}

test_a_slow_reader_gets_all_before_the_recorder_ends() {
	{ trun --out runs -- seq 20000; wc -l <"$(log SIMLOG)" >logged; } | { sleep 3; wc -l >passed; }
	is "$(cat logged passed | xargs)" '20000 20000'
}

test_a_process_left_behind_keeps_its_output() {
	trun --out runs -- sh -c '(until [ -e stop ]; do sleep 0.05; done; echo late) & echo early' | cat >out &
	eventually sh -c 'grep -q ^status runs/2*/RUNINFO*'
	eventually grep -q early out
	: >stop
	eventually grep -q late out
}

test_the_recorder_holds_no_descriptor_of_the_job() {
	mkfifo pipe
	start_telemetry_run.sh --no-plots -- sh -c 'exec 3>&- count_signals' 3>pipe >out &
	cat pipe
	eventually grep -q ready out
	: >stop
	wait $!
	between 0 "$(sed -n 's/^real //p' "$(log DURATION)")" 50
}

test_a_process_left_behind_keeps_no_stderr_open_through_us() {
	timeout 20 sh -c 'trun -o runs -- sh -c "count_signals 2>/dev/null & exit" 2>&1 >out | cat' || : >waited
	: >stop
	[ ! -e waited ]
}

test_no_output_leaves_stdout_alone() {
	unset PYTHONUNBUFFERED
	exits 0 start_telemetry_run.sh --no-output -- sh -c '[ -f /dev/stdout ] && sync /dev/stdout && env'
	no_match -E 'line_buffer|^TRUN_|UNBUFFERED' out
	prints_nothing find runs -name 'SIMLOG*' -o -name 'output*'
	[ -s runs/latest/report.html ]
}

test_a_flood_of_lines_arrives_whole() {
	trun -o runs --stamped lines -- stdbuf -oL seq 200000 | cat >out
	seq 200000 | cmp - out
	cut -d ' ' -f 2 "$(log lines)" | cmp - out
}

test_signals_in_quick_succession_all_arrive() {
	trun -o runs count_signals >out &
	eventually grep -q ready out
	for _ in $(seq 30); do
		kill -s USR1 $!
		sleep 0.02
	done
	kill -s USR2 $!
	eventually grep -q USR2 out
	: >stop
	wait $!
	# The kernel merges two if the machine is too busy to deliver the first.
	between 20 "$(grep -c USR1 out)" 30
}

states_are() {
	[ "$(cut -d ' ' -f 3 "/proc/$(cat recorder)/stat" "/proc/$(cat pid)/stat" | xargs)" = "$1" ]
}

test_a_stop_signal_to_the_recorder_stops_the_job() {
	# timeout makes a process group that is no orphan, and so can be stopped.
	timeout 60 sh -c 'echo $$ >recorder; exec trun -o runs count_signals' >out &
	eventually grep -q ready out
	for _ in 1 2; do
		kill -s TSTP "$(cat recorder)"
		eventually states_are 'T T'
		kill -s CONT "$(cat recorder)"
		eventually states_are 'S S'
	done
	: >stop
	wait $!
}

test_the_recorder_reaps_its_helpers() {
	# The outer one adopts what the inner one leaves, and is stopped so as to reap none.
	trun -o outer -- sh -c 'children=/proc/$PPID/task/$PPID/children
		kill -s STOP $PPID; cat $children >before; trun -o runs true; cat $children >after; kill -s CONT $PPID'
	is "$(cat after)" "$(cat before)"
}

test_few_descriptors_do_not_harm_the_command() {
	for limit in 12 13 16; do
		exits 3 prlimit --nofile=$limit start_telemetry_run.sh --no-plots -- sh -c 'echo hi; exit 3'
		is "$(cat out)" hi
	done
}

test_few_processes_are_left_to_the_command() {
	# A user of its own, who can still reach the commands.
	set -- setpriv --reuid=$((100000 + $$)) --inh-caps=+dac_override --ambient-caps=+dac_override
	"$@" true || skip 'only root can'
	# LeakSanitizer needs a process too.
	ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0
	for limit in 2 4 7 11; do
		exits 3 "$@" prlimit --nproc=$limit "$BUILD/bin/start_telemetry_run.sh" -- /bin/sh -c '/bin/echo hi; exit 3'
		is "$(cat out)" hi
		has err 'too few processes to spare; the command runs unrecorded'
	done
}

test_a_preloaded_libprocmon_records_no_helper() {
	ASAN_OPTIONS=verify_asan_link_order=0:${ASAN_OPTIONS-} LD_PRELOAD=$BUILD/lib/libprocmon.so \
		start_telemetry_run.sh --no-plots -- true
	is "$(tail -qn 1 runs/latest/procmon/* | awk '{ print $NF }')" true
	between 0 "$(find . -maxdepth 1 -name 'procmon_*' | wc -l)" 3
}

test_mistakes_are_named_before_the_command_runs() {
	for case in '--compress=no:takes no value' '-i 0:from 0.05' '--lead x:seconds' '--no-output --flush:no lines' '--max-size 1X:a size' \
		'--phase (:parenthesis' '--step=[:--step' '--no-output --phase a:no line'; do
		# shellcheck disable=SC2086 # options and their values
		exits 2 start_telemetry_run.sh ${case%%:*} touch ran
		has err "${case#*:}"
		is "$(sed 1d err)" "Try 'start_telemetry_run.sh --help'."
	done
	[ ! -e ran ]
	exits 0 start_telemetry_run.sh --out /sys/new/runs -- true
	grep -Eq 'Read-only|not permitted|Permission denied' err
}
