# shellcheck shell=sh
# What all commands have in common.

filters='mpstat2parsed gpumemfilter meminfo2used smi2series io2series irq2series perf2series'

log_for() {
	case $1 in
	mpstat2parsed) old_log sys_util ;;
	gpumemfilter) old_log gpu_mem_long ;;
	meminfo2used) old_log sys_mem ;;
	smi2series) old_log gpu_long ;;
	io2series) echo "$FIXTURES/proc_io/io.changed.txt" ;;
	irq2series) echo "$FIXTURES/proc_interrupts/interrupts.procpoll.txt" ;;
	perf2series) echo "$FIXTURES/perf_stat/events.decimal-commas.csv" ;;
	tplot) echo "$GOLDEN/gpus.tsv" ;;
	esac
}

test_help_version_and_misuse() {
	for path in "$BUILD"/bin/*; do
		command=${path##*/}
		exits 0 "$command" --help
		has out Example:
		# Each option is in the manual: the command's page, or the filters' common one.
		cat "$TESTS/../man/$command.1" "$TESTS/../man/telemetry.7" >manual
		options=$(sed -n 's/^  [ -][^ ]*  *-\(-[a-z0-9-]*\).*/\1/p' out | grep .)
		for option in $options; do
			grep -Eq -e "Fl $option( |\$)" manual || fail "$command.1 lacks -$option"
		done
		exits 0 "$command" --version
		has out "$command (telemetry) "
		exits 2 "$command" --no-such-option
	done
	exits 2 smi2series --tz Mars/Olympus
	exits 2 smi2series --date yesterday
}

test_wrong_input() {
	: >empty
	head -c 5000 "$BUILD/bin/trun" >binary
	printf '\050\265\057\375data' >zstd
	printf '\3757zXZ\0data' >xz
	echo 'Dear diary' >prose
	head -c 3000000 /dev/zero | tr '\0' x >long
	for command in $filters tplot; do
		iconv -t UTF-16 "$(log_for "$command")" >utf16
		tr '\n' '\r' <"$(log_for "$command")" >cr
		refuses 'is empty' "$command" empty
		refuses 'binary' "$command" binary
		refuses 'binary' "$command" /dev/zero
		refuses zstdcat "$command" zstd
		refuses xzcat "$command" xz
		refuses UTF-16 "$command" utf16
		refuses 'CR alone' "$command" cr
		refuses 'prose: is n' "$command" prose
		refuses 'limit of 2 MiB' "$command" long
		refuses 'No such file' "$command" missing
	done
	for command in $filters; do
		refuses 'Is a directory' "$command" .
	done
	mkdir nothing
	refuses 'neither logs nor series' tplot nothing
}

test_another_tools_log_names_its_filter() {
	for command in $filters; do
		for other in $filters; do
			[ "$other" = "$command" ] || refuses "$other" "$command" "$(log_for "$other")"
		done
	done
}

test_damage_is_reported_and_skipped() {
	clean=$FIXTURES/smi_query/gpus.units.csv
	{
		head -n 3 "$clean"
		yes 'Segmentation fault' | head -n 9
		printf '2027/01/02 04:4\0\0\0'
		tail -n +4 "$clean"
	} >log
	exits 0 smi2series log
	cmp out "$GOLDEN/gpus.tsv"
	has err 'smi2series: log:4: '
	has err '10 damaged lines in all'
	is "$(wc -l <err)" 6
	exits 1 smi2series --strict log
}

test_only_the_last_field_of_a_cut_line_is_in_doubt() {
	for case in '20:nan' '2011 Mi:nan' '2011 MiB:2011'; do
		printf 'timestamp, index, utilization.gpu, memory.used\n1798865350, 0, 8, %s' "${case%:*}" | smi2series >out
		is "$(column util_pct) $(column mem_used_mib)" "8 ${case#*:}"
	done
}

test_a_line_of_a_mebibyte() {
	name=$(head -c 1048576 /dev/zero | tr '\0' x)
	printf 'timestamp, pid, process_name, used_memory\n1798865350, 1, %s, 5\n' "$name" | gpumemfilter -s >out
	[ "$(tail -n 1 out | cut -f 4)" = "$name" ]
}

test_gzip_in_members_and_cut_short() {
	log=$FIXTURES/smi_query/gpus.units.csv
	{
		head -n 4 "$log" | gzip
		tail -n +5 "$log" | gzip
	} | smi2series | cmp - "$GOLDEN/gpus.tsv"
	generate query 2000 1 >log
	gzip <log | head -c 9000 >cut.gz
	exits 0 smi2series cut.gz
	has err 'cut short'
	between 100 "$(wc -l <out)" 1999
}

test_a_full_disk_is_an_error() {
	for command in $filters tplot; do
		refuses 'No space left' sh -c "$command - >/dev/full" <"$(log_for "$command")"
	done
	for type in svg ps; do
		refuses 'No space left' tplot -T $type -o /dev/full "$GOLDEN/gpus.tsv"
	done
	refuses 'No space left' sh -c 'procpoll /proc/meminfo >/dev/full'
}

test_a_closed_pipe_ends_an_endless_filter() {
	line=$(head -n 1 "$(old_log sys_mem)")
	yes "$line" | { meminfo2used || echo $? >status; } | head -n 1 >out
	is "$(cat status)" 141
	yes "$line" | { env --ignore-signal=PIPE meminfo2used 2>err || echo $? >status; } | head -n 1 >out
	is "$(cat status)" 1
	has err 'Broken pipe'
}

test_filters_are_live() {
	mkfifo pipe
	for command in $filters 'smi2series gpu'; do
		log=$(log_for "$command")
		[ -n "$log" ] || log=$(old_log gpu)
		: >out
		${command% *} <pipe >out &
		exec 3>pipe
		cat "$log" >&3
		eventually has_lines out 3
		exec 3>&-
		wait $!
	done
}

test_another_tools_live_log_is_refused_at_once() {
	mkfifo pipe
	exec 3<>pipe
	cat "$(old_log sys_util)" >&3
	refuses mpstat2parsed smi2series pipe
}

test_install() {
	make_here DESTDIR="$PWD/a root" PREFIX=/opt/t install
	[ -f 'a root/opt/t/share/man/man5/telemetry.5' ]
	PATH=/usr/bin:/bin 'a root/opt/t/bin/start_telemetry_run.sh' --out runs -- true
	[ -s "$(echo runs/latest/plots/PLOT_overview*)" ]
	make_here DESTDIR="$PWD/a root" PREFIX=/opt/t uninstall
	prints_nothing find 'a root' ! -type d
}

test_make_names_a_missing_package() {
	exits 2 make -C "$TESTS/.." BUILD="$PWD/build" FONT=/nowhere.ttf "$PWD/build/has-plot-needs"
	has err 'install fonts-dejavu-core'
}

test_only_tplot_links_libplot() {
	is "$(cd "$BUILD/bin" && grep -l 'libplot\.so' -- *)" tplot
}

test_a_damaged_first_sample_is_no_title() {
	sed '1s/MemFree:/MemFree/' "$(old_log sys_mem)" >log
	refuses 'log:1: ' meminfo2used --strict log
}

test_what_the_fuzzers_found() {
	for file in "$FIXTURES"/found/*; do
		[ -f "$file" ]
		for command in 'mpstat2parsed -s' meminfo2used smi2series 'gpumemfilter -s' io2series irq2series perf2series \
			'mpstat2parsed --summary' 'log2marks -p ^\w+ -s \d' tplot; do
			status=0
			$command "$file" >out 2>err || status=$?
			between 0 $status 1
			lacks err Sanitizer
			lacks err 'runtime error'
		done
	done
}

test_a_log_that_never_pauses_is_live() {
	# shellcheck disable=SC2094 # the log goes on until the filter has answered
	for kind in stats gpu-long; do
		: >out
		generate $kind 2000 1 | while read -r line && [ ! -s out ]; do
			echo "$line"
			echo "$line" >>"$kind"
			sleep 0.05
		done | smi2series >>out
		between 3 "$(wc -l <"$kind")" 200
	done
}
