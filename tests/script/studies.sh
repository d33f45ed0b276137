# shellcheck shell=sh disable=SC2016
# Repeats, the columns of runlist, and studies, on made-up runs.

# shellcheck source=tests/support/made_up.sh
. "$SUPPORT/made_up.sh"

# trial FOLDER SECONDS COMMAND [FIELD VALUE]...: a busy core, and ten steps with a loss.
trial() {
	folder=$1 seconds=$2 command=$3
	shift 3
	made_up_facts "$folder" command "$command" start $made_up_start end $((made_up_start + seconds)) status 0 cpus 0-3 "$@"
	made_up_process "$folder" "$seconds" 1 0
	awk -v start=$made_up_start -v seconds="$seconds" 'BEGIN {
		for (i = 1; i <= 10; i++) printf "%.6f step %d loss=%.3f\n", start + seconds * i / 10, i, seconds / i + .125
	}' >"$folder/output_${folder##*/}.dat"
}

# repeats FOLDER SECONDS...
repeats() {
	parent=$1 number=0
	shift
	for seconds; do
		number=$((number + 1))
		trial "$parent/r$number" "$seconds" ./sim
	done
}

# verdict NAME COLUMN
verdict() {
	awk -F '\t' -v name="$1" -v figure="$2" '$NF == name && $2 == figure { print $5, $6, $7 }' out
}

# The deviation is 3.162 on both sides, so the bound is 3.355 * 3.162 * sqrt(2 / 5) = 6.7.
test_five_repeats_a_side_find_a_tenth() {
	repeats before 96 98 100 102 104
	repeats after 106 108 110 112 114
	repeats again 97 99 101 103 105
	exits 0 tdiff before after
	is "$(verdict all total_s)" '10 6.7 higher'
	exits 0 tdiff before again
	no_match 'higher\|lower' out
	exits 0 telemetry_report.sh -q before after
	is "$(head -n 1 out | cut -c 1-32)" 'The 5 later runs took 10% longer'
	has after/report.html 'After: the last of the repeats'
	tdiff before after | diff - after/tables/comparison.tsv
}

test_one_slow_repeat_hides_no_change_and_makes_none() {
	repeats before 99 100 100 101 100
	repeats after 109 110 111 110 170
	repeats again 99 100 101 100 170
	exits 0 tdiff before after
	is "$(verdict all total_s | cut -d ' ' -f 3)" higher
	exits 0 tdiff before again
	is "$(verdict all total_s | cut -d ' ' -f 3)" unsure
}

test_single_runs_need_a_large_change() {
	repeats runs 100 130 200
	exits 0 tdiff runs/r1 runs/r2
	is "$(verdict all total_s)" '30 nan unsure'
	exits 0 tdiff runs/r1 runs/r3
	is "$(verdict all total_s)" '100 nan higher'
	exits 3 tdiff --fail-if 'loss:last>50%' runs/r1 runs/r3
	has err 'went from 10.12 to 20.12'
}

test_a_failed_repeat_is_left_out() {
	repeats before 100 102
	repeats after 100 102
	trial after/r3 10 ./sim status 1
	exits 0 tdiff -f text before after
	has out 'Of the later runs, 1 did not'
	exits 0 tdiff before after
	is "$(verdict all total_s | cut -d ' ' -f 1)" 0
	exits 3 tdiff --fail-if 'total_s>5%' before after
	exits 0 telemetry_report.sh -q before after
	lacks out Failed
}

test_a_run_that_neighbours_slowed_is_said_to_be() {
	trial alone 100 ./sim cpus 0-1
	trial crowded 180 ./sim cpus 0-1
	awk -v start=$made_up_start 'BEGIN {
		print "time\tcores_count\tbusy_count"
		for (t = 0; t <= 180; t++) print start + t "\t2\t2"
	}' >crowded/load_crowded.dat
	exits 0 tdiff -f text alone crowded
	has out 'Neighbours slowed the later run'
	exits 0 tdiff alone crowded
	is "$(verdict all total_s)" '80 nan unsure'
}

test_work_compares_batches_of_different_sizes() {
	trial small 100 './train --bs 32' work 32
	trial large 160 './train --bs 64' work 64
	exits 0 tdiff small large
	is "$(awk -F '\t' '$2 == "work_per_s" { print $3, $4 }' out)" '3.2 4'
}

test_runlist_has_what_differs_and_what_came_of_it() {
	trial runs/a 10 './sim -n 4 --mode=fast -j2 in.dat --same 1' label 'size=6 solver=cg'
	trial runs/b 20 "./sim -n -8 --mode=slow -j4 'b c.dat' --same 1 --name x" label 'size=12 solver=lu, best'
	exits 0 runlist --phase 'step (5)' runs
	is "$(head -n 1 out | cut -f 14- | tr '\t' ' ')" 'name size solver n mode j arg1 name_2 loss 5_time_s'
	is "$(column size) $(column solver) $(column n) $(column j)" '6 12 cg lu 4 -8 2 4'
	is "$(column arg1), $(column loss), $(column 5_time_s)" 'in.dat b c.dat, 1.125 2.125, 5 10'
	runlist runs | tplot -x size -y duration_s -o sweep.svg
	has sweep.svg 'duration (s)'
}

test_a_scaling_study_has_speed_up_and_efficiency() {
	trial runs/a 118 'mpirun -np 1 ./sim -log a'
	trial runs/b 122 'mpirun -np 1 ./sim -log b'
	trial runs/c 75 'mpirun -np 2 ./sim -log c'
	trial runs/d 50 'mpirun -np 4 ./sim -log d'
	trial runs/e 5 'mpirun -np 8 ./sim -log e' status 1
	exits 0 telemetry_report.sh -q runs
	set -- runs/tables/study.tsv
	is "$(column ranks "$1"), $(column runs_count "$1"), $(column duration_s "$1")" '1 2 4, 2 1 1, 120 75 50'
	is "$(column speedup "$1"), $(column efficiency_pct "$1")" '1 1.6 2.4, 100 80 60'
	has out '1 did not finish well'
	has runs/report.html '>ideal<'
	is "$(column state runs/tables/runs.tsv)" 'finished finished finished finished failed'
}

test_a_problem_that_grows_with_the_ranks_has_no_speed_up() {
	trial runs/a 100 'mpirun -np 1 ./sim --cells 1000'
	trial runs/b 105 'mpirun -np 2 ./sim --cells 2000'
	exits 0 telemetry_report.sh -q runs
	is "$(column speedup runs/tables/study.tsv)" 'nan nan'
	has out 'cells changes with it'
}

test_a_second_parameter_makes_lines_and_stays_text() {
	for threads in 1 2; do
		trial runs/a$threads $((100 / threads)) ./sim threads $threads label 'solver=<b>cg'
		trial runs/b$threads $((60 / threads + 10)) ./sim threads $threads label 'solver=lu'
	done
	exits 0 telemetry_report.sh -q runs
	is "$(column speedup runs/tables/study.tsv)" '1 2 1 1.75'
	lacks runs/report.html '<b>cg'
	exits 0 telemetry_report.sh -q --redact runs
	has out 'only listed'
	no_match -r 'solver\|sim\b' out runs/report.html runs/tables
}

test_a_second_number_that_varies_is_no_repeat() {
	table 'n threads duration_s' '1 1 10' '1 2 6' '2 1 20' '2 2 12' | tplot -x n -o sweep.svg
	has sweep.svg 'threads 2'
	lacks sweep.svg 'means of repeats'
}

test_unlike_runs_are_never_repeats() {
	trial levels/a 30 'cc -O0 f.c'
	trial levels/b 10 'cc -O2 f.c'
	trial labels/a 30 ./sim label n=1,000
	trial labels/b 10 ./sim label n=1,500
	trial programs/a 30 ./one
	trial programs/b 10 ./other
	for folder in levels labels programs; do
		exits 0 telemetry_report.sh -q $folder
		is "$(column runs_count $folder/tables/study.tsv)" '1 1'
	done
}

test_ranks_are_those_of_the_launcher_or_one() {
	trial runs/a 60 ./sim label python=3.10
	trial runs/b 20 'srun -n 4 ./sim' label python=3.10
	exits 0 telemetry_report.sh -q runs
	is "$(column speedup runs/tables/study.tsv), $(column python runs/tables/runs.tsv)" '1 3, 3.10 3.10'
	trial nodes/a 20 'srun -N 1 -n 8 ./sim'
	trial nodes/b 20 'srun -N 2 -n 16 ./sim'
	exits 0 runlist nodes
	is "$(column ranks)" '8 16'
}

test_a_parameter_keeps_its_name_on_the_page() {
	trial runs/a 20 './sim --energy 7'
	trial runs/b 30 './sim --energy 13'
	exits 0 telemetry_report.sh runs
	is "$(grep -o '>energy</th>' runs/report.html | wc -l)" 2
	lacks runs/report.html 'GPU energy</th>'
}

test_a_word_for_no_gpu_counts_as_none() {
	number=0
	for list in none -1 NoDevFiles 0 0,1 0,-1,1; do
		number=$((number + 1))
		trial runs/r$number 10 ./sim visible_gpus $list
	done
	exits 0 runlist runs
	is "$(column gpus)" '0 0 0 1 2 1'
}
