# shellcheck shell=sh disable=SC2016
# The differential test: a job runs alone and recorded, with its stdout and stderr wired in many ways,
# and must leave the same bytes in the same order, the same files and the same status.

unset PYTHONUNBUFFERED
export HERE="$PWD"

# Each runs "$@", and leaves what that wrote in the files "out" and "err".
wirings='
files       "$@" >out 2>err
one-file    "$@" >out 2>&1
appended    echo old >out; echo old >err; "$@" >>out 2>>err
one-append  echo old >out; "$@" >>out 2>>out
overwritten seq 1000 >out; "$@" 1<>out 2>err
pipes       { "$@" 2>&1 >&7 7>&- | cat >err; } 7>&1 | cat >out
one-pipe    "$@" 2>&1 | cat >out
socket      connect socket "$@" >out 2>err
terminal    connect terminal "$@" >out 2>err
one-term    connect terminal sh -c "exec \"\$@\" 2>&1" sh "$@" >out
full        "$@" >/dev/full 2>err
full-both   "$@" >/dev/full 2>&1
null        "$@" >/dev/null 2>err
null-append "$@" >>/dev/null 2>&1
closed      "$@" >&- 2>err
closed-both "$@" >&- 2>&-'
all=$(echo "$wirings" | awk 'NF { print $1 }')

# run_as NAME WIRING JOB [RECORDER...]: runs a line of shell in a new folder, which is then called NAME.
run_as() {
	name=$1 line=$(echo "$wirings" | sed -n "s/^$2  *//p") job=$3
	shift 3
	mkdir job
	# The shell that keeps the status must not say how the job ended.
	(cd job && sh -c "$line" sh sh -c '"$@"; echo $? >status' sh "$@" sh -c "$job") </dev/null || :
	mv job "$name"
}

# Takes the recorder's first and last line out of the files.
remove_our_lines() {
	for file in recorded/out recorded/err; do
		[ ! -f $file ] || sed -i -z -e 's/start_telemetry_run.sh: recording to [^\n]*\n//' \
			-e 's/start_telemetry_run.sh: the run is in [^\n]*\n//' $file
	done
}

# runs_alike 'WIRING...' JOB [OPTION]...
runs_alike() {
	chosen=$1 job_line=$2
	shift 2
	for wiring in $chosen; do
		run_as alone "$wiring" "$job_line"
		run_as recorded "$wiring" "$job_line" start_telemetry_run.sh --no-plots --out "$HERE/runs" "$@" --
		remove_our_lines
		[ -s alone/status ] || fail "$wiring: the job did not run"
		diff -r alone recorded >differences || fail "$wiring, $job_line: $(head -c 1000 differences)"
		grep -q '^status' runs/latest/RUNINFO_* || fail "$wiring: nothing was recorded"
		rm -rf last
		mv recorded last
		rm -r alone runs
	done
}

test_alike_lines_in_their_order() {
	runs_alike "$all" 'for i in $(seq 200); do echo "out $i"; echo "err $i" >&2; done; printf "no newline"; exit 3'
	is "$(cat last/status)" 3
}

test_alike_binary_data_and_redraws() {
	seq 300000 | gzip >data
	runs_alike "$all" 'printf "a\r\nb\rc\r\r\n\033[1m\t\377"; cat ../data; printf "\r 50%%\r100%%\n" >&2'
}

test_alike_environment_and_settings() {
	runs_alike "$all" 'exec 8>seen; env | grep -v ^PROCMON_DIR= | sort >&8; umask >&8; ulimit -a >&8
		grep -E "^Sig(Blk|Ign)|^Cpus_allowed:" /proc/self/status >&8
		for n in 0 1 2 3 4 5 6 7; do
			[ ! -e /proc/$$/fd/$n ] || echo "$n $(stat -L -c %F /proc/$$/fd/$n | sed s/empty.//) $([ ! -t $n ] || stty -a <&$n)" >&8
		done'
	has last/seen PATH=
}

test_alike_a_failed_write_keeps_the_source() {
	job='seq 1000 >src; gzip -fnc src && rm src'
	runs_alike "$all" "$job"
	for option in --no-plots --flush; do
		runs_alike full "$job" $option
		is "$(cat last/status) $(wc -l <last/src)" '1 1000'
	done
}

test_alike_with_flush() {
	runs_alike "$all" 'seq 30000 && echo done >&2 && : >finished' --flush
}

test_alike_with_flush_a_full_disk_is_seen_at_the_close() {
	for last in fclose fflush; do
		printf '#include <stdio.h>\nint main(void) { fwrite("a\\nb\\n", 1, 4, stdout); return %s(stdout) != 0; }' $last |
			cc -x c -o program -
		runs_alike 'full files' 'trap "" XFSZ; ulimit -f 0; ../program' --flush
		is "$(cat last/status)" 1
	done
}

test_alike_seeking_and_syncing() {
	cc -o patch_header "$SUPPORT/programs/patch_header.c"
	for option in --no-plots --flush; do
		runs_alike 'appended overwritten pipes terminal full closed files' '../patch_header; sync /dev/stdout' $option
		is "$(xargs <last/out)" 'len=0005 data'
	done
}

test_alike_reopening_and_further_descriptors() {
	runs_alike 'files appended pipes one-pipe terminal null' 'echo a; echo b >>/dev/stdout; echo c >/dev/stdout; echo d'
	trun -o runs -- sh -c 'for i in $(seq 300); do echo $i; echo $i >&3; done' 3>&1 2>/dev/null | cat >out
	seq 300 | sed p | cmp - out
}

test_alike_a_print_that_signals_interrupt() {
	needs python3
	for option in --no-plots --flush; do
		runs_alike 'pipes files' 'python3 "$SUPPORT/programs/interrupted_print.py"' $option
		is "$(wc -c <last/out)" 200000000
	done
}

test_alike_rows_of_a_pool() {
	needs python3
	for option in --no-plots --flush; do
		runs_alike files 'python3 "$SUPPORT/programs/pool_rows.py" >rows; sort -o rows rows' $option
		is "$(grep -c '^[0-3],[0-9]*,ok$' last/rows)" 8000
		for wiring in files one-pipe socket; do
			run_as $wiring $wiring 'python3 "$SUPPORT/programs/pool_rows.py"' start_telemetry_run.sh --no-plots -o runs $option --
			is "$(grep -c '^[0-3],[0-9]*,ok$' $wiring/out)" 8000
			rm -r $wiring
		done
	done
}

# whole_records FILE SIZE: how many of its lines have that size, and only one letter.
whole_records() {
	awk -v size="$2" 'length == size - 1 && /^(a+|b+|c+|d+)$/' "$1" | wc -l
}

# make_records SIZE COUNT: the files a to d, which dd then writes a line at a time.
make_records() {
	for letter in a b c d; do
		record=$(head -c $(($1 - 1)) /dev/zero | tr '\0' $letter)
		yes "$record" | head -n "$2" >$letter
	done
}

test_alike_records_that_are_appended() {
	make_records 20000 500
	start_telemetry_run.sh --no-plots -o runs -- sh -c 'for f in a b c d; do dd if=$f bs=20000 status=none & done; wait' >>out
	is "$(whole_records out 20000)" 2000
}

test_alike_records_of_several_recorders_on_one_pipe() {
	for size in 100 3000 4096; do
		make_records $size 3000
		for letter in a b c d; do trun -o runs -- dd if=$letter bs=$size status=none & done | cat >out
		is "$(whole_records out $size)" 12000
	done
}

test_alike_a_pipe_that_is_read_after_the_end() {
	for job in 'for i in $(seq 300); do echo "line $i"; sleep 0.002; done' \
		'for i in $(seq 8); do head -c 5000 /dev/zero; sleep 0.02; done'; do
		timeout 60 connect late-pipe sh -c "$job" >alone
		timeout 60 connect late-pipe trun -o runs -- sh -c "$job" >recorded
		cmp alone recorded
	done
	# With no room for the recorder's own lines, and in a socket that is no longer called writable.
	for case in late-pipe:65536 late-pipe:61440 late-socket:100000; do
		timeout 60 connect "${case%:*}" sh -c 'exec trun -o runs -- head -c "$0" /dev/zero 2>&1' "${case#*:}" >recorded
		is "$(tr -cd '\0' <recorded | wc -c)" "${case#*:}"
	done
}

test_alike_a_reader_that_leaves() {
	{ trun -o runs -- sh -c 'until [ -e left ]; do sleep 0.02; done; sleep 1; echo late' || echo $? >status; } |
		{ exec <&-; : >left; }
	is "$(cat status)" 141
	# The reader sees the end of the output when the job closes it.
	trun -o runs -- sh -c 'exec >&-; until [ -e seen ]; do sleep 0.02; done' | { cat; : >seen; }
}

# relay_of PID: that child of a recorder.
relay_of() {
	children=$(cat "/proc/$1/task/$1/children")
	for child in $children; do
		! grep -qsx stdout-relay "/proc/$child/comm" || echo "$child"
	done | grep .
}

# kill_relay: kills that of the recorder whose pid is in "recorder", and waits for the next.
kill_relay() {
	relay=$(eventually relay_of "$(cat recorder)")
	kill -s KILL "$relay"
	eventually test ! -e "/proc/$relay"
}

test_alike_when_the_relay_is_killed_in_a_flood() {
	seq 100000 >block
	{
		trun -o runs -- sh -c 'echo $PPID >recorder; while [ ! -e stop ]; do cat block; echo >>count; done'
		echo $? >status
	} | cksum >sum &
	eventually test -s count
	for _ in 1 2 3 4 5; do kill_relay; done
	: >stop
	wait
	is "$(cat status) $(cat sum)" "0 $(while read -r _; do cat block; done <count | cksum)"
}

test_alike_when_the_relay_is_killed_at_rest() {
	for kind in socket terminal; do
		connect $kind trun -o runs -- sh -c 'echo $PPID >recorder; echo a; until [ -e stop ]; do sleep 0.02; done; echo b' >out &
		eventually sh -c 'grep -q a runs/latest/SIMLOG*'
		kill_relay
		: >stop
		wait $!
		is "$(tr -d '\r' <out | xargs)" 'a b'
		is "$(cat runs/latest/SIMLOG* | xargs)" 'a [trun: gap: the copying was interrupted] b'
		rm -r stop runs
	done
}

test_alike_when_the_relay_is_killed_and_a_process_stays_behind() {
	trun -o runs --tree tree -- sh -c 'echo $PPID >recorder; until [ -e go ]; do sleep 0.02; done
		(until [ -e stop ]; do sleep 0.05; done; echo late) &' 2>err | cat >out &
	eventually test -s recorder
	kill_relay
	: >go
	eventually grep -q 'the run is\|not answer' err
	: >stop
	wait
	lacks err 'not answer'
	is "$(cat out)" late
}

test_alike_under_a_limit_of_cpu_time() {
	{
		prlimit --cpu=1 trun -o runs -- sh -c 'for i in $(seq 600); do head -c 10000000 /dev/zero; done'
		echo $? >status
	} | wc -c >count
	is "$(cat status) $(cat count)" '0 6000000000'
}

# on_small_disk SIZE COMMAND...: the folder "disk" is a file system of that size meanwhile.
on_small_disk() {
	mkdir -p disk
	unshare -rm sh -c 'mount -t tmpfs -o "size=$0" none disk && exec "$@"' "$@"
}

test_alike_on_a_small_disk() {
	needs_namespaces
	seq 6000000 | head -c 40000000 >data
	on_small_disk 100000000 sh -ec '
		start_telemetry_run.sh -o disk/runs -- sh -c "cat data; cat data >&2" >disk/res 2>err
		cmp data disk/res; du -sk disk/runs >used; ls disk/runs/latest/report.html; head -n 1 disk/runs/latest/SIMLOG*' >out
	between 1000 "$(cut -f 1 used)" 9765
	is "$(tail -n 1 out)" 1
	on_small_disk 1000000 sh -ec 'start_telemetry_run.sh -o disk/runs -- head -c 900000 data >disk/res 2>err; wc -c <disk/res' >out
	is "$(cat out)" 900000
	has err 'nearly full; the command runs unrecorded'
}

# alike_with_and_without_flush PROGRAM
alike_with_and_without_flush() {
	for option in --no-plots --flush; do
		runs_alike 'pipes files' "../$1; sh -c ../$1" $option
		is "$(xargs <last/out) $(cat last/status) [$(cat last/err)]" 'hello hello 7 []'
	done
}

hello='int puts(const char *); int main(void) { puts("hello"); return 7; }'

test_alike_a_musl_program() {
	echo "$hello" | musl-gcc -x c -o program - 2>/dev/null || skip 'no musl-gcc'
	alike_with_and_without_flush program
	# On other machines than x86, musl loads the library.
	LD_PRELOAD=$BUILD/libexec/telemetry/flush/line_buffer.so exits 7 ./program
}

test_alike_a_32_bit_program() {
	{ echo "$hello" | x86_64-linux-gnu-gcc -m32 -x c -o program - 2>/dev/null && ./program | grep -q hello; } || skip 'no 32-bit programs here'
	alike_with_and_without_flush program
}

test_alike_a_sanitized_program() {
	echo "$hello" | cc -fsanitize=address -x c -o program - || skip 'no AddressSanitizer'
	export ASAN_OPTIONS="${ASAN_OPTIONS-}:detect_leaks=0"
	alike_with_and_without_flush program
}

test_alike_in_a_container() {
	needs_namespaces
	echo "$hello" | cc -x c -o inner -
	# As in Apptainer, the environment goes in, and the toolkit's files do not.
	printf '#!/bin/sh\n%s\n' 'exec unshare -rm sh -c "mount -t tmpfs none \"\$BUILD/libexec\" && exec ../inner"' >program
	chmod +x program
	alike_with_and_without_flush program
}
