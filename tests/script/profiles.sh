# shellcheck shell=sh
# prof2table and mpip2table.

gprof=$FIXTURES/profile/gprof.txt
perf=$FIXTURES/profile/perf.txt
verbose=$FIXTURES/mpip/solver.2.mpiP
concise=$FIXTURES/mpip/solver.16.concise.mpiP

# of NAME COLUMN: a cell of the row of "out" that ends in NAME.
of() {
	awk -F '\t' -v name="$1" 'NR == 1 || $NF == name' out >row
	column "$2" row
}

test_profiles_as_people_save_them() {
	for save in cat gzip 'sed s/$/\r/' 'sed 1s/^/\xef\xbb\xbf/' 'sed G' 'head -c -1' 'sed s/\x20*$//' \
		'sed 1iJob\x2012' 'sed -E s/([0-9])\.([0-9]+[%\x20])/\1,\2/g'; do
		$save <"$gprof" | succeeds prof2table --strict | diff "$GOLDEN/profile-gprof.tsv" -
		$save <"$perf" | succeeds prof2table --strict | diff "$GOLDEN/profile-perf.tsv" -
		$save <"$verbose" | succeeds mpip2table --strict "$concise" - | diff "$GOLDEN/scaling.tsv" -
	done
}

test_profile_of_gprof_without_one_part() {
	sed '/Call graph/,$d' "$gprof" >flat
	exits 0 prof2table --strict flat
	is "$(column total_s)" '6 8.5 1 nan 0'
	sed 's/ms\/call/us\/call/g' flat | prof2table >out
	is "$(of solve total_s)" 2.506
	sed '1,/Call graph/d' "$gprof" | prof2table | diff "$GOLDEN/profile-gprof.tsv" -
}

test_profiles_add_up() {
	sed 's/4000000000/1000000000/; s/ solve$/ other/' "$perf" >second
	exits 0 prof2table "$perf" second
	is "$(column self_s)" '3 1 0.5 0.25 0.25 0'
	is "$(column self_pct)" '60 20 10 5 5 0'
	cat "$perf" second | prof2table | diff out -
	cat "$gprof" "$gprof" | prof2table >out
	is "$(of solve calls_count) $(of solve total_s) $(of solve self_pct)" '40 17 25'
	# Two clocks of one run tell of the same time.
	sed s/cpu-clock/task-clock/ "$perf" | cat "$perf" - | prof2table | diff "$GOLDEN/profile-perf.tsv" -
}

test_profile_of_cycles() {
	sed s/cpu-clock/cycles/ "$perf" >cycles
	exits 0 prof2table cycles
	is "$(of solve self_s) $(of solve self_pct)" 'nan 25'
	has err 'give --seconds'
	prof2table --seconds 4 cycles | diff "$GOLDEN/profile-perf.tsv" -
	cat cycles "$perf" | prof2table | diff "$GOLDEN/profile-perf.tsv" -
	refuses 'measures cycles, which cannot be added to time' prof2table "$perf" cycles
}

test_profile_with_operations() {
	printf '%s\n' ' time seconds seconds calls s/call s/call name' '100.00 60.60 60.596709 8 7.57 7.57 sweep' >flat
	for table in 'sweep 8 20406036288' 'name calls operations\nsweep  8  20,406,036,288' 'sweep, 8, 20406036288' \
		'\357\273\277name,calls,flops\r\n"sweep",8,"20,406,036,288"\r' 'routine;operations;calls\nsweep;2,0406036288E+10;8' \
		'calls,note,ops,name,\n8,inner loop,20406036288,sweep,' '# name ops calls\nsweep 20406036288 8' \
		'# by flop2\nsweep\t8\t20406036000\nsweep\t0\t288'; do
		# shellcheck disable=SC2059
		printf "$table\n" >counts
		exits 0 prof2table --strict --operations counts flat
		is "$(column operations_count) $(column mflop_per_s)" '20406036288 336.75'
	done
	exits 0 prof2table -O "$FIXTURES/profile/operations.txt" "$perf"
	is "$(column mflop_per_s)" '500 1 nan nan nan'
	is "$(column calls_count)" '400 20 nan nan nan'
	exits 0 prof2table -O "$FIXTURES/profile/perf-operations.txt" "$perf"
	is "$(column mflop_per_s)" '2000 200 nan nan nan'
	exits 0 prof2table -O counts "$perf"
	has err '1 of the 1 routines with operations are not in the profile'
	refuses 'counts no operations' prof2table -O "$perf" "$perf"
	refuses 'nor a table' prof2table -O /dev/null "$perf"
}

test_profiles_with_damage() {
	sed 's/^ 25.00 .*/ 25.00 8.5?/' "$gprof" >damaged
	exits 1 prof2table --strict damaged
	has err 'damaged:7: not a row'
	is "$(of odd calls_count)" 3
	sed '/clear_page/q' "$perf" | head -c -6 >short
	exits 0 prof2table short
	has err 'cut short'
	lacks out clear_page
	sed 's/Samples: 0/Samples: 12/' "$perf" >lost
	exits 0 prof2table lost
	has err 'lost 12 samples'
}

test_profiles_that_are_refused() {
	: >empty
	for command in prof2table mpip2table; do
		refuses 'is empty' $command empty
		refuses 'is no ' $command "$GOLDEN/gpus.tsv"
		refuses 'No such file' $command missing
	done
	refuses 'is for mpip2table' prof2table "$verbose"
	echo '# To display the perf.data header info, please use --header' >unsampled
	refuses 'no samples' prof2table unsampled
	head -n 5 "$gprof" >header
	refuses 'lists no routine' prof2table header
	sed "s/event 'cpu-clock:u'/events 'anon group { cpu-clock, cs }'/" "$perf" >group
	refuses --no-group prof2table group
	sed 's/Symbol/Source/' "$perf" >lines
	refuses '--sort dso,symbol' prof2table lines
	head -n 11 "$verbose" >start
	refuses 'lacks the times' mpip2table start
}

# A program that spends 0.2 s of CPU time in heavy and 0.1 s in light, however fast the machine.
compile_program() {
	cat >program.c <<-'END'
		#include <time.h>
		#define BURN(ms) for (clock_t end = clock() + ms * 1000; clock() < end;) for (volatile int i = 0; i < 200000; i++)
		void heavy(void) { BURN(50); }
		void light(void) { BURN(50); }
		void step(void) { heavy(); light(); heavy(); }
		int main(void) { step(); step(); return 0; }
	END
	cc -O0 "$@" -o program program.c
}

test_profile_of_the_real_gprof() {
	needs gprof
	compile_program -pg
	./program
	for options in '' -b '-b -p' -T; do
		# shellcheck disable=SC2086
		gprof $options program | prof2table --strict >out
		is "$(of heavy calls_count) $(of light calls_count) $(of step calls_count)" '4 2 2'
		between "$(of heavy self_s)" "$(of step total_s)" 1e9
		is "$(of heavy self_s)" "$(gprof -b -p program | awk '$NF == "heavy" { print $3 + 0 }')"
	done
	refuses 'pipe gprof' prof2table gmon.out
}

test_profile_of_the_real_perf() {
	compile_program
	perf record -q -N -g --user-callchains -e cpu-clock:u -F 499 -o perf.data ./program || skip 'perf cannot record here'
	seconds=$(perf script -G -F period,ip,sym | awk '$3 == "heavy" { sum += $1 } END { print sum / 1e9 }')
	for options in '' '-n --no-children' '-g folded --sort symbol,dso' '--header -g flat' '--show-total-period -g none'; do
		# shellcheck disable=SC2086
		perf report --stdio $options | prof2table --strict >out
		between 0.999 "$(echo "$(of heavy self_s) $seconds" | awk '{ print $1 / $2 }')" 1.001
	done
	between "$(of heavy self_s)" "$(of main total_s)" 1e9
	refuses 'pipe perf report' prof2table perf.data
}

test_scaling_of_repeated_and_partial_reports() {
	sed 's/ 10\.2 / 12.2 /' "$verbose" | cat - "$verbose" "$concise" >all
	exits 0 mpip2table --strict all
	is "$(column reports_count), $(column run_s)" '2 2 1 1, 11.2 11.2 2.5 2.5'
	is "$(column time_s)" '1 0.5 0.75 0.25'
	# With -d, mpiP writes only the top twenty sites.
	sed '/Callsite Time/,/Callsite Message/d; /^Recv  /d' "$verbose" >top
	exits 0 mpip2table top
	is "$(column call), $(column time_s), $(column calls_count)" 'Allreduce other, 1 0.5, 2000 nan'
	sed '/^Allreduce  *3  *0/q' "$verbose" >short
	exits 1 mpip2table --strict short
	has err 'cut short'
	is "$(column time_s)" '1 0.5'
}

test_public_profiles() {
	needs_samples gprof
	exits 0 prof2table --strict "$PUBLIC/gprof/gnu1.txt"
	is "$(of eval calls_count) $(of eval self_s) $(of eval total_s) $(of eval self_pct)" '37 0.03 0.18 9.09'
	exits 0 prof2table --strict "$PUBLIC/gprof/val3_gprof.txt"
	is "$(column name)" 'cycfn2 cycfn1 main'
	exits 0 prof2table --strict "$PUBLIC/perf/report-flat-hashtable.txt"
	is "$(of array_free self_s)" 0.22167 # 12% of 1.84725 s
	exits 0 prof2table --strict "$PUBLIC/perf/report-callgraph-tidesdb.txt"
	is "$(of bloom_filter_add self_pct)" 27.82
	for report in "$PUBLIC"/mpip/*; do
		awk -f "$TESTS/bench/mpip.awk" "$report" | awk '{ printf "%.4g %s\n", $1, $2 }' | sort >expected
		succeeds mpip2table --strict "$report" | awk 'NR > 1 { printf "%.4g %s\n", $7, $8 }' | sort | diff expected -
	done
}
