# shellcheck shell=sh disable=SC2016
# telemetry_report.sh, treport, telemetry_series.sh, runinfo and runlist.

# shellcheck source=tests/support/made_up.sh
. "$SUPPORT/made_up.sh"
# shellcheck source=tests/support/pictures.sh
. "$SUPPORT/pictures.sh"

test_a_report_of_2020() {
	TZ=Asia/Tokyo exits 0 telemetry_report.sh -q --out . "$OLD_RUN"
	is_empty err
	has out 'no exit status is known'
	has out 'started 2020-02-05 20:29:33 +0100'
	has out 'by all processes'
	is "$(column used_cores_count tables/summary.tsv | cut -c 1-4)" \
		"$(awk '{ s[$1] = $2 } END { print (s["usr"] + s["sys"]) / s["real"] }' "$(old_log DURATION)" | cut -c 1-4)"
	is "$(column gpu_peak_mib tables/summary.tsv)" "$(awk -F , '$4 > most { most = $4 + 0 } END { print most }' most=0 "$(old_log gpu_long)" | xargs)"
	for table in summary findings phases statistics; do
		is "$(jq length "tables/$table.json")" $(($(wc -l <"tables/$table.tsv") - 1))
	done
	exits 0 telemetry_report.sh -q --step cycle --out . "$OLD_RUN"
	has err 'has no output with times'
}

test_every_format_has_a_report() {
	for run in "$FIXTURES"/runs/*/*; do
		exits 0 telemetry_report.sh -q --out . "$run"
		is_empty err
		has report.html '<h2>Plots'
		mv out summary
		is "$(treport "$run" | head -n 4)" "$(head -n 4 summary)"
	done
}

test_a_report_lists_the_top_routines() {
	telemetry_report.sh -q --out . "$FIXTURES"/runs/format-2/2* >out
	has out '  Routines    '
	has report.html '<h2>Routines'
	has report.html __vdso_clock_gettime
}

test_phases_are_chosen_after_the_run() {
	made_up_run run 60 4 1
	exits 0 telemetry_report.sh run
	is "$(column name run/tables/phases.tsv)" 'all Loading Solving step'
	is "$(column total_s run/tables/phases.tsv) $(column count run/tables/phases.tsv)" '60 12 48 48 1 1 1 8'
	is "$(head -n 1 out)" 'Finished with status 0 after 60 s: ./sim --mesh big'
	has out '--ntasks=1 --cpus-per-task=3 --mem=1216M --gpus=1 --time=0:02:00'
	between 10 "$(wc -l <out)" 30
	prints_nothing awk 'length > 80' out
	telemetry_report.sh --phase 'the (\w+)' --until Solv run >out
	is "$(column name run/tables/phases.tsv)" 'all mesh'
	exits 2 telemetry_report.sh --phase '(' run
	exits 2 tcheck --last x run
}

test_the_phase_table_agrees_with_tstat() {
	made_up_run run 60 4 1
	telemetry_report.sh run >out
	joules=$(awk -F '\t' '$1 == "Loading" && /\tpower_w\t/ { print $(NF - 3) }' run/tables/statistics.tsv)
	expected=$(smi2series run/gpu_detail* | awk -F '\t' -v from=$made_up_start '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == "power_w") at = i }
		NR > 1 && $1 > from + 0.5 && $1 <= from + 12.5 { sum += $at } END { print sum }')
	for ours in "$joules" "$(column gpu_energy_j run/tables/phases.tsv | cut -d ' ' -f 2)"; do
		between 0.99 "$(awk "BEGIN { print $ours / $expected }")" 1.01
	done
}

test_the_page_in_a_browser() {
	needs chromium
	made_up_run run 60 4 1
	nasty='</title><script>document.title="broken"</script><img src=x>&amp;'
	printf 'command\t%s\nhost\t%s\nphase\tnow (.*)\n' "$nasty" "$nasty" >>run/RUNINFO_run.dat
	echo "$((made_up_start + 60)).0 now $nasty" | sed "s/^[0-9]*/$made_up_start/" >run/output_run.dat
	echo "$nasty" >run/machine_run.dat
	telemetry_report.sh run >out 2>&1
	browse run/report.html 1300 'await say(`{
		const all = name => document.querySelectorAll(name), command = all("h1")[0].textContent;
		[command.length, command == document.title, all("pre")[0].textContent.trim() == command,
			[...all("td")].filter(cell => cell.textContent == command).length, all("img[src=x]").length,
			all("[src^=http], [href^=http]").length, performance.getEntriesByType("resource").length,
			all(".card").length, document.documentElement.scrollWidth <= innerWidth].join(" ") }`)'
	is "$(cat said)" "${#nasty} true true 2 0 0 0 6 true"
}

test_two_runs_are_compared() {
	made_up_run monday 60 4 1
	made_up_run tuesday 90 4 1
	printf 'command\t./sim --mesh huge\n' >>tuesday/RUNINFO_tuesday.dat
	exits 0 telemetry_report.sh -q monday tuesday
	is_empty err
	grep -Eq '^whole run +time +60 s +90 s +\+50% +- +higher$' out
	has out 'after   ... --mesh huge'
	has tuesday/report.html '<h2>Comparison'
	tdiff monday tuesday | diff - tuesday/tables/comparison.tsv
	exits 3 tdiff --fail-if 'Solving:total_s>20' monday tuesday
	[ ! -e monday/report.html ]
}

# unpack PAGE: its text, with the data of its plots inflated. gzip takes the stream once it has a
# header, and fails only at its end.
unpack() {
	sed '/^<template>/d; /base64,/d' "$1"
	sed -n 's|^<template>\(.*\)</template>$|\1|p' "$1" | while read -r data; do
		{
			printf '\37\213\10\0\0\0\0\0'
			echo "$data" | base64 -d
		} | gzip -d 2>/dev/null || :
	done
}

test_a_redacted_report() {
	made_up_job job 30 2 8
	sed -i 's/Loading the mesh/Loading secret/' job/*/*/output*
	for run in job job/node1; do
		telemetry_report.sh -q --redact --phase 'Loading (.*)' --step step -o shared $run >summary
		has shared/tables/phases.tsv 'phase 1'
		unpack shared/report.html >unpacked
		has unpacked 'phase 1'
		no_match -rlE 'secret|node[0-9]|mesh' shared/tables unpacked summary
	done
	made_up_run run 30 4 0
	made_up_run longer 30 4 0
	sed -i "1i $((made_up_start - 1)).0 Fetching" longer/output*
	telemetry_report.sh -q --redact --phase '(Fetching|Loading|Solving)' -o both run longer >summary
	is "$(awk -F '\t' '$2 == "total_s" { print $7 }' both/tables/comparison.tsv | xargs)" 'same same same alone'
	telemetry_report.sh -q --redact -o shared run >summary
	unpack shared/report.html >unpacked
	no_match -rlE "Loading|node1|mesh|$PWD" shared/tables unpacked summary
}

test_a_job_of_many_hosts() {
	made_up_job job 100 20 8
	exits 0 telemetry_report.sh -q job
	is_empty err
	has out 'Slurm job 4242, 80 ranks on 20 hosts'
	has job/tables/findings.tsv 'node20 was idle'
	has job/tables/findings.tsv 'On node2: The memory of rank 5'
	is "$(column rank job/tables/ranks.tsv)" "$(seq 0 79 | xargs)"
	is "$(column cores_count job/tables/summary.tsv)" 160
	between 71 "$(column used_cores_count job/tables/summary.tsv)" 74
	has job/report.html 'Rank CPU'
	lacks job/report.html 'pid all'
	telemetry_plots.sh -q job job/node2
	[ -s job/plots/PLOT_overview_job.png ]
	[ -s job/node2/plots/PLOT_sys_util_node2.png ]
	printf 'status\t9\nend\t%s\n' $((made_up_start + 99)) >>job/node3/rank.9/RUNINFO_rank.9.dat
	printf 'status\t143\n' >>job/node1/rank.0/RUNINFO_rank.0.dat
	treport job >out
	has out 'Failed with status 9 after 100 s; rank 9 failed first'
}

test_a_dead_host_does_not_cut_the_job_short() {
	made_up_job job 100 3 8
	sed -i '/^end\|^status/d' job/node1/*/RUNINFO*
	head -n 20 job/node1/sys_mem_node1.dat >short
	mv short job/node1/sys_mem_node1.dat
	runlist job >out
	is "$(column state) $(column duration_s)" 'killed 100'
}

test_a_run_that_is_being_written() {
	made_up_run run 600 4 1
	sed -i '/^end\|^status/d' run/RUNINFO_run.dat
	truncate -s -5 run/sys_* run/gpu_* run/tree_*
	exits 0 telemetry_report.sh -q run
	is_empty err
	has out 'Killed, or its recorder was, after'
	exits 0 telemetry_report.sh -q --last 2min run
	has out 'figures are of the last 2 min'
	is "$(column duration_s run/tables/summary.tsv)" 120
	is "$(column name run/tables/phases.tsv)" 'all Solving step'
	between 20 "$(column count run/tables/phases.tsv | cut -d ' ' -f 3)" 21
	exits 0 telemetry_plots.sh -q --last 2min run
	is "$(wc -l <err)" 1
	has err 'killed; its last sample is'
	{
		echo
		procpoll -c 1 -k MemTotal,MemFree,Buffers,Cached,Shmem,SReclaimable /proc/meminfo
	} >>run/sys_mem_run.dat
	runinfo run >out
	has out 'state	running'
}

test_a_compressed_run_gives_the_same_report() {
	made_up_run run 60 4 1
	telemetry_report.sh -q -o plain run >plain.txt
	gzip run/*.dat
	telemetry_report.sh -q -o packed run | diff plain.txt -
	diff -r plain packed
}

test_a_report_with_nowhere_to_write() {
	exits 1 telemetry_report.sh --out /proc/nowhere "$OLD_RUN"
	has err 'name another folder with --out'
	has out Cores
}

test_nothing_is_left_in_the_temporary_folder() {
	mkdir temporary
	TMPDIR=$PWD/temporary tcheck "$OLD_RUN" >out
	TMPDIR=$PWD/temporary telemetry_report.sh -o . "$OLD_RUN" >out
	prints_nothing ls -A temporary
	refuses 'is not empty' telemetry_series.sh "$OLD_RUN" tables
}

# gpus_of VISIBLE 'INDEX, PID, OWNER'...: the GPUs that runinfo takes for the job's, of three.
gpus_of() {
	made_up_facts run command sim ${1:+visible_gpus} ${1:+"$1"}
	shift
	echo 'timestamp, index, uuid, utilization.gpu, memory.used' >run/gpu_detail_run.dat
	printf '2027/01/02 04:49:10.000, %s, 5, 5\n' '0, GPU-aaa' '1, GPU-bbb' '2, GPU-ccc' >>run/gpu_detail_run.dat
	echo 'timestamp, index, pid, owner, process_name, used_gpu_memory' >run/gpu_apps_run.dat
	printf '2027/01/02 04:49:10.000, %s, sim, 5\n' "$@" >>run/gpu_apps_run.dat
	runinfo run >facts || fail 'runinfo fails'
	awk '$1 == "gpus" { found = $2 } END { print found == "" ? "all" : found }' facts
}

test_the_gpus_of_a_job() {
	is "$(gpus_of '' '0, 7, job')" all
	is "$(gpus_of '' '0, 7, job' '1, 8, other' '0, 9, user')" 0,2
	is "$(gpus_of 1,2 '1, 7, job')" 1,2
	is "$(gpus_of GPU-cc '0, 8, other')" 2
	is "$(gpus_of 0 '2, 7, job')" 2
	is "$(gpus_of MIG-123 '1, 7, job')" 1
	is "$(gpus_of none '1, 7, unknown')" none
}

test_a_neighbours_gpu_is_not_the_jobs() {
	made_up_run run 60 4 2
	treport --tables . run >out
	both=$(column gpu_energy_j summary.tsv)
	printf 'gpus\t1\n' >>run/RUNINFO_run.dat
	treport --tables . run >out
	is "$(column gpus_count summary.tsv)" 1
	between 0.3 "$(awk "BEGIN { print $(column gpu_energy_j summary.tsv) / $both }")" 0.7
}

test_runs_are_listed() {
	made_up_run runs/a 60 4 0
	made_up_job runs/b 30 2 8
	cp -R "$OLD_RUN" runs
	ln -s a runs/latest
	mkdir runs/notes
	printf 'label\t=first\n' >>runs/a/RUNINFO_a.dat
	TELEMETRY_DIR=runs exits 0 runlist
	is "$(column run), $(column state), $(column hosts_count)" "$OLD_STAMP a b, finished finished finished, 1 1 2"
	is "$(column label), $(column slurm_job)" 'nan \x3dfirst nan, nan nan 4242'
	refuses 'no folder of runs' runlist runs/notes
}

test_the_statistics_of_a_report_have_the_longest_phases() {
	made_up_run run 700 2 0
	awk -v time=$made_up_start 'BEGIN {
		for (i = 1; i <= 300; i++) {
			printf "%d.000000 Solving %d\n", time, i
			time += i % 3 ? 3 : 1
		}
	}' >run/output_run.dat
	exits 0 telemetry_report.sh --phase 'Solving \d+' run
	has err 'the 200 longest of 300 phases'
	is "$(cut -f 1 run/tables/statistics.tsv | sort -u | awk '$1 == "Solving" { count[$2 % 3 == 0]++ } END { print count[0], count[1] + 0 }')" '200 0'
	is "$(grep -c Solving run/tables/phases.tsv)" 300
}

test_redaction_drops_the_users_table_and_keeps_the_hosts_power() {
	made_up_run run 60 2 0
	awk -v start=$made_up_start 'BEGIN {
		print "timestamp,customer,orders" >"run/shop_run.dat"
		print "time\tnode_w" >"run/node_sensors_run.dat"
		for (t = 0; t <= 60; t++) {
			print start + t ",acmesecret," t >"run/shop_run.dat"
			print start + t "\t" (t == 30 ? 9999999 : 100) >"run/node_sensors_run.dat"
		}
	}'
	exits 0 telemetry_report.sh -o whole run
	has whole/tables/statistics.tsv acmesecret
	is "$(grep -c impossible err)" 1
	exits 0 telemetry_report.sh --redact -o redacted run
	no_match -r acmesecret redacted
	has out 'Host energy'
}

test_a_fifo_is_no_description_of_the_machine() {
	made_up_run run 20 2 0
	mkfifo run/machine_run.dat
	exits 0 timeout 60 telemetry_report.sh run
	lacks run/report.html 'Its full description'
}
