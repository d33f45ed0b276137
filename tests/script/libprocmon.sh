# shellcheck shell=sh disable=SC2016
# libprocmon in other programs, and the table and report of its files.

# shellcheck source=tests/support/processes.sh
. "$SUPPORT/processes.sh"

unset PROCMON_DIR PROCMON_INTERVAL
library=$BUILD/lib/libprocmon.so

# The two ways to link are those of procmon(3).
# shared COMPILER SOURCE [OPTION]...: makes ./program.
shared() {
	"$@" -o program -D_GNU_SOURCE -pthread -I"$BUILD/include" -Wl,--as-needed -L"$BUILD/lib" -Wl,-rpath,"$BUILD/lib" \
		-Wl,--push-state,--no-as-needed -lprocmon -Wl,--pop-state
}

static() {
	"$@" -o program -D_GNU_SOURCE -I"$BUILD/include" -u procmon_start "$BUILD/lib/libprocmon.a" -pthread -ldl
}

habit() {
	[ -x program ] || shared cc "$SUPPORT/programs/habits.c"
	exits 0 ./program "$1"
	is_empty err
	for file in procmon_*.txt; do is_valid_tree "$file"; done
	blocks2table --strict procmon_*.txt >table
}

# block NAME COLUMN
block() {
	latest "$1" "$2" table
}

test_library_the_four_ways_agree() {
	set -- name job hold 60 touch 40 burn 0.3 write 9 naps 200 thread beside
	export PROCMON_INTERVAL=0.05
	cc -D_GNU_SOURCE -o plain "$SUPPORT/tools/burden.c" -pthread
	procmon -i 0.05 -o growing ./plain "$@" until stop &
	eventually reaches job threads_count 2 growing
	cp growing command
	: >stop
	wait $!
	PROCMON_DIR=preloaded LD_PRELOAD=$library ./plain "$@" naps 1
	shared cc "$SUPPORT/tools/burden.c"
	PROCMON_DIR=relinked/below ./program "$@" naps 1
	printf '#include <procmon.h>\n__attribute__((constructor)) static void f(void) { procmon_start("all"); }\n' >calls.c
	static cc -D_exit=exit "$SUPPORT/tools/burden.c" calls.c
	PROCMON_DIR=calling ./program "$@" naps 1
	is "$(find . -name '*.blocks' | cut -d / -f 2)" calling
	for file in preloaded/*.txt relinked/below/*.txt calling/*.txt; do
		is "$(head -n 1 "$file")" "$(head -n 1 command)"
		is "${file##*/}" "procmon_$(uname -n)_$(latest job pid "$file").txt"
		is_valid_tree "$file"
		for name in rss_mib peak_rss_mib minor_faults_count wchar_mib threads_count; do
			near "$(latest job $name "$file")" "$(latest job $name command)" 4
		done
		near "$(latest job stack_mib "$file")" "$(latest job stack_mib command)" 0 0.02
		near "$(latest job voluntary_switches_count "$file")" "$(latest job voluntary_switches_count command)" 25
		between 0.3 "$(latest job cpu_s "$file")" 5
	done
}

test_library_shows_only_its_interface() {
	own='procmon_available_mib procmon_start procmon_start_ procmon_stop procmon_stop_'
	is "$(nm -g --defined-only "$BUILD/lib/libprocmon.a" | awk 'NF == 3 { print $3 }' | xargs)" "$own"
	is "$(nm -D --defined-only "$library" | awk '{ print $3 }' | xargs)" \
		"_Exit _exit execl execle execlp execv execve execvp execvpe fexecve initgroups $own setegid seteuid setgid setgroups setns setregid setresgid setresuid setreuid setuid unshare"
	nm -D -u "$library" >used
	no_match -E ' (malloc|calloc|realloc|stderr|stdout|abort)@' used
}

test_library_nested_blocks() {
	habit nest
	is "$(block grow calls_count) $(block outer calls_count) $(block 'left open' calls_count)" '2 1 1'
	is "$(block '\x3dodd\tname' calls_count) $(block "$(printf %255s '' | tr ' ' x)" calls_count)" '1 1'
	is "$(wc -l <table)" 8
	near "$(block grow rss_change_mib)" 60 0 2
	near "$(block grow largest_rss_change_mib)" 40 0 2
	near "$(block shrink rss_change_mib)" -40 0 2
	near "$(block outer rss_change_mib)" 20 0 2
	between 0.05 "$(block shrink total_s)" "$(block outer total_s)"
	is "$(latest outer depth_count procmon_*.blocks) $(latest shrink depth_count procmon_*.blocks)" '0 1'
	is "$(latest outer source procmon_*.blocks)" block
	between "$(column time procmon_*.txt | awk '{ print $1 - 1 }' OFMT=%f)" "$(latest outer time procmon_*.blocks)" "$(date +%s.%N)"
}

test_library_a_million_calls_make_few_rows() {
	habit hot
	is "$(block hot calls_count) $(block thread calls_count)" '1000000 4'
	between 4 "$(cat procmon_*.blocks | wc -l)" 2000
	rm procmon_*
	habit names
	is "$(cut -f 1 table | grep -c '^1$')" 10001
}

test_library_keeps_out_of_the_programs_descriptors() {
	export PROCMON_INTERVAL=0.01
	habit descriptors
	is "$(cat mine)" "$(printf %100s '' | tr ' ' x)"
	near "$(block after rss_change_mib)" 30 0 2
	is "$(block before calls_count)" 1
	mkfifo pipe
	LD_PRELOAD=$library sh -c 'exec >&-; until [ -e stop ]; do sleep 0.05; done' >pipe &
	cat pipe
	: >stop
	wait $!
}

test_library_lets_a_program_end_by_pthread_exit() {
	habit pthread_exit
	is "$(cat out) $(block late calls_count)" 'buffered 1'
	PROCMON_DIR=/dev/null/none exits 0 ./program pthread_exit
	is "$(cat out)" buffered
}

test_library_survives_fork_in_threads() {
	habit fork
	is "$(block parent calls_count) $(block child calls_count) $(block '(whole run)' calls_count)" '40 40 41'
}

test_library_survives_vfork() {
	habit spawn
	is "$(block around calls_count) $(block after calls_count) $(block '(whole run)' calls_count)" '1 1 1'
}

test_library_survives_exec() {
	habit exec
	is "$(for name in before open after deep '(whole run)'; do block "$name" calls_count; done | xargs)" '1 1 1 1024 1'
}

test_library_leaves_signals_alone() {
	export PROCMON_INTERVAL=0.001
	habit signal
	habit handler
}

test_library_stops_at_a_full_disk() {
	export PROCMON_INTERVAL=0.001
	habit errno
	rm procmon_*
	prlimit --fsize=1500 ./program errno
	is_valid_tree procmon_*.txt
	prints_nothing tail -qc 1 procmon_*
	rm procmon_*
	prlimit --fsize=0 ./program errno
	prlimit --nofile=4 ./program nest
	PROCMON_DIR=/dev/null/none exits 0 ./program errno
	is_empty out err
}

test_library_preloaded_into_shells() {
	mkdir below
	for shell in sh bash; do
		LD_PRELOAD=$library exits 3 $shell -c 'echo $$; cd below; seq 3 | (cat; :) | wc -l; exec sh -c "exit 3"'
		is "$(sed 1d out)" 3
		is_empty err
		prints_nothing ls below
		is "$(column name procmon_*_"$(head -n 1 out)".txt | awk '{ print $1, $NF }')" "$shell sh"
	done
	is "$(grep -l 'wc$' procmon_*.txt | wc -l)" 2
	for file in procmon_*.txt; do is_valid_tree "$file"; done
}

test_library_leaves_an_older_process_its_file() {
	sh -c 'printf "time\tpid\n1500000000.000\t$$\n" | tee old >"procmon_$(uname -n)_$$.txt"; echo $$ >pid
		LD_PRELOAD=$0 exec env true' "$library"
	cmp old procmon_*_"$(cat pid)".txt
	is "$(latest true pid procmon_*_"$(cat pid)"_2.txt)" "$(cat pid)_2"
}

test_library_linked_and_preloaded_records_once() {
	static cc "$SUPPORT/programs/habits.c"
	LD_PRELOAD=$library exits 0 ./program pthread_exit
	is_valid_tree procmon_*.txt
	is "$(latest late calls_count procmon_*.blocks)" 1
}

test_library_lets_a_program_into_a_namespace() {
	unshare --user true || skip 'no user namespaces here'
	LD_PRELOAD=$library exits 0 unshare --user true
	is_valid_tree procmon_*.txt
}

test_library_lets_a_program_change_its_user() {
	set -- setpriv --reuid=54321 --regid=54321 --clear-groups id -G
	"$@" || skip 'only root can'
	LD_PRELOAD=$library exits 0 "$@"
	is "$(cat out)" 54321
	rm procmon_*
	habit setuid
	near "$(latest program rss_mib procmon_*.txt)" 40 0 5
}

test_library_has_a_small_stack() {
	shared cc "$SUPPORT/programs/habits.c"
	between 1400 "$(prlimit --stack=$((1000 << 20)) --as=$((1500 << 20)) ./program available)" 1500
	is_valid_tree procmon_*.txt
	# Thread-local variables come out of it.
	for size in 120000 9000000; do
		rm procmon_*
		echo "_Thread_local char large[$size]; int main(void) { return large[1]; }" | cc -x c -o plain -
		LD_PRELOAD=$library ./plain
		is_valid_tree procmon_*.txt
	done
}

test_library_lets_a_program_end_by_the_bare_system_call() {
	shared cc "$SUPPORT/programs/habits.c"
	for interval in 0.05 1000; do
		PROCMON_INTERVAL=$interval exits 3 timeout -s KILL 20 ./program SYS_exit
	done
	is "$(cat procmon_*.blocks | grep -c 'open$')" 2
}

test_library_in_a_program_with_thread_sanitizer() {
	{ cc -fsanitize=thread -D_GNU_SOURCE -o plain "$SUPPORT/tools/burden.c" && ./plain; } || skip 'no ThreadSanitizer here'
	shared cc -fsanitize=thread "$TESTS/../examples/leak.c"
	exits 0 ./program 0
	is_empty err
}

test_library_tells_the_memory_left() {
	habit available
	between 1 "$(cat out)" "$(awk '/^MemTotal/ { print $2 / 1024 }' /proc/meminfo)"
	between 200 "$(prlimit --stack=8000000 --as=$((256 << 20)) ./program available)" 255
}

test_library_from_cpp() {
	needs g++
	printf '#include <procmon.h>\nint main() { try { procmon_block b("scope"); throw 1; } catch (int) {} procmon_block b("next"); }\n' >main.cc
	static g++ -Wall -Werror main.cc
	./program
	is "$(column name procmon_*.blocks) $(column depth_count procmon_*.blocks)" 'scope next 0 0'
}

test_library_from_fortran() {
	[ -f "$BUILD/include/procmon.mod" ] || skip 'built without gfortran'
	cat >main.f90 <<-'END'
		use procmon
		character(len=20) :: name = 'solve'
		call procmon_start(name)
		call procmon_stop('solve')
		call procmon_start('next')
		if (.not. procmon_available_mib() > 1) stop 1
		end
	END
	shared gfortran main.f90
	./program
	is "$(column name procmon_*.blocks) $(column depth_count procmon_*.blocks)" 'solve next 0 0'
}

test_library_files_land_in_the_run() {
	shared cc "$SUPPORT/programs/habits.c"
	trun -o runs ./program recurse
	is_valid_tree runs/latest/procmon/procmon_*.txt
}

test_library_is_installed() {
	make_here PREFIX="$PWD/root" install
	(BUILD=$PWD/root && shared cc "$TESTS/../examples/leak.c")
	./program 0
	[ -f root/share/man/man3/procmon.3 ]
	[ -f root/include/procmon.f90 ]
	is "$(find . -name 'procmon_*.txt' | wc -l)" 4
}

test_example_of_a_leak() {
	shared cc -O2 "$TESTS/../examples/leak.c"
	PROCMON_INTERVAL=0.05 ./program 0.5
	is "$(for file in procmon_*.txt; do latest program rss_mib "$file"; done | sort -n | awk '{ print int($1 / 50) }' | xargs)" '0 0 0 4'
	blocks2table procmon_*.txt >table
	is "$(block step calls_count)" 200
	between 198 "$(block step rss_change_mib)" 225
}

test_example_of_phases() {
	shared cc -O2 "$TESTS/../examples/phases.c"
	PROCMON_INTERVAL=0.05 ./program 0.6
	blocks2table procmon_*.txt >table
	is "$(block compute calls_count) $(block checkpoint calls_count) $(latest program wchar_mib procmon_*.txt)" '3 3 96'
	between 0.28 "$(block compute total_s)" "$(block '(whole run)' total_s)"
	between 0.28 "$(block checkpoint total_s)" "$(block '(whole run)' total_s)"
}

two_processes() {
	header='time pid source duration_s depth_count calls_count total_s longest_s rss_change_mib largest_rss_change_mib name'
	printf '%s\n' 'time pid rss_mib name' '100 1 10 a' '104 1 30 a' '110 1 nan a' | tr ' ' '\t' >procmon_h_1.txt
	printf '%s\n' 'time pid rss_mib name' '101 2 10 a' '107 2 6 a' | tr ' ' '\t' >procmon_h_2.txt
	printf '%s\n' "$header" '103 1 block 1 1 3 0.5 0.25 -3 -1 io' '100 1 block 4 0 1 4 4 20 20 solve' | tr ' ' '\t' >procmon_h_1.blocks
	printf '%s\n' "$header" '101 2 block 2 0 1 2 2 nan nan solve' '104 2 block 1 0 2 1 0.75 -2 -0.5 io' | tr ' ' '\t' >procmon_h_2.blocks
}

test_blocks2table() {
	two_processes
	printf '%s\n' 'calls_count,total_s,mean_s,longest_s,rss_change_mib,mean_rss_change_mib,largest_rss_change_mib,name' \
		2,6,3,4,20,20,20,solve 5,1.5,0.3,0.75,-5,-1,-0.5,io '2,16,8,10,16,8,20,(whole run)' | tr , '\t' >expected
	blocks2table procmon_*.txt | diff expected -
	gzip procmon_h_1.*
	sed -i 's/$/\r/' procmon_h_2.*
	blocks2table procmon_* | diff expected -
	blocks2table -f json procmon_* | grep -q '"solve"'
	echo 'Killed' >>procmon_h_2.blocks
	refuses 'procmon_h_2.blocks:4' blocks2table --strict procmon_*
	diff expected out
	refuses 'no file of procmon' blocks2table "$GOLDEN/gpus.tsv"
	refuses 'No such file' blocks2table procmon_h_3.txt
}

test_procmon_report() {
	shared cc "$TESTS/../examples/leak.c"
	PROCMON_DIR='a b' PROCMON_INTERVAL=0.05 ./program 0.2
	exits 0 procmon_report.sh -o report.ps 'a b'/*
	blocks2table 'a b'/*.txt | cmp - out
	is "$(grep -c '^%%Page:' report.ps)$(cat err)" 8
	LD_PRELOAD=$library sleep 0.02
	exits 0 procmon_report.sh procmon_*.txt
	is "$(grep -c '^%%Page:' procmon.ps)" 7
	refuses 'No such file' procmon_report.sh missing.txt
	exits 2 procmon_report.sh
}
