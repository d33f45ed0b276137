# shellcheck shell=sh disable=SC2016
# What is found in a program's output with no patterns, and --metric and --work. For the real
# programs, the expected values are those that they printed themselves.

# shellcheck source=tests/support/activity.sh
. "$SUPPORT/activity.sh"
# shellcheck source=tests/support/made_up.sh
. "$SUPPORT/made_up.sh"

real() {
	explain "$FIXTURES/output/$1"
}

# step NAME COLUMN
step() {
	awk -F '\t' -v name="$1" 'NR == 1 || ($1 == "step" && $NF == name)' tables/phases.tsv >row.tsv
	column "$2" row.tsv
}

first_and_last() {
	echo "$(cell metrics "$1" first) $(cell metrics "$1" last)"
}

# printing SECONDS AWK: explains a run whose output that program makes with say(time, text).
printing() {
	rm -rf run tables
	made_up_facts run command ./sim start $made_up_start end $((made_up_start + $1)) status 0
	made_up_process run "$1" 1 0
	awk -v start=$made_up_start '
		function say(time, text) { printf "%.6f %s\n", start + time, text }
		BEGIN { '"$2"' }' >run/output_run.dat
	explain run
}

finds_nothing() {
	is "$(column source tables/phases.tsv)" run
	lacks summary 'were found'
}

test_pytorch_has_its_epochs_steps_and_loss() {
	real train
	is "$(step Epoch count) $(step iteration count) $(cell phases val count)" '3 120 3'
	near "$(step iteration each_s)" 0.155917 1
	near "$(cell phases 'Epoch 1' total_s) $(cell phases 'Epoch 3' total_s)" '6.5635 6.8039' 1
	near "$(cell phases val total_s)" 5.2709 1
	is "$(cell metrics loss count) $(first_and_last loss)" '120 2.3144 2.2247'
	is "$(first_and_last val_acc)" '0.108 0.15'
	has summary 'were found in the output, and not given'
	has report.html 'Time per iteration'
	has report.html 'loss (stderr)'
}

test_the_printed_options_give_the_same() {
	for program in train lammps-tty keras2 gromacs ninja; do
		real $program
		mv tables found
		treport "$FIXTURES/output/$program" | sed -n 's/^  --/--/p' | tr '\n' ' ' >options
		sh -c "telemetry_report.sh -q --out . $(cat options) \"\$1\"" sh "$FIXTURES/output/$program" >summary
		lacks summary 'were found'
		diff -r found tables
		rm -r found tables
	done
}

test_lammps_has_a_step_for_each_count_of_its_table() {
	real lammps-tty
	is "$(step Step count) $(step Step median_s)" '2000 nan'
	near "$(step Step total_s)" "$(awk 'BEGIN { print 6.51639 + 19.0606 }')" 1
	is "$(first_and_last Temp) $(first_and_last Press)" '1.44 0.69394753 -5.0197435 0.76851951'
	has report.html '(2,000 steps)'
}

test_output_from_a_buffer_has_values_but_no_times() {
	real lammps
	is "$(column source tables/phases.tsv)" run
	has summary 'record with --flush'
	is "$(first_and_last Temp)" '1.44 0.69394753'
	telemetry_series.sh "$FIXTURES/output/lammps" series
	is "$(column value series/output_metrics.tsv | tr ' ' '\n' | sort -u)" nan
}

test_other_real_programs() {
	real gromacs
	is "$(step step count)" 2000
	near "$(step step total_s)" 8.731 1
	real keras2
	is "$(step Epoch count) $(first_and_last val_loss)" '3 0.5529 0.5048'
	real icofoam
	is "$(step Time count) $(first_and_last Ux_Initial_residual)" '200 1 6.3413e-06'
	is "$(cell metrics p_Initial_residual count) $(cell metrics Courant_max last)" '400 0.770645'
	real ninja
	is "$(step item count)" 33
	real snakemake
	is "$(step item count)" 12
	real vmstat
	finds_nothing
}

test_numbers_that_only_happen_to_rise_are_no_steps() {
	printing 20 'for (i = 1; i < 20; i++) { say(i, "Accuracy: " 5 * i "%"); say(i + .3, "correct " 9000 + i "/10000"); say(i + .6, "pid=" 100 + i) }'
	finds_nothing
	printing 20 'for (i = 1; i < 20; i++) say(i, "step " (i * 7) % 11 + 20)'
	finds_nothing
	printing 20 'for (i = 1; i < 20; i++) say(i, "cc -DLEVEL=" i ".5 -c f" i ".c")'
	finds_nothing
}

test_the_loss_of_training_is_not_that_of_validation() {
	printing 40 'for (i = 1; i < 20; i++) { say(2 * i, "epoch " i " [train] n 5 loss=" 1 / i + .001); say(2 * i + 1, "epoch " i " [val] n 5 loss=" i + .5) }'
	is "$(cell metrics train_loss first) $(first_and_last val_loss)" '1.001 1.5 19.5'
}

test_a_number_whose_unit_changes_is_no_metric() {
	printing 20 'for (i = 1; i < 20; i++) say(i, "step " i " loss=" i ".5 read=" i ".5" (i < 9 ? "kB" : "MB"))'
	is "$(column name tables/metrics.tsv)" loss
}

test_a_counter_that_starts_anew_keeps_its_pace() {
	printing 61 'for (e = 0; e < 3; e++) { say(20 * e + 1, "Epoch " e + 1 "/3"); for (i = 1; i <= 10; i++) say(20 * e + 1 + i, "batch " 5 * i " loss=0." i); say(20 * e + 12, "Validating") }'
	is "$(step Epoch count) $(step batch count) $(step batch each_s)" '3 150 0.2'
}

test_a_running_job_has_its_time_left() {
	now=$(date +%s)
	made_up_facts run command ./sim start $((now - 40)) host elsewhere
	made_up_start=$((now - 40))
	made_up_process run 40 1 0
	awk -v start=$made_up_start 'BEGIN { for (i = 1; i <= 20; i++) printf "%d.000000 step %d/50\n", start + 2 * i, i }' >run/output_run.dat
	explain run
	has summary "now at 'step' 20 of 50, with about 60 s left"
}

test_patterns_replace_what_would_be_found() {
	exits 0 telemetry_report.sh -q --out . --phase 'INFO (Validating)' --metric 'val_acc=(\S+)' "$FIXTURES/output/train"
	lacks out 'were found'
	is "$(column name tables/phases.tsv) $(column name tables/metrics.tsv)" 'all Validating val_acc'
}

test_a_redacted_report_has_no_words_or_metrics_of_the_output() {
	exits 0 telemetry_report.sh -q --redact --out . "$FIXTURES/output/train"
	no_match -r 'Epoch\|val_acc\|2\.3144' out report.html tables
	is "$(column count tables/phases.tsv | tr ' ' '\n' | grep -c '^120$')" 1
}

test_the_filter_names_what_it_captures() {
	printf '%s\n' '1798865350 loss=0.5, lr=1e-3 n=1,024' '1798865351 loss=-2.25e+3] lr=nan' >log
	exits 0 log2metrics -m 'loss=(\S+)' -m 'r=(?<rate>\S+)' -m '(n)=(\S+)' log
	table 'time source value late_value name' '1798865350 stdout 0.5 nan loss' '1798865350 stdout 0.001 nan rate' \
		'1798865351 stdout -2250 nan loss' '1798865351 stdout nan nan rate' | diff - out
	has err 'no plain numbers'
	exits 2 log2metrics -m loss log
	has err 'captures nothing'
	exits 2 log2metrics log
}

test_metric_and_work_are_kept_by_the_recorder() {
	start_telemetry_run.sh --no-plots --out runs --metric 'e (\S+)' --work 32 --step e -- \
		sh -c 'for e in 4 9 2 7; do sleep 0.2; echo "e $e"; done' >out 2>err
	explain
	is "$(tail -n 1 tables/metrics.tsv | tr '\t' ' ')" '4 4 7 2 9 e'
	near "$(awk -v rate="$(step e work_per_s)" -v each="$(step e each_s)" 'BEGIN { print rate * each }')" 32 0.1
	exits 2 start_telemetry_run.sh --work many -- true
	exits 2 start_telemetry_run.sh --metric '(' -- true
}

test_a_loss_that_turns_into_nan_ends_so() {
	printing 20 'for (i = 1; i < 20; i++) say(i, "step " i " loss=" i ".5")'
	mv run sound
	printing 20 'for (i = 1; i < 20; i++) say(i, "step " i " loss=" (i < 9 ? i ".5" : "nan"))'
	is "$(first_and_last loss) $(cell metrics loss greatest)" '1.5 nan 8.5'
	has summary NaN
	exits 1 tdiff --fail-if 'loss:last>10%' sound run
}

test_exponents_of_fortran_and_numpy() {
	printf '1798865350 v=%s\n' 1.29118D-10 9.e-05 1_000 0x1f >log
	exits 0 log2metrics -m 'v=(\S+)' log
	is "$(column value)" '1.29118e-10 0.00009'
}

test_a_leap_of_the_count_is_no_steps() {
	printing 12 'say(1, "step 0"); for (i = 1; i <= 20; i++) say(1 + i / 2, "step " 5000 + i)'
	is "$(step step count) $(step step each_s)" '19 0.5'
	printing 21 'for (i = 1; i <= 20; i++) say(i, "step " 10 * i + (i > 10) * 1000000)'
	is "$(step step each_s)" 0.1
}

test_lines_that_miss_the_pattern_keep_their_steps_and_time() {
	printing 22 'for (i = 0; i <= 21; i++) say(i + .5, (i && i % 4 == 0 ? "imb F  1% " : "") "step " 100 * i ", remaining")'
	is "$(step step count) $(step step each_s)" '2100 0.01'
	# The recorder has split some lines, two of them in a row.
	printing 22 'for (i = 0; i <= 21; i++) {
		if (i == 9 || i == 10 || i == 16) { say(i + .5, "step "); say(i + .504, 100 * i ", remaining\r") }
		else say(i + .5, "step " 100 * i ", remaining\r")
	}'
	is "$(step step count) $(step step each_s)" '2100 0.01'
}

test_two_counters_with_one_word_are_not_added_up() {
	printing 42 'for (i = 1; i <= 40; i++) { say(i, "step " i " train"); for (j = 1; j <= 3 && i % 10 == 0; j++) say(i + j / 5, "step " j " eval") }'
	finds_nothing
	printing 42 'for (i = 1; i <= 40; i++) { say(i, "训练 step " i); for (j = 1; j <= 3 && i % 10 == 0; j++) say(i + j / 5, "验证 step " j) }'
	is "$(step step count)" 40
}

test_nested_bars_are_steps_of_two_kinds() {
	printing 31 'for (e = 0; e <= 3; e++) {
		say(10 * e + .5, sprintf("epochs: %3d%%|#| %d/3 [00:00<00:00, 1it/s]", 100 * e / 3, e))
		for (i = 0; i <= 9 && e < 3; i++) say(10 * e + i + 1, sprintf("batches: %3d%%|#| %d/9 [00:00<00:00, 1it/s]", 100 * i / 9, i))
	}'
	is "$(step round count) $(step iteration count) $(step iteration each_s)" '3 27 1'
}

# epochs AWK [DESCRIPTION]: checks a run of three bars, each of four steps of 1 s, and 2 s of exit.
# A bar is opened at time t, with DESCRIPTION if that is given. AWK runs in each step i.
epochs() {
	printing 15 'for (e = 1; e <= 3; e++) {
		d = "Epoch " e ": "
		t = 4 * e - 3
		form = "%s%3d%%|#| %d/4 [00:0%d<%s]"
		say(t, sprintf(form, '"${2:-d}"', 0, 0, 0, "?, ?it/s"))
		for (i = 1; i <= 4; i++) {
			again = sprintf(form, d, 25 * (i - 1), i - 1, i, i > 1 ? "00:01, 1it/s" : "?, ?it/s")
			'"$1"'
			say(t + i, sprintf(form, d, 25 * i, i, i, "00:01, 1it/s"))
		}
	}'
	lacks summary 'left out'
	is "$(step iteration count) $(step iteration total_s), $(step Epoch count) $(step Epoch total_s)" '12 12, 3 12'
	is "$(cell phases 'Epoch 1' total_s) $(cell phases 'Epoch 3' total_s)" '4 4'
}

test_bars_on_stdout_keep_their_times_however_they_are_redrawn() {
	epochs ''
	# refresh or set_postfix, tqdm.write, and a first set_description.
	epochs 'say(t + i, again)'
	epochs 'say(t + i - .5, "    "); say(t + i - .5, "note"); say(t + i - .5, again)'
	epochs 'say(t + i, again)' '""'
}

test_a_bar_that_is_wiped_for_a_message_keeps_its_first_step() {
	printing 10 'for (e = 0; e < 2; e++) {
		say(5 * e + 1, "train:   0%|#| 0/4 [00:00<?, ?it/s]")
		say(5 * e + 1.5, "    "); say(5 * e + 1.5, "note")
		say(5 * e + 1.5, "train:   0%|#| 0/4 [00:00<?, ?it/s]")
		for (i = 1; i <= 3; i++) say(5 * e + 1 + i, "train:  " 25 * i "%|#| " i "/4 [00:0" i "<00:01, 1it/s]")
		say(5 * e + 5, "    ")
	}'
	is "$(step iteration count) $(step iteration total_s)" '6 6'
}

test_many_aligned_columns_are_matched_in_no_time() {
	printing 201 'for (i = 1; i <= 2000; i++) {
		line = "step " i
		for (c = 0; c < 16; c++) line = line sprintf("%12.5f", i * c)
		say(i / 10, line (i % 10 ? " mass=ok" : " loss=0." i))
	}'
	is "$(cell metrics loss count)" 200
}

test_a_last_percentage_is_not_of_the_count_before_it() {
	printing 13 'for (i = 1; i <= 12; i++) say(i, sprintf("%2d/12 Test t%d Passed", i, i)); say(12.1, "100% tests passed")'
	is "$(step item count)" 12
}
