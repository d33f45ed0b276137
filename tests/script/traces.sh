# shellcheck shell=sh
# proj2profile, proj2series and proj2graph. The golden tables were worked out from the logs.

cells=$FIXTURES/projections

# gives_all TRACE
gives_all() {
	succeeds proj2profile --strict "$1" | diff "$GOLDEN/trace-entries.tsv" -
	proj2profile --by pe "$1" | diff "$GOLDEN/trace-pes.tsv" -
	proj2series --interval 0.0002 "$1" | diff "$GOLDEN/trace-load.tsv" -
	proj2graph "$1" | diff "$GOLDEN/trace-messages.tsv" -
	proj2graph --summary "$1" | diff "$GOLDEN/trace-edges.tsv" -
	proj2graph --critical-path "$1" | diff "$GOLDEN/trace-path.tsv" -
}

# one_pe RECORD...: the trace cells.sts, with this log alone.
one_pe() {
	sed 's/^PROCESSORS.*/PROCESSORS 1/' "$cells/cells.sts" >cells.sts
	printf '%s\n' 'PROJECTIONS-RECORD 0' "$@" >cells.0.log
}

test_trace_as_people_save_it() {
	for save in cat 'sed s/$/\r/' 'sed 1s/^/\xef\xbb\xbf/' 'sed G' 'head -c -1'; do
		for file in "$cells"/*; do
			$save <"$file" >"${file##*/}"
		done
		gives_all cells.sts
	done
}

test_trace_files_are_found() {
	mkdir -p 'a [run]/c*.prj.projdir.1'
	cp "$cells/cells.sts" 'a [run]/c*.prj.sts'
	: >'a [run]/c*.prj.sum.sts'
	# Each flush adds a member, and some writers a header.
	{
		head -n 9 "$cells/cells.0.log" | gzip
		sed 2,9d "$cells/cells.0.log" | gzip
	} >'a [run]/c*.prj.0.log.gz'
	cp "$cells/cells.1.log" 'a [run]/c*.prj.projdir.1/c*.prj.1.log'
	gives_all 'a [run]'

	cp "$cells/cells.1.log" 'a [run]/c*.prj.2.log'
	cp "$cells/cells.1.log" 'a [run]/c*.prj.0.log'
	touch -d 2020-01-01 'a [run]/c*.prj.0.log'
	exits 0 proj2profile 'a [run]/c*.prj.sts'
	diff "$GOLDEN/trace-entries.tsv" out
	has err 'from another run'
	has err 'c*.prj.0.log: left out'
}

# in_version N: the fixture as that version of the format has it, with PAPI counts from 6.6 on.
in_version() {
	awk -v v="$1" '
		$1 == "VERSION" { $2 = v }
		$1 == "CHARE" && v < 9 { NF-- }
		v < 10 { gsub(/"/, "") } 1' "$cells/cells.sts" >cells.sts
	for pe in 0 1; do
		awk -v v="$1" '
			$1 == 1 && v < 5 { NF = 7 }
			($1 == 20 || $1 == 21) && v < 5 { $1 = 1; NF = 7 }
			$1 == 2 || $1 == 3 {
				cpu = $NF; NF--
				if ($1 == 2 && v < 9) { $11 = $12 = 0; NF = v < 4 ? 7 : v < 7 ? 11 : 12 }
				if (v >= 6.5) $0 = $0 " " cpu
				if (v >= 6.6) $0 = $0 " " NR * 1000
			} 1' "$cells/cells.$pe.log" >cells.$pe.log
	done
}

test_trace_in_every_version() {
	for version in 2.0 3.0 4.0 5.0 6.5 6.6 7.0 8.0 9.0 10.0 11.0; do
		in_version $version
		case $version in
		[234].0)
			exits 0 proj2profile --strict cells.sts
			cut -f 1,5-7,9- "$GOLDEN/trace-entries.tsv" >expected
			cut -f 1,5-7,9- out | diff expected -
			exits 0 proj2profile --by pe cells.sts
			is "$(column send_s)" 'nan nan nan'
			# Before 4.0, no index tells the second element from a resumed first.
			sed "$([ $version = 4.0 ] || echo 4d)" "$GOLDEN/trace-messages.tsv" >expected
			proj2graph cells.sts | diff expected -
			;;
		*) gives_all cells.sts ;;
		esac
	done
	in_version 1.0
	refuses 'version 1 ' proj2profile cells.sts
}

test_trace_by_pe_and_entry() {
	exits 0 proj2profile --by pe,entry "$cells"
	is "$(column pe)" '0 0 0 0 0 0 1 1 1 1'
	is "$(column entry)" '4 2 5 3 6 8 4 1 0 5'
	is "$(column time_pct)" '52 20 20 4 4 0 76 22 2 0'
	exits 0 proj2profile --format json "$cells"
	has out '"time_s":0.00051,"name":"Cell::step(const int &n, Msg* m)"'
}

test_trace_with_parts_missing() {
	cp "$cells"/* .
	: >cells.sts
	exits 0 proj2profile cells.sts
	has err 'cells.sts: is empty'
	is "$(column time_s)" "$(column time_s "$GOLDEN/trace-entries.tsv")"
	has out 'entry 4'
	exits 0 proj2graph cells.sts
	is "$(column latency_s)" "$(column latency_s "$GOLDEN/trace-messages.tsv")"
	has err 'counts from zero'

	sed 's/^PROCESSORS.*/PROCESSORS 7/' "$cells/cells.sts" >cells.sts
	mv cells.1.log cells.2.log
	: >cells.3.log
	for command in proj2profile proj2series proj2graph; do
		exits 0 $command cells.sts
		has err 'no log for PE 1, 4-6'
		has err 'cells.3.log: has no records'
		exits 1 $command --strict cells.sts
	done
	is "$(column entry)" '2 4 4 8 4'
}

test_trace_that_is_cut() {
	cp "$cells"/* .
	head -n 16 "$cells/cells.0.log" | head -c -12 >cells.0.log
	exits 0 proj2profile --by pe cells.sts
	has err 'cells.0.log:16: the last line is cut short'
	has err 'PE 0 is known up to 0.000250 s'
	is "$(column busy_s)" '0.0001 0.0005 0.0006'
	is "$(column overhead_s)" '0.00005 0.000025 0.000075'
	exits 1 proj2profile --strict cells.sts

	head -c -2 "$cells/cells.0.log" >cells.0.log
	exits 0 proj2profile --by pe cells.sts
	is "$(column end_s)" '0.00079 0.0008 0.0008'

	rm cells.0.log
	gzip <"$cells/cells.0.log" | head -c 150 >cells.0.log.gz
	exits 0 proj2series cells.sts
	has err 'the gzip data is cut short'
}

test_trace_with_damage() {
	one_pe '6 0' '2 4 2 10 0 0' 'srun: error' '2 4 99999 10 0 0 0' '77 anything' '2 4 2 20 0 0 64' '3 0 2 50 0 0 0' \
		'14 40 0' '15 60 0' '7 60'
	exits 0 proj2profile cells.sts
	is "$(column time_s)" 0.00003
	has err 'cells.0.log:3: not the fields'
	has err 'cells.0.log:4: not a record'
	has err 'cells.0.log:5: not the fields'
	has err 'cells.0.log:9: time goes back by 10'
}

test_trace_that_is_refused() {
	for command in proj2profile proj2series proj2graph; do
		one_pe
		refuses 'has no records' $command cells.sts
		printf '\033\0\0\0\6\0\0\0\n' >cells.0.log
		refuses '+binary-trace' $command cells.sts
		printf 'PROJECTIONS-RECORD 2 DELTA\n6 10\n7 5\n' >cells.0.log
		refuses DELTA $command cells.sts
		refuses 'is no .sts file' $command cells.0.log
		cp cells.sts other.sts
		refuses 'has no logs' $command other.sts
		refuses 'several traces' $command .
		mv other.sts cells.sum.sts
		refuses summary $command cells.sum.sts
		echo 'Dear diary' >cells.sts
		refuses 'no VERSION' $command cells.sts
		refuses 'No such file' $command missing.sts
		exits 2 $command
		status=0 && $command "$cells" >/dev/full 2>err || status=$?
		is $status 1
	done
	exits 2 proj2profile --by chare "$cells"
	exits 2 proj2graph --dot --summary "$cells"
}

test_trace_with_nesting_pauses_and_flushes() {
	# The outer end names the inner entry; the send runs the inner entry inline.
	one_pe '6 0' '11 100' '2 4 2 100 -1 0 0' '1 4 6 110 0 0 8 50' '2 4 6 120 0 0 8' '3 0 6 150 0 0 0' '3 0 6 200 0 0 0' \
		'3 0 5 210 0 0 0' '8 220 0 0' '9 260 0 0' '2 4 4 300 -1 0 0' '12 350' '11 700' '7 800'
	exits 0 proj2profile --strict cells.sts
	is "$(column entry)" '2 4 6 5'
	is "$(column time_s)" '0.00007 0.00005 0.00003 0'
	is "$(column end_count)" '1 0 1 1'
	is "$(column comm_s)" '0.00001 0 0 0'
	has err '1 times, 0.000040 s'
	exits 0 proj2profile --by pe cells.sts
	is "$(column untraced_s) $(column overhead_s)" '0.00045 0.00045 0.0002 0.0002'
	exits 0 proj2series --interval 0.0002 --date '2027-01-02 09:00:05' cells.sts
	grep -v all out >pe
	is "$(column busy_pct pe)" '100 33.33 nan 0'
	is "$(column time pe)" '1798880405.0002 1798880405.0004 1798880405.0006 1798880405.0008'
}

test_trace_leaves_communication_threads_out_of_all() {
	cp "$cells"/* .
	sed -i '/^PROCESSORS/a SMPMODE 1 1' cells.sts
	exits 0 proj2profile --by pe cells.sts
	is "$(column busy_s)" '0.00025 0.0005 0.00025'
	exits 0 proj2series --interval 1 cells.sts
	is "$(column idle_pct)" '0.03 0.03 0.02'
}

test_trace_has_no_false_edges() {
	# Only the second begin is true. The others are a constructor, another size, a send that comes
	# later, and an event that two sends have.
	one_pe '6 0' '1 5 7 10 0 0 128' '2 4 3 20 0 0 128' '3 0 3 21 0 0 0' '2 4 4 30 0 0 128' '3 0 4 31 0 0 0' \
		'1 5 7 40 1 0 128' '2 4 6 50 1 0 64' '3 0 6 51 1 0 0' '2 4 5 60 2 0 64' '1 4 5 60 2 0 64' '3 0 5 61 2 0 0' \
		'1 4 2 70 3 0 64' '1 4 2 71 3 0 64' '2 4 2 80 3 0 64' '3 0 2 81 3 0 0' '7 90'
	exits 0 proj2graph cells.sts
	is "$(column entry) $(column latency_s)" '4 0.000020'
	has err '4 of 5 begins have no send'
}

test_trace_as_a_graph() {
	cp "$cells"/* .
	sed -i 's/"done()"/"do"\\ne()"/' cells.sts
	exits 0 proj2graph --dot cells.sts
	has err '1 latencies are negative, down to -0.000005 s'
	has out '2 -> 4 [label=" 3 × 200 B\n 83.3 µs", penwidth=3.0, color='
	has out '4 [label="Cell::step\n510 µs", tooltip="Cell::step(const int &amp;n, Msg* m)"]'
	needs dot
	dot -Tsvg out >graph.svg
	has graph.svg 'Main::do&quot;\ne<'
	is "$(grep -c 'class="edge"' graph.svg)" 4
}

# total NAME [FILE]
total() {
	column "$@" | tr ' ' '\n' | awk '{ sum += $1 } END { printf "%.6f", sum }'
}

test_long_trace_agrees_with_awk() {
	generate_trace ring 3 8000
	awk -f "$TESTS/bench/trace-profile.awk" ring.*.log | sort >expected
	succeeds proj2profile --strict ring.sts |
		awk 'NR > 1 { printf "%d %d %d %d %.0f %.0f\n", $1, $2, $5, $6, $7, $10 * 1e6 }' | sort | diff expected -
	awk -v width=10000 -f "$TESTS/bench/trace-load.awk" ring.*.log | sort >expected
	proj2series --from-zero ring.sts | awk '$2 ~ /^[0-9]/ { printf "%.0f %d %s\n", $1 * 100, $2, $3 }' | sort | diff expected -
	awk -f "$TESTS/bench/trace-messages.awk" ring.*.log | sort >expected
	proj2graph --summary ring.sts | awk 'NR > 1 { print $1, $2, $3, $6 }' | sort | diff expected -

	# The path has no gap from the first send, at 5 ms, to the last end.
	exits 0 proj2graph --critical-path ring.sts
	is "$(echo "$(total wait_s) $(total work_s)" | awk '{ printf "%.0f", ($1 + $2) * 1e6 + 5000 }')" \
		"$(awk '$1 == 3 && $4 > last { last = $4 } END { print last }' ring.*.log)"

	one_pe '6 0' '7 100000000'
	refuses 'longer --interval' proj2series --interval 0.000001 cells.sts
}

test_trace_series_serve_the_consumers() {
	proj2series "$cells" | tplot -y busy_pct -o load.svg
	has load.svg '<svg'
	proj2graph "$cells" | tstat --strict -y latency_s -w pe=1 >out
	is "$(column mean)" 6e-05
}

# figure NAME: from the reference summary of $figures.
figure() {
	awk -v name="$1" '$1 == name { print $2 }' "$figures.summary.tsv"
}

test_public_traces_give_the_reference_figures() {
	needs_samples projections
	for name in hello-v3 hello1d pingpong; do
		trace=$PUBLIC/projections/$name figures=$PUBLIC/projections/expected/$name
		tail -n +2 "$figures.entries.tsv" >reference
		succeeds proj2profile --strict "$trace" | awk -F '\t' -v OFS='\t' 'NR > 1 {
			sub(/::/, "\t", $11); print $1, $2, $3, $4, $5, $6, sprintf("%.0f", $10 * 1e6), $7, $11
		}' | sort -n | diff reference -
		tail -n +2 "$figures.pes.tsv" | cut -f 1-12 >reference
		proj2profile --by pe "$trace" | awk -v OFS='\t' '$1 ~ /^[0-9]/ {
			for (i = 2; i <= 12; i++) $i = sprintf("%.0f", $i * 1e6)
			print $1, $19, $2, $3, $4, $5, $6, $11, $12, $13 + $14 + $15, $16, $17
		}' | diff reference -
		is "$(proj2series --interval 0.0001 "$trace" | awk '$2 ~ /^[0-9]/ { sum += $3 } END { print sum }')" "$(figure busy_us)"

		exits 0 proj2graph "$trace"
		if [ $name = hello-v3 ]; then
			has err '20 of 41 begins' # its constructors
			has err "$(figure matched_before_send) latencies are negative"
		else
			has err "$(($(figure begins_unmatched) + $(figure matched_entry_differs))) of $(figure begins) begins"
		fi
	done
	is "$(grep -c -- '-> Ping1::trecv' out)" 38
}
