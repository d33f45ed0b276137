# shellcheck shell=sh disable=SC2016
# What programs used, what they waited for and how they died, as far as other load does not change it.

# shellcheck source=tests/support/activity.sh
. "$SUPPORT/activity.sh"
# shellcheck source=tests/support/cgroups.sh
. "$SUPPORT/cgroups.sh"

test_brief_processes_count_for_their_program() {
	needs_events
	needs /usr/bin/time
	cp "$(command -v burden)" brief
	record --out runs -- sh -c '/usr/bin/time -o cpu -f "%U %S" sh -c "for i in \$(seq 60); do ./brief burn 0.02; done"; burden burn 0.5'
	explain
	is "$(cell programs brief count) $(cell programs seq count)" '60 1'
	near "$(cell programs brief cpu_s)" "$(awk '{ print $1 + $2 }' cpu)" 10 0.1
	near "$(cell programs burden cpu_s)" 0.5 10 0.1
	has summary 'in brief, 60 processes'
	has report.html '<h2>Programs</h2>'
}

test_a_program_has_its_memory_and_its_last_writes() {
	needs_events
	record --out runs -- sh -c 'burden hold 100 burn 0.6; head -c 30M /dev/zero >/dev/null; sleep 0.3'
	explain
	near "$(cell programs burden peak_mib)" 100 0 15
	near "$(awk -F '\t' 'NR > 1 && $7 != "nan" { sum += $7 } END { print sum }' tables/programs.tsv)" 30 0 1
	record --out runs -- burden burn 0.5 write 40
	explain
	near "$(cell programs burden wchar_mib)" 40 0 1
}

test_what_is_not_traced_is_a_row_of_its_own() {
	needs bash
	bash -c 'ulimit -l 0; exec "$@"' - start_telemetry_run.sh --no-plots --out runs --interval 5 -- \
		sh -c 'sleep 0.3; for i in $(seq 30); do burden burn 0.02; done'
	explain
	between 0.55 "$(cell programs '[not attributed]' cpu_s)" 5
	has summary 'is not attributed, as too little locked memory is allowed'
}

test_programs_are_named_by_script_and_subcommand_only() {
	needs python3
	cp "$(command -v burden)" samtools
	cp samtools login
	echo 'import os, time; os.fork(); time.sleep(1.5)' >train.py
	printf '#!/bin/sh -e\nsleep 1.5; :\n' >direct
	chmod +x direct
	cat >job <<-'END'
		./samtools sort 0 naps 4000 &
		./samtools view 0 naps 4000 &
		./login hunter2 0 naps 4000 &
		python3 -W ignore ./train.py hunter2 &
		python3 -c 'import time; time.sleep(1.5)' hunter2.py &
		./direct -m hunter2 &
		sh -eu direct hunter2.sh &
		wait
	END
	record --out runs -- sh job
	explain
	for name in 'samtools sort' 'samtools view' login 'python3 train.py' 'python3 train.py (worker)' direct 'sh direct'; do
		is "$(cell programs "$name" count)" 1
	done
	no_match -r hunter2 runs tables report.html
	exits 0 telemetry_report.sh --redact --out redacted runs/latest
	is "$(grep -cE '	program [0-9a-f]{6} \(worker\)$' redacted/tables/programs.tsv)" 1
	no_match -r -e train.py -e samtools out redacted
}

test_a_deadlock_on_a_pipe_names_both_ends() {
	needs python3
	exits 124 record --out runs -- timeout 12 python3 "$splits" deadlock
	explain
	has_finding blocked 'waited to write to a full pipe. At its other end, python3 splits.py (pid'
	has_finding blocked ': seq (pid'
	has_finding blocked 'waited for it to end: a deadlock'
	has_finding failed 'that of timeout(1)'
	exits 3 tcheck --stall 1h --fail-on blocked runs/latest
}

test_only_a_read_is_a_wait_to_read() {
	mkfifo fifo
	: >app.log
	exits 124 record --out runs -- timeout 10 sh -c 'tail -f app.log | wc -l & cat fifo | wc -l'
	no_match -E '	pipe_read	(tail|cat)$' "$(log job_waits)"
	has "$(log job_waits)" '	pipe_read	wc'
	explain
	between 0 "$(cell breakdown all child_wait_pct)" 10
}

test_a_wait_for_a_lock_is_told_of_a_job_that_ends_well() {
	needs flock
	exec 9>lock
	flock 9
	(sleep 10 && flock -u 9) &
	record --out runs -- flock lock true 9>&-
	explain
	has_finding blocked 'waited for the lock on a file'
}

test_a_job_that_only_sleeps_is_not_blocked() {
	exits 1 record --out runs -- sh -c 'sleep 8 | cat; exit 1'
	explain
	nobody_waited
	record --out runs -- sh -c 'for i in $(seq 14); do ls >/dev/null; sleep 0.5; done'
	explain
	nobody_waited
}

test_a_failed_job_shows_its_last_lines() {
	job='seq 50000; echo "<b>Mishap</b>: bad --token=$1" >&2; echo >&2; kill -s SEGV $$'
	exits 139 record --out runs -- sh -c "sh -c '$job' - sesame42; exit" --token=sesame42
	explain
	has summary 'The end of its output | 49999 | 50000 The end of its stderr | <b>Mishap</b>: bad --token=***'
	has report.html '&lt;b&gt;Mishap'
	has_finding failed 'status 139, that of SIGSEGV: a segmentation fault'
	gzip runs/latest/output_* runs/latest/stderr_*
	explain
	has summary '| 49999 | 50000 The end'
	exits 0 telemetry_report.sh --redact --out redacted runs/latest
	no_match -r -e Mishap -e 49999 out redacted
	exits 0 record --out runs -- echo 'all is well'
	explain
	lacks summary 'The end of'
}

test_last_lines_are_not_taken_through_a_link() {
	exits 1 record --out runs -- sh -c 'echo oops >&2; exit 1'
	echo '1798865000.000000 private' >mine
	ln -sf "$PWD/mine" "$(log stderr)"
	explain
	lacks summary private
}

test_the_process_that_is_killed_for_memory_is_named() {
	make_cgroup 300M
	cp "$(command -v burden)" glutton
	exits 137 in_cgroup start_telemetry_run.sh --no-plots --out runs -- \
		sh -c 'burden hold 20 until never & ./glutton hold 150 burn 0.5 hold 400; status=$?; kill $!; exit $status'
	explain
	has_finding out-of-memory 'The kernel killed glutton (pid'
	has_finding out-of-memory 'of 300 MiB, the limit of its cgroup'
}

test_tracing_stops_where_it_would_slow_the_job() {
	needs_events
	record --out runs -- throng switches 2 >out
	is "$(field untraced)" 'following them all would have slowed the job'
}

test_very_many_threads_do_not_hide_the_one_that_works() {
	record --out runs -- throng idle 6 >out || skip 'too few threads are allowed'
	explain
	between 0 "$(cell breakdown all sleeping_pct)" 10
}

test_processes_are_drawn_by_name() {
	mkdir run
	awk 'BEGIN {
		print "time\tpid\tcpu_pct\trss_mib\tname"
		for (t = 0; t < 6000; t++)
			printf "%d\t%d\t70\t10\tcc1\n%d\t%d\t80\t10\tcc1\n%d\tall\t150\t20\tall\n", 1798865000 + t, 2 * t + 1, 1798865000 + t, 2 * t + 2, 1798865000 + t
	}' >run/tree_a.dat
	table 'field value' 'format 4' 'start 1798865000' 'end 1798871000' 'command make' >run/RUNINFO_a.dat
	exits 0 telemetry_plots.sh -T svg run
	has run/plots/PLOT_processes_a.svg '>cc1<'
	lacks run/plots/PLOT_processes_a.svg '(pid'
	tstat -y cpu_pct -w pid=all,11999 run >out
	is "$(column mean | tr ' ' '\n' | sort -n | paste -s -d ' ')" '70 150'
}

test_collapsed_stacks_give_self_and_total_time() {
	cat >stacks <<-'END'
		main;solve;solve;dot 60
		main;solve 10
		process 7:"python3 -c a;b --token=x";process 8:"w";main;load file (io.py) 20
		process 9:"sh -c cd data
		train --token abc --epochs 10
		";main;load file (io.py) 10
	END
	exits 0 prof2table --strict --seconds 10 stacks
	is "$(column name)" 'dot load file (io.py) solve main'
	is "$(column self_s)/$(column total_s)" '6 3 1 0/6 3 7 10'
	exits 0 prof2table stacks
	is "$(column self_pct) $(column self_s)" '60 30 10 0 nan nan nan nan'
}

test_runs_of_format_5_open() {
	explain "$FIXTURES"/runs/format-5/2*
	has_finding blocked 'a deadlock'
	has report.html 'Where the time went'
	exits 0 telemetry_plots.sh -T svg --out . "$FIXTURES"/runs/format-5/2*
	has plots/PLOT_breakdown_*.svg '>waiting for a child<'
	has plots/PLOT_processes_*.svg '>seq<'
	# The ranks' own figures are in the fixture's output.
	explain "$FIXTURES"/runs/format-5/mpi-*
	near "$(column mpi_pct tables/ranks.tsv)" "$(cat "$FIXTURES"/runs/format-5/mpi-*/*/rank.*/SIMLOG_*| paste -s -d ' ')" 0 5
	has_finding imbalance 'waiting for rank 0'
	has report.html 'Time of rank 1 (%)'
}

test_a_job_that_waits_for_its_own_timer_is_not_blocked() {
	needs python3
	exits 1 record --out runs -- python3 -c 'import asyncio; asyncio.run(asyncio.sleep(8)); exit(1)'
	explain
	nobody_waited
}

test_ranks_that_were_all_killed_end_at_their_last_sample() {
	cp -R "$FIXTURES"/runs/format-5/mpi-* job
	sed -i '/^\(end\|status\)\t/d' job/*/rank.*/RUNINFO_*
	rm job/*/rank.*/ENDTIME_*
	last=$(tail -q -n 1 job/*/rank.*/tree_* | cut -f 1 | sort -n | tail -n 1)
	echo "$last gave up" >"$(echo job/*/rank.1)/stderr_rank.1.dat"
	explain job
	near "$(column duration_s tables/summary.tsv)" "$(fact start job/*/rank.* | awk -v last="$last" '{ print last - ($1 < $2 ? $1 : $2) }')" 0 0.01
	has summary 'The end of the stderr of rank 1 | gave up'
}
