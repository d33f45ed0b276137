# shellcheck shell=sh
# libtelemetry, as a program that links it sees it.

# shellcheck source=tests/support/dialects.sh
. "$SUPPORT/dialects.sh"

export PKG_CONFIG_PATH="$BUILD/lib/pkgconfig"
gpu_log=$FIXTURES/smi_query/gpus.units.csv

# with_library COMPILER ARGUMENT...
with_library() {
	pkg-config --cflags --libs telemetry | xargs "$@"
}

# host STATUS ARGUMENT...: runs programs/host.c, which must leave stderr empty.
host() {
	[ -f host ] || with_library cc -D_GNU_SOURCE -pthread -o host "$SUPPORT/programs/host.c" -Wl,--no-as-needed -lm -ldl
	expected=$1
	shift
	exits "$expected" ./host "$@"
	is_empty err
}

# page_block NUMBER: that display of the page's examples.
page_block() {
	awk -v wanted="$1" '/^\.Sh/ { examples = $2 == "EXAMPLES" } /^\.Ed/ { inside = 0 }
		inside; examples && /^\.Bd/ { inside = ++count == wanted }' "$TESTS/../man/telemetry.3" | sed 's/\\e/\\/g'
}

draws_as_tplot() {
	is "$(./peak "$gpu_log")" "peak: $(column power_w "$GOLDEN/gpus.tsv" | tr ' ' '\n' | sort -n | tail -n 1 | xargs printf %.2f) W"
	cmp gpu.png expected.png
	rm peak gpu.png
}

test_libtelemetry_example_of_the_manual() {
	tplot -y util_pct -y power_w -o expected.png "$GOLDEN/gpus.tsv"
	mkdir 'a prefix'
	cp -R "$BUILD/lib/pkgconfig" "$BUILD"/lib/libtelemetry.* 'a prefix'
	mkdir 'new prefix'
	mv 'a prefix' 'new prefix/lib'
	cp -R "$BUILD/include" 'new prefix'
	page_block 1 >peak.c
	page_block 2 | PREFIX="$PWD/new prefix" sh -e
	draws_as_tplot
	with_library c++ -Wall -Werror -o peak -x c++ peak.c
	draws_as_tplot
	pkg-config --static --cflags --libs telemetry |
		xargs cc -std=c99 -Wall -Wpedantic -Werror -o peak peak.c "$BUILD/lib/libtelemetry.a" -Wl,--as-needed
	lacks peak libtelemetry.so
	draws_as_tplot
}

test_libtelemetry_shows_four_names_and_cannot_print_or_exit() {
	public='telemetry_find telemetry_free telemetry_plot telemetry_read'
	is "$(nm -D --defined-only "$BUILD/lib/libtelemetry.so" | awk '{ print $3 }' | xargs)" "$public"
	is "$(nm -g --defined-only "$BUILD/lib/libtelemetry.a" | awk 'NF == 3 { print $3 }' | xargs)" "$public"
	nm -u "$BUILD/lib/libtelemetry.a" >used
	has used longjmp
	# The last few would allocate behind the ledger's back.
	no_match -Ew '_?exit|abort|std(out|err)|(__)?v?printf(_chk)?|puts|perror|setenv|setlocale|sigaction|signal|fork|pthread_create|malloc|realloc|strn?dup|v?asprintf' used
}

# Numbers are compared as numbers.
same_table() {
	for file in "$1" out; do
		awk -F '\t' -v OFS='\t' '{ for (i = 1; i <= NF; i++) if ($i ~ /^[0-9.]+(e[-+][0-9]+)?$/) $i = sprintf("%.6f", $i); print }' \
			"$file" >"${file##*/}.plain"
	done
	diff "${1##*/}.plain" out.plain
}

test_libtelemetry_reads_every_dialect() {
	export DATE='2027-01-02 04:49:10' STRICT=yes
	logs=$(dialect_logs | grep .)
	for log in $logs; do
		[ "$(filter_for "$log")" != none ] || continue
		echo "$log"
		case $log in
		smi_table/processes*) export KIND=4 ;;
		*) export KIND=0 ;;
		esac
		[ $KIND -ne 0 ] || is_main_table "$FIXTURES/$log" || continue
		host 0 print "$FIXTURES/$log"
		same_table "$(golden_for "$log")"
	done
	export KIND=0
	host 0 print "$GOLDEN/gpus.tsv"
	same_table "$GOLDEN/gpus.tsv"
	tr '\t' , <"$GOLDEN/gpus.tsv" | gzip >saved.csv.gz
	host 0 print saved.csv.gz
	same_table "$GOLDEN/gpus.tsv"
}

test_libtelemetry_reads_a_long_log_without_mapping_it() {
	generate query 60000 2 >log
	smi2series log >expected
	host 0 print log
	same_table expected
	strace -o calls -e mmap ./host print log >out || skip 'strace cannot run'
	lacks calls MAP_SHARED
}

test_libtelemetry_hands_back_what_went_wrong() {
	echo 'Dear diary' >prose
	: >empty
	for case in 'missing:No such file' '.:Is a directory' 'empty:is empty' 'prose:neither a series nor a log' /dev/zero:binary; do
		host 1 print "${case%:*}"
		has out "${case#*:}"
	done
	sed '3a Segmentation fault' "$gpu_log" >damaged
	host 0 draw damaged
	has out 'damaged:4: '
	(export STRICT=yes && host 1 print damaged)
	(export DATE=yesterday && host 1 print "$gpu_log")
	host 1 draw "$gpu_log" /dev/full
	has out 'No space left'
	exits 1 prlimit --fsize=1000 ./host draw "$gpu_log" large.png
	has out 'File too large'
	is "$(echo large*)" 'large*'
	generate query 20000 2 >log
	mkfifo pipe.ps
	head -c 1 pipe.ps >/dev/null &
	host 1 draw log pipe.ps
	has out 'Broken pipe'
}

test_libtelemetry_ignores_a_german_locale_and_traps() {
	localedef -i de_DE -f UTF-8 ./de_DE.UTF-8
	printf 'time\tpower_w\n1798865350\t1.5e-1\n1798865351.5\tnan\n1798865352\t-0.25\n1798865353\t0.5\n' >log
	host 0 draw log
	is "$(cat out)" 1.5
	for type in png svg html; do
		tplot -o "expected.$type" log
		LOCPATH=$PWD LC_ALL=de_DE.UTF-8 ./host draw log "german.$type" >out
		is "$(cat out)" 1,5
		cmp "german.$type" "expected.$type"
	done
}

test_libtelemetry_draws_a_table_of_the_programs_own() {
	host 0 own - own.png
	printf '%s\t%s\t%s\n' time rack power_w 1798865350 'a\tb' 0.001 1798865350 '\x3dc' 20 1798865351.5 'a\tb' nan \
		1798865351.5 '\x3dc' 21.25 1798865353 'a\tb' nan 1798865353 '\x3dc' 0.333333333333 | tplot -k rack | cmp - own.png
}

test_libtelemetry_in_two_threads() {
	generate query 500 2 >log
	for type in png svg; do
		smi2series log | tplot -o "expected.$type"
		host 0 threads log "$type"
		cmp "one.$type" "expected.$type"
		cmp "two.$type" "expected.$type"
	done
}

test_libtelemetry_survives_failing_allocations() {
	gzip <"$FIXTURES/mpstat_json/cpus.closed.json" >json.gz
	for log in json.gz "$FIXTURES"/smi_table/gpus-table.new.txt "$FIXTURES"/proc_interrupts/interrupts.changed.txt; do
		host 0 failing "$log"
		between 50 "$(cat out)" 400
	done
	printf 'time\tpower_w\n1\t5\n2\t6\n' >log
	for type in png svg pdf ps html; do
		host 0 failing log "p.$type"
		between 100 "$(cat out)" 400
	done
	is "$(echo ./*.part)" './*.part'
}

test_libtelemetry_survives_a_memory_limit() {
	generate query 2000 2 >log
	for type in png ps; do
		host 0 limits log "p.$type"
		between 10 "$(cat out)" 400
	done
}
