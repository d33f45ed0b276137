# shellcheck shell=sh disable=SC2016
# The recorder's copies of a job's output: what they hold, their times and their size.

# shellcheck source=tests/support/recordings.sh
. "$SUPPORT/recordings.sh"

unset PYTHONUNBUFFERED GFORTRAN_UNBUFFERED_PRECONNECTED
export TELEMETRY_DIR="$PWD/runs"

test_both_streams_are_copied_wherever_they_lead() {
	job='echo out; echo err >&2'
	for wiring in '"$@" >out 2>err' '{ "$@" 2>&1 >&7 | cat; } 7>&1 | cat' 'connect socket "$@" 2>err' 'connect terminal "$@" 2>>err'; do
		sh -c "$wiring" sh start_telemetry_run.sh --no-plots -- sh -c "$job" >seen
		is "$(cat "$(log SIMLOG)") $(unstamped output) $(unstamped stderr)" 'out out err'
		rm -r runs
	done
	record -- sh -c "$job" >out 2>&1
	is "$(xargs <"$(log SIMLOG)"), $(field stdout) $(field stderr) [$(find runs -name 'stderr*')]" 'out err, file stdout []'
}

test_a_file_is_copied_from_where_the_job_began() {
	seq 1000 >old
	record -- echo new >>old
	record -- echo over 1<>old
	{
		echo before
		record -- echo between
		echo after
	} >out
	is "$(cat runs/2*/SIMLOG_* | sort | xargs)" 'between new over'
}

test_dev_null_is_copied_only_on_request() {
	record -- sh -c '[ -c /dev/stdout ] && echo go' >/dev/null
	is "$(field status) $(wc -c <"$(log SIMLOG)")" '0 0'
	exits 0 telemetry_report.sh --phase go runs/latest
	has err 'record with --flush'
	rm -r runs
	record --flush -- echo go >/dev/null
	is "$(cat "$(log SIMLOG)")" go
}

# stamp_of TEXT: the time of the line in the stamped output that starts so.
stamp_of() {
	awk -v text="$1" 'index(substr($0, 19), text) == 1 { print $1 }' "$(log output)"
}

test_each_redraw_has_its_time_and_so_has_a_line_after_one() {
	job='draw() { date +%s.%N >$1; printf "$2"; until grep -qs $1 runs/2*/output_*; do sleep 0.02; done; sleep 0.01; }
		draw one "\rone 1/3"; draw two "\rtwo 2/3"; draw glued "glued\n"; draw three "\rthree\r     \r"; draw after "after\n"
		draw four four; draw five "\b\b\b\bfive"; date +%s.%N >end'
	for wiring in '>out' '| cat'; do
		sh -c "start_telemetry_run.sh --no-plots -- sh -c \"\$0\" $wiring" "$job" >seen
		is "$(unstamped output | tr -d '\r\b' | xargs -d '\n' printf '[%s]')" '[one 1/3][two 2/3][glued][three][     ][after][four][five]'
		for pair in one:two two:glued glued:three three:after after:four four:five; do
			between "$(cat ${pair%:*})" "$(stamp_of ${pair%:*})" "$(cat ${pair#*:})"
		done
		rm -r runs
	done
}

test_binary_data_is_not_copied() {
	seq 400000 | gzip >data
	record -- sh -c 'echo before; cat data; head -c 100000 /dev/zero; echo after' | cat >out
	is "$(cat "$(log SIMLOG)")" "$(printf '%s\n' before '[trun: binary data is not copied]' after)"
	is "$(unstamped output)" "$(cat "$(log SIMLOG)")"
	rm -r runs
	# Wherever the pieces begin and end.
	for size in 777 4096 5000; do
		trun -o runs -- dd if=data bs=$size status=none | cat >out
		is "$(cat runs/latest/SIMLOG*)" '[trun: binary data is not copied]'
	done
	rm -r runs
	printf 'größe\0\033[1m温度\033[0m\tf\374r\a\n' >text
	record -- cat text >out
	cmp text "$(log SIMLOG)"
}

test_past_their_share_the_copies_keep_both_ends() {
	exits 0 record --max-size 400k -- sh -c 'seq 300000; seq 300000 >&2'
	between 100000 "$(cat runs/2*/*.dat | wc -c)" 400000
	for kind in SIMLOG output stderr; do
		unstamped $kind >kept
		head=$(($(grep -n gap kept | cut -d : -f 1) - 1)) tail=$(sed '1,/gap/d' kept | wc -l)
		between 100 "$head" 299999
		between 100 "$tail" 299999
		{
			seq "$head"
			seq $((300001 - tail)) 300000
		} >expected
		# The beginning may end within a line.
		is "$(grep -v gap kept | diff - expected | grep -c '^<')" "$(sed -n "${head}p" kept | grep -vcx "$head")"
		between 1e9 "$(field ${kind}_cut_at)" 1e11
	done
	is "$(grep gap "$(log SIMLOG)" | tr -d 0-9)" '[trun: gap:  bytes are left out here, for --max-size]'
	between 0 $(($(grep -v gap "$(log SIMLOG)" | wc -c) + $(grep gap "$(log SIMLOG)" | tr -cd 0-9) - $(wc -c <out))) 1
}

test_the_end_of_the_output_is_on_the_disk_before_a_kill() {
	start_telemetry_run.sh --max-size 100k -- sh -c 'seq 100000; until [ -e stop ]; do sleep 0.05; done' >out &
	eventually sh -c 'grep -qx 100000 runs/2*/SIMLOG*'
	kill -s KILL $!
	: >stop
	between 1000 "$(wc -c <"$(log SIMLOG)")" 12500
}

test_a_flood_keeps_both_ends_unless_all_is_asked_for() {
	seq 6000000 >lines
	for wiring in '>out' '| cat >out'; do
		sh -c "trun -o runs -- cat lines $wiring"
		cmp lines out
		cmp -n 15000000 lines "$(log SIMLOG)"
		is "$(tail -n 1000 "$(log SIMLOG)" | cksum)" "$(tail -n 1000 lines | cksum)"
		gaps=$(grep -c 'gap: [0-9]* bytes came too fast' "$(log SIMLOG)")
		between 0 $(($(grep -v gap "$(log SIMLOG)" | wc -c) + $(field output_lost_bytes) - $(wc -c <lines))) "$gaps"
		rm -r runs
		sh -c "trun -o runs --max-size none -- cat lines $wiring"
		cmp lines "$(log SIMLOG)"
		rm -r runs
	done
}

# flushes_in_time COMMAND...: it prints a line, and reads one that comes only once that is in the log.
flushes_in_time() {
	for wiring in '>out' '| cat'; do
		{
			eventually sh -c 'grep -q step runs/2*/lines_*'
			date +%s.%N >seen
			echo 1
		} | sh -c "\"\$@\" $wiring" sh "${recorder:-trun}" -o runs --flush --stamped lines -- "$@"
		between "$(field start)" "$(cut -d ' ' -f 1 "$(log lines)")" "$(cat seen)"
		rm -r runs seen
	done
}

make_c_program() {
	printf '#include <stdio.h>\nint main(void) { puts("step"); return !getchar(); }\n' | cc -x c -o program -
}

test_flush_in_c() {
	make_c_program
	flushes_in_time ./program
}

test_flush_in_cpp() {
	printf '#include <iostream>\n#include <unistd.h>\nint main() { char c; std::cout << "step\\n"; return !read(0, &c, 1); }\n' |
		g++ -x c++ -o program -
	flushes_in_time ./program
}

test_flush_in_fortran() {
	needs gfortran
	printf 'print *, "step"\nread *, i\nend\n' >program.f90
	gfortran -o program program.f90
	flushes_in_time ./program
	# A file of the job's own stays buffered, so what a program wrote before it is killed is not there.
	printf 'write(*, "(a)", advance="no") "row"\ncall stop_now\nend\nsubroutine stop_now\ncall kill(getpid(), 9)\nend\n' >program.f90
	gfortran -o program program.f90
	exits 137 trun -o runs --flush -- sh -c './program; ./program >own'
	is "$(cat out), $(wc -c <own)" 'row, 0'
}

test_flush_in_perl() {
	needs perl
	flushes_in_time perl -e 'print "step\n"; <STDIN>'
	# It still knows that stdout is no terminal, and writes no part of a line.
	exits 137 trun -o runs --flush -- perl -e 'print -t STDOUT ? "tty\n" : "file\n"; print "part"; kill 9, $$'
	is "$(cat out)" file
}

test_flush_in_python() {
	needs python3
	flushes_in_time python3 -c 'import os; print("step"); os.read(0, 1)'
	# The user's own sitecustomize still runs, and nothing else changes.
	mkdir mine
	echo 'print("mine")' >mine/sitecustomize.py
	show='import sys; print(sys.path, sys.stdout.write_through, type(sys.stdout.buffer), sys.modules["sitecustomize"].__file__)'
	PYTHONPATH=mine python3 -c "$show" >alone
	PYTHONPATH=mine trun -o runs --flush python3 -c "$show" >recorded
	diff alone recorded
}

test_flush_works_from_any_prefix() {
	export XDG_CACHE_HOME="$PWD/cache"
	make_c_program
	for prefix in 'a b' a:b; do
		mkdir -p "$prefix/bin"
		cp "$BUILD/bin/trun" "$prefix/bin"
		cp -R "$BUILD/libexec" "$prefix"
		recorder="./$prefix/bin/trun" flushes_in_time ./program
	done
}

test_flush_leaves_the_jobs_own_pipes_alone() {
	record --flush -- sh -c 'count_signals buffered | cat' >out &
	eventually test -s pid
	sleep 0.5
	is_empty out
	: >stop
	wait $!
	is "$(cat out)" ready
}

test_the_library_of_flush_loads_on_an_old_node() {
	objdump -T "$BUILD/libexec/telemetry/flush/line_buffer.so" >symbols
	has symbols setvbuf
	no_match -E '_chk|GLIBC_2\.(1[89]|[2-9][0-9])' symbols
}

# A C program with three phases of steps, which notes on stderr how long each took.
make_phases() {
	cc -x c -o phases - <<-'END'
		#include <stdio.h>
		#include <stdlib.h>
		#include <time.h>
		#include <unistd.h>
		static double now(void) { struct timespec t; clock_gettime(CLOCK_REALTIME, &t); return t.tv_sec + t.tv_nsec / 1e9; }
		int main(int argc, char **argv) {
			FILE *truth = fopen("truth", "w");
			for (int phase = 0; phase < 3; phase++) {
				double start = now();
				for (int step = 0; step <= 5; step++) {
					char stamp[40] = "";
					if (argc > 2)
						sprintf(stamp + strftime(stamp, 30, "%F %T", localtime(&(time_t){now()})), ",%03d ", (int)((long)(now() * 1000) % 1000));
					step ? printf("%sstep %d%*s\n", stamp, step, atoi(argv[1]), "") : printf("%sPHASE %c\n", stamp, 'a' + phase);
					usleep(step < 5 ? 100000 * (phase + 1) : 0);
				}
				fprintf(truth, "%f\n", now() - start);
			}
		}
	END
}

# phases_are_true: each phase of the report took what the program has measured.
phases_are_true() {
	exits 0 telemetry_report.sh --phase 'PHASE (\w)' runs/latest
	lacks out 'left out'
	awk '$1 == "phase" { print $3 }' runs/latest/tables/phases.tsv | paste - truth >pairs
	is "$(awk 'NF == 2 && ($1 - $2) ^ 2 < 0.2 ^ 2' pairs | wc -l)" 3
}

test_output_from_a_buffer_gives_no_phases_and_names_the_cure() {
	make_phases
	# All at the exit, and in blocks.
	for width in 1 1000; do
		record -- ./phases $width >printed
		exits 0 telemetry_report.sh --phase 'PHASE (\w)' --step '^step' runs/latest
		tr -s '\n ' ' ' <out >summary
		has summary 'record with --flush'
		has runs/latest/report.html 'record with --flush'
		is "$(column source runs/latest/tables/phases.tsv)" run
		exits 0 tcheck --phase PHASE runs/latest
		has err 'record with --flush'
	done
}

test_a_pattern_implies_flush() {
	make_phases
	record --phase PHASE -- ./phases 1 | cat >printed
	phases_are_true
}

test_output_from_a_buffer_is_timed_by_its_own_stamps() {
	make_phases
	TZ=Asia/Kolkata record -- ./phases 1 stamped >printed
	phases_are_true
}

test_phases_come_from_stderr_too() {
	make_phases
	record -- sh -c 'stdbuf -oL ./phases 1 >&2; echo done' >printed 2>logged
	phases_are_true
}

test_lines_that_wait_for_a_slow_reader_give_no_false_phases() {
	job='echo PHASE a; yes | head -c 80000; sleep 0.3; echo PHASE b; : >printed; sleep 1; echo PHASE c; sleep 0.3'
	record --flush -- sh -c "$job" | {
		eventually test -e printed
		sleep 0.5
		cat >seen
	}
	cmp seen "$(log SIMLOG)"
	exits 0 telemetry_report.sh --phase 'PHASE (\w)' runs/latest
	is "$(column name runs/latest/tables/phases.tsv)" 'all c'
	has runs/latest/report.html 'slow reader'
}

test_a_flood_that_is_left_behind_does_not_hold_up_the_end() {
	{
		trun -o runs --max-size none -- sh -c '(until [ -e stop ]; do seq 1000000; done) & sleep 0.2'
		: >stop
	} | wc -l >count
	between 1000000 "$(cat count)" 1e12
}

# A job for sh -c that prints "NAME loss N" lines once the file "go" is there. It ends
# when the file "stop" is there, with the status in its second argument.
stepper='touch $0.began; until [ -e go ]; do sleep 0.02; done
	for i in 1 2 3; do echo "$0 loss $i"; done
	touch $0.printed; until [ -e stop ]; do sleep 0.02; done; exit $1'

# two_jobs FUNCTION: has it record the jobs a and b at the same time. It gets a name and a command.
two_jobs() {
	rm -rf a b ./*.began ./*.printed go stop
	"$1" a sh -c "$stepper" a 3 &
	eventually test -e a.began
	"$1" b sh -c "$stepper" b 0 &
	eventually test -e b.began
	touch go
	eventually test -e a.printed -a -e b.printed
	touch stop
	wait
}

# in_folder FOLDER COMMAND...
in_folder() {
	folder=$1
	shift
	TELEMETRY_DIR=$PWD/$folder record --flush -- "$@"
}

through_cat() {
	in_folder "$@" 2>&1 | cat
}

with_own_stdout() {
	in_folder "$@" >"$1.out"
}

# losses FOLDER: 1 if the report has the metric, or else 0. Its summary is in "out".
losses() {
	exits 0 telemetry_report.sh --metric 'loss (?<loss>\d+)' "$1/latest"
	grep -s loss "$1/latest/tables/metrics.tsv" | awk 'END { print NR }'
}

test_jobs_that_share_a_file_get_nothing_from_it() {
	two_jobs in_folder >joint 2>&1
	is "$(fact stdout_shared a/latest b/latest)" 'recorder recorder'
	is "$(losses b) $(losses a)" '0 0'
	has out 'No steps, phases or metrics are taken from stdout'
	has out "may not be the job's"
	has a/latest/report.html 'pipe its output through cat'
}

test_jobs_that_share_a_file_through_cat_or_only_for_stderr_keep_their_metrics() {
	for wiring in through_cat with_own_stdout; do
		two_jobs $wiring >joint 2>&1
		is "$(fact stdout_shared a/latest b/latest) $(losses a) $(losses b)" 'absent absent 1 1'
	done
}

test_a_script_that_writes_to_the_file_of_its_job_is_noticed() {
	(
		in_folder a sh -c "$stepper" a 0 &
		eventually test -e a.began
		seq 1000
		touch go stop
		wait
	) >joint 2>&1
	is "$(fact stdout_shared a/latest) $(losses a)" 'other 0'
}

test_a_file_is_not_shared_with_earlier_or_nested_recorders() {
	{
		in_folder a seq 1000
		in_folder b trun -o inner --tree tree -- seq 1000
	} >joint 2>&1
	is "$(fact stdout_shared a/latest b/latest inner/latest)" 'absent absent absent'
}

test_a_file_is_not_shared_for_output_that_wchar_lacks() {
	# Nobody waits for the writer here, so its count is lost, as that of mmap or splice is.
	in_folder a perl -e '$SIG{CHLD} = "IGNORE"; fork or exec "seq", 1000; wait' >joint 2>&1
	has joint 1000
	is "$(fact stdout_shared a/latest)" absent
}

test_a_file_is_not_shared_for_the_output_of_an_orphan() {
	orphan='(seq 1000; touch printed; until [ -e over ]; do sleep 0.02; done) &
		until [ -e stop ]; do sleep 0.02; done'
	(
		in_folder a sh -c "$orphan" &
		eventually test -e printed
		seq 10000 >elsewhere
		touch stop
		wait
	) >joint 2>&1
	touch over
	is "$(fact stdout_shared a/latest)" absent
}
