# shellcheck shell=sh
# log2marks.

# stamped 'SECONDS TEXT'...: lines as the recorder writes them, that long after 1798865300.
stamped() {
	printf '%s\n' "$@" | awk '{ time = $1; sub(/^[^ ]* ?/, ""); printf "%.6f %s\n", 1798865300 + time, $0 }'
}

# marks SOURCE: those of "out", as START+DURATION:NAME.
marks() {
	awk -F '\t' -v source="$1" '$2 == source { printf "%s%g+%g:%s", n++ ? " " : "", $1 - 1798865300, $3, $4 }' out
}

test_marks_of_a_simulation_as_people_save_it() {
	for save in cat gzip 'sed s/$/\r/' 'sed 1s/^/\xef\xbb\xbf/' 'sed G' 'tr \n \r' 'head -c -1'; do
		$save <"$FIXTURES/marks/simulation.txt" |
			log2marks --strict --phase 'Initializing (\w+) nucleus' --step 'Complete cycle' >out 2>err
		diff "$GOLDEN/marks-simulation.tsv" out
		is_empty err
	done
}

test_marks_of_phases() {
	stamped '1 == read a' '2 == read a' '3 == read b' '4 done' '5 noise' '6 == solve it' '7 last' >log
	log2marks -p '^== (\w+) (\w+)' -u '^done$' log >out
	is "$(marks phase)" '1+2:read a 3+1:read b 6+1:solve it'
	log2marks -p 'solve \w+' --end @1798865309.25 log >out
	is "$(marks phase)" '6+3.25:solve it'
	log2marks -p '(read)|(solve)' -p '==' log >out
	is "$(marks phase)" '1+5:read 6+1:solve'
}

test_steps_change_no_phase() {
	stamped '1 train' '2 step 1' '3 noise' '4 step 2' '5 saving' '6 test' '7 warming up' '8 step 1' '10 step 2' '12 bye' >log
	log2marks -p '^(train|test)' -s 'step \d+' --end @1798865320 log >out
	is "$(marks step)" '1+1:step 2+2:step 7+1:step 8+2:step'
	is "$(marks phase)" '1+5:train 6+14:test'
	log2marks -s 'step \d+' log >out
	prints_nothing marks phase
}

test_marks_of_a_step_on_the_first_line() {
	stamped '2 epoch 1' '5 epoch 2' >log
	log2marks -s 'epoch (\d+)' --start @1798865300.5 log >out
	is "$(marks step)" '0.5+1.5:epoch 2+3:epoch'
	log2marks -s 'epoch (\d+)' log >out
	is "$(marks step)" '2+3:epoch'
}

test_marks_of_steps_that_take_turns() {
	stamped '0 go' '1 train 1' '2 train 2' '3 val 1' '4 val 2' '5 train 3' | log2marks -s '(train|val) (\d+)' >out
	is "$(marks step)" '0+1:train 1+1:train 2+1:val 3+1:val 4+1:train'
}

# steps_of OPTION PATTERN END 'SECONDS TEXT'...: the steps in time order, as START+DURATION.
steps_of() {
	option=$1 pattern=$2 end=$3
	shift 3
	stamped "$@" | log2marks --flushed "$option" "$pattern" -p '^== (\w+)' --start @1798865300 --end "@$((1798865300 + end))" 2>err |
		sort >out
	marks step | sed 's/:[A-Za-z]*//g'
}

test_start_up_and_asides_are_in_no_step() {
	is "$(steps_of -s step 13 '1 Loading' '10 step 1' '11 step 2' '12 step 3' '13 step 4')" '9+1 10+1 11+1 12+1'
	has err '8.0 s before it are taken for start-up'
	is "$(steps_of -s step 13 '1 Loading' '10 step 1 took 9.0 s' '11 step 2 took 1.0 s' '12 step 3 took 1.0 s')" '1+9 10+1 11+1'
	is "$(steps_of -s step 9 '1 step 1' '2 step 2' '3 step 3' '3 Validating' '7 Epoch 2' '8 step 4' '9 step 5')" '0+1 1+1 2+1 7+1 8+1'
	has err '4.0 s between steps are in none'
	# A warning is no aside, nor is a line that each step has.
	is "$(steps_of -s step 4 '1 step 1' '2 step 2' '2.5 WARNING' '3 step 3' '4 step 4')" '0+1 1+1 2+1 3+1'
	is "$(steps_of -s step 9 '1 forces' '2 step 1' '3 forces' '4 step 2' '7 forces' '9 step 3')" '0+2 2+2 4+5'
	is "$(steps_of -s step 9 '1 step 1' '2 step 2' '3 step 3' '7 Retrying the fetch' '8 step 4' '9 step 5')" '0+1 1+1 2+1 3+5 8+1'
	# Nor are lines that differ in each step.
	is "$(steps_of --step-begin step 9 '1 step 1' '1.5 a.csv' '2 step 2' '2.5 bb.csv' '3 step 3' '4 ccc.csv' '8 step 4')" '1+1 2+1 3+5 8+1'
	# A table starts with the state before the first step, and may start again.
	is "$(steps_of -s '^\d' 9 '3 Step Temp' '3 0 1.4' '4 100 0.7' '5 200 0.7' '5 Loop time' '7 Step Temp' '7 200 0.7' '8 300 0.7')" '3+1 4+1 7+1'
}

test_lines_that_begin_steps() {
	set -- '2 Epoch 1/3' '3 Epoch 2/3' '4 Epoch 3/3'
	is "$(steps_of --step-begin Epoch 9 "$@")" '2+1 3+1 4+5'
	is "$(steps_of --step-begin Epoch 9 "$@" '5 Saving')" '2+1 3+1 4+1'
	is "$(steps_of --step Epoch 9 "$@")" '2+1 3+1 4+5'
	has err 'taken as for --step-begin'
	is "$(steps_of --step Epoch 9 '2 Epoch 1' '3 Epoch 2' '4 Epoch 3')" '1+1 2+1 3+1'
	has err '5.0 s after the last line of --step are in no step'
	is "$(steps_of --step Epoch 9 '2 Epoch 1/3 done' '3 Epoch 2/3 done' '4 Epoch 3/3 done')" '1+1 2+1 3+1'
	lacks err 'taken as'
	has err '5.0 s after the last line of --step are in no step'
	is "$(steps_of --step Epoch 9 '2 Epoch 1/3, lr=0.01' '3 Epoch 2/3, lr=0.01' '4 Epoch 3/3, lr=1e-3')" '2+1 3+1 4+5'
	is "$(steps_of --step Reading 9 '0 Reading a' '1 Reading b' '2 Reading c')" '0+1 1+1'
	has err '7.0 s after the last line of --step are in no step'
	is "$(steps_of --step-begin Epoch 9 '0 Epoch 1' '0 == train' '2 == test' '3 Epoch 2' '3 == train' '5 == test' '6 == save')" '0+3 3+3'
}

test_workers_that_print_one_step() {
	is "$(steps_of -s 'step \d+' 3 '1 step 1 loss=0.5' '1.01 step 1 loss=0.7' '2 step 2 loss=0.4' '2.1 step 2 loss=0.3' '3 step 3 loss=0.1')" '0+1 1+1 2+1'
	for label in 'rank @:' '@:' '[1,@]<stdout>:'; do
		a=$(echo "$label" | tr @ 0) b=$(echo "$label" | tr @ 1)
		is "$(steps_of -s step 5 "1 $a step 1" "2 $a step 2" "2.5 $b step 1" "3 $a step 3" "4 $b step 2" "5 $b step 3")" '0+1 1+1 2+1'
	done
	is "$(steps_of -s step 3 '1 [7] step 1 tokens 41' '1.1 [8] step 1 tokens 52' '2 [7] step 2 tokens 9' '2.1 [8] step 2 tokens 77')" '0+1 1+1'
	# These are steps of their own.
	is "$(steps_of -s step 12 '1 [40] step 1' '2 [40] step 2' '3 [40] step 3' '4 [40] step 4' '5 [41] step 1' '6 [41] step 2')" '0+1 1+1 2+1 3+1 4+1 5+1'
	is "$(steps_of -s batch 4 '1 batch 1 gpu 80%' '2 batch 2 gpu 81%' '3 batch 1 gpu 82%')" '0+1 1+1 2+1'
	is "$(steps_of -s batch 16 '5 batch of 64' '10 batch of 64' '15 batch of 64' '15.125 batch of 64')" '0+5 5+5 10+5 15+0.125'
	is "$(steps_of -s epoch 3 '1 epoch 1 batch 1' '2 epoch 1 batch 2' '2.125 epoch 1 batch 3')" '0+1 1+1 2+0.125'
	is "$(steps_of -s item 3 '1 worker 0 item 1' '2 worker 1 item 2' '3 worker 0 item 3')" '0+1 1+1 2+1'
}

test_a_progress_bar_that_is_drawn_again_ends_no_step() {
	is "$(steps_of -s '\d+/9' 4 '1 1/9 [00:01<a]' '2 2/9 [00:01<a]' '2.6 2/9 [00:02<b]' '3 3/9 [00:02<b]')" '0+1 1+1 2+1'
	lacks err skipped
	is "$(steps_of -s step 2 '1 1/9 [train] step 1' '2 1/9 [train] step 2')" '0+1 1+1'
	is "$(steps_of -s it 9 '2 0/2 [00:00<?it/s]' '3 1/2 [00:01<1it/s]' '4 2/2 [00:01<1it/s]' '4.01 2/2 [00:01<1it/s]' '7 0/2 [00:00<?it/s]' '8 1/2 [00:01<1it/s]')" '2+1 3+1 7+1'
	steps_of -s '\d+/9' 3 '1 1/9 [00:01<a]' '2 5/9 [00:01<a]' '3 9/9 [00:02<b]' >lengths
	has err 'a progress bar has skipped counts'
}

test_a_bar_begins_at_its_first_drawing() {
	set -- '3 1/2 [00:02<00:02, 2s/it]' '5 2/2 [00:04<00:00, 2s/it]' '8 2/2 [00:07<00:00, 2s/it, val=1]'
	is "$(steps_of -s it 9 '1 0/2 [00:00<?, ?it/s]' '2.9 0/2 [00:01<?, ?it/s]' "$@")" '1+2 3+2'
	# Its clock tells it from an earlier bar that stayed at 0.
	is "$(steps_of -s it 9 '0 0/2 [00:00<?, ?it/s]' '2 0/2 [00:00<?, ?it/s]' "$@")" '2+1 3+2'
	stamped '1 0it [00:00, ?it/s]' '2 1it [00:01, 1it/s]' '3 2it [00:02, 1it/s]' >log
	log2marks -s '(?<it_count>\d+)it' --start @1798865300 log >out
	is "$(marks step)" '1+1:1 2+1:1'
}

# counted OPTION END 'SECONDS TEXT'...: how many steps the lines "step N" give, and their seconds.
counted() {
	option=$1 end=$2
	shift 2
	stamped "$@" >log
	log2marks "$option" '^step (?<step_count>\d+)' --start @1798865300 --end @$((1798865300 + end)) log >out 2>err
	awk -F '\t' '$2 == "step" { count += $4; time += $3 } END { print count, time }' out
}

test_no_steps_are_counted_without_their_time() {
	set -- '0 step 0' '1 step 10' '2 step 20' '3 step 30'
	is "$(counted --step 6 "$@" '4 x step 40' '5 step 50' '6 step 60')" '60 6'
	is "$(counted --step-begin 6 "$@" '4 x step 40' '5 step 50')" '60 6'
	# Other work beside a missed line cannot be told from the steps.
	is "$(counted --step 11 "$@" '4 x step 40' '9 Validated' '10 step 50' '11 step 60')" '40 4'
	is "$(counted --step 10 "$@" '8 Validated' '9 step 40' '10 step 50')" '50 5'
	is "$(counted --step 35 "$@" '33 Resumed' '34 step 330' '35 step 340')" '40 4'
	# The second line is missed, so the count of the first is not known.
	is "$(counted --step 4 '1 step 510' '2 x step 520' '3 step 530' '4 step 540')" '30 3'
}

test_a_bar_that_a_pipe_has_held_is_left_out() {
	stamped '3 0/2 [00:00<?, ?it/s]' '3 1/2 [00:01<00:01, 1it/s]' '3 2/2 [00:02<00:00, 1it/s]' >log
	exits 0 log2marks -s it --start @1798865300 --end @1798865310 log
	is "[$(marks step)] $(left_out)" '[] 3 of their lines'
}

test_marks_leave_numbers_out_of_steps() {
	for case in 'Epoch [3/10] loss=1.5e-05,:Epoch loss' 'ckpt_0017:ckpt' 'conv2d 12ms:conv2d ms' '17:step' '=cmd 1:\x3dcmd'; do
		stamped '0 ~' "1 ${case%:*}" | log2marks -s '^[^~]+' >out
		is "$(marks step)" "0+1:${case##*:}"
	done
}

test_marks_take_other_stamps() {
	for form in '%F %T,250 - INFO -' '[%F %T.250]' '%b %d %T.250000' '[%T.25]' '%FT%T.250Z' '%s250' '%F %T.250 START'; do
		for second in 1 4; do
			echo "$(date -d @179886530$second "+$form") phase $second"
			printf '%s\n' '  File "x.py", line 1' '1234567890 bytes' '10.10.10.1 is up'
		done | log2marks -p 'phase \d' --start @1798865300 >out 2>err
		is "$(marks phase)" '1.25+3:phase 1 4.25+0:phase 4'
		is_empty err
	done
	printf '2027-01-02 04:48:21 START\n2027-01-02 04:48:23 TEST\n' | log2marks -p '^[A-Z]+' >out
	is "$(marks phase)" '1+2:START 3+0:TEST'
}

test_marks_take_any_bytes() {
	{
		printf '1798865301.0 \033[1mload\033[0m \377\0\1 data\n1798865302.0 '
		head -c 5000000 /dev/zero
		printf '\n1798865303.0 \r 10%%\r 20%%\r 30%%\rsolve\r\n1798865305.0 \r 40%%\r 50%%\n1798865306.0 a\0b end'
	} >log
	exits 0 log2marks --strict -p '^(load|solve)\b' -s '^ \d+%' -u end log
	is "$(marks phase)" '1+2:load 3+3:solve'
	is "$(marks step)" '2+1:step 3+2:step'
	is_empty err
}

test_marks_when_time_goes_back() {
	stamped '101 a' '103 b' '102.5 c' '104 x' '1 a' '2 x' | log2marks -p '^[abc]' >out 2>err
	is "$(marks phase)" '101+2:a 103+0:b 103+1:c 1+1:a'
}

test_marks_say_what_is_wrong() {
	refuses 'no line starts with a time' log2marks -p Init "$(old_log SIMLOG)"
	stamped '1 hello' >log
	exits 0 log2marks -p absent log
	has err "--phase 'absent' matches no line"
	is "$(cat out)" "$(printf 'time\tsource\tduration_s\tname')"
	exits 0 log2marks -p absent /dev/null
	exits 2 log2marks -s '(' log
	exits 2 log2marks --start @1798865301 --end @1798865300 log
	refuses 'No space left' sh -c 'log2marks -p hello log >/dev/full'
}

test_marks_are_live() {
	mkfifo pipe
	log2marks -s step <pipe >out &
	exec 3>pipe
	stamped '1 step' '2 step' >&3
	eventually grep -q step out
	exec 3>&-
	wait $!
}

# left_out: the reason in "err", in a few words.
left_out() {
	sed -n 's/.*left out: \([0-9]* of their lines\|the copy of the output\).*/\1/p' err
}

test_marks_that_came_from_a_buffer_are_left_out() {
	set -- log2marks -p '^== (\w+)' -s '^step' --start @1798865300 --end @1798865310
	filler=$(printf '%04000d' 0)
	for case in \
		'9.99 == a,9.99 == b:2 of their lines' \
		'9.99 == a,9.99 done:1 of their lines' \
		'3 == a,3 result,9.99 == b,9.99 result:2 of their lines' \
		"3 $filler,3 == a,3 more:1 of their lines" \
		"3 $(printf '\033[1m%.0s' $(seq 1000))info,3 step 1:1 of their lines" \
		'3 step 1,3 step 2,6 step 3,6 step 4:4 of their lines' \
		'3 step,3 step:2 of their lines' \
		"3 $filler,3 step 1,6 $filler,6 step 2:2 of their lines"; do
		echo "${case%:*}" | tr , '\n' | while read -r line; do stamped "$line"; done >log
		exits 0 "$@" log
		is "[$(marks phase)$(marks step)] $(left_out)" "[] ${case##*:}"
		has err 'record with --flush'
	done
	# A phase whose end came late is left out too, and the others stay.
	stamped '1 == a' '2 == b' '5 == c' '5 == d' '5 == e' '7 == f' >log
	exits 0 "$@" log
	is "$(marks phase), $(left_out)" '1+1:a 7+3:f, 3 of their lines'
	exits 0 "$@" --facts facts log
	is "$(left_out)$(cut -f 1 facts | xargs)" 'field marks_left_out'
}

test_marks_that_came_at_once_are_kept() {
	set -- log2marks -p '^== (\w+)' -s '^step' --start @1798865300 --end @1798865310
	# A script with banners, workers in step, and a last line at the exit.
	stamped '0.0625 ====' '0.0625 == a' '0.0625 ====' '4 ====' '4 == b' '4 ====' '9.99 == c' >log
	exits 0 "$@" log
	is "$(marks phase)$(left_out)" '0.0625+3.9375:a 4+5.99:b 9.99+0.01:c'
	# Lines with details after a pause, an empty phase, and a phase before a long print.
	stamped '1 == a' '1 details' '4 == b' '4 details' >log
	exits 0 "$@" log
	is "$(marks phase)$(left_out)" '1+3:a 4+6:b'
	stamped '1 == a' '4 == b' '4 == c' '6 == d' "6 $(printf '%04000d' 0)" >log
	exits 0 "$@" log
	is "$(marks phase)$(left_out)" '1+3:a 4+0:b 4+2:c 6+4:d'
	stamped '1 step 1' '1 loss' '2 step 2' '2 loss' '3 step 3' '3 step 3' >log
	exits 0 "$@" --flushed log
	is "$(marks step)$(left_out)" '0+1:step 1+1:step 2+1:step'
	stamped '2 == a' '2 == b' '2 more' '5 == c' >log
	exits 0 "$@" --flushed log
	is "$(marks phase)$(left_out)" '2+0:a 2+3:b 5+5:c'
	# A program that pays no heed to --flush.
	stamped '0.01 == a' '9.99 == b' '9.99 == c' >log
	exits 0 "$@" --flushed log
	prints_nothing marks phase
	has err 'must flush them itself'
}

test_marks_take_the_stamp_of_a_line_that_came_late() {
	set -- log2marks -p '== (\w+)' --start @1798865300 --end @1798865310
	for form in '%F %T,250' '[%T.25]' 'INFO %FT%T.250Z' '%s.250'; do
		stamped "9.99 $(date -d @1798865301 "+$form") == a" "9.99 $(date -d @1798865304 "+$form") == b" >log
		TZ=Europe/Vienna exits 0 "$@" log
		is "$(marks phase)$(cat err)" '1.25+3:a 4.25+5.75:b'
	done
	# Times that a model simulates are not those of the run, and whole seconds are less than the recorder knows.
	stamped '9.99 2010-01-01 00:00:00 == a' '9.99 2010-01-01 06:00:00 == b' >log
	exits 0 "$@" log
	is "$(marks phase)$(left_out)" '2 of their lines'
	stamped "1.7 $(date -d @1798865301 '+%F %T') == a" >log
	exits 0 "$@" log
	is "$(marks phase)" '1.7+8.3:a'
	# Nor are they enough for a phase of a second, and a line may quote the start of the run.
	stamped "9.99 $(date -d @1798865301 '+%F %T') == a" "9.99 $(date -d @1798865302 '+%F %T') == b" >log
	exits 0 "$@" log
	is "$(marks phase), $(left_out)" '2+8:b, 1 of their lines'
	began=$(date -d @1798865300 '+%F %T')
	stamped "0.5 run $began == a" "3 run $began == b" "6 run $began == c" >log
	exits 0 "$@" log
	is "$(marks phase)" '0.5+2.5:a 3+3:b 6+4:c'
}

test_marks_of_stdout_and_stderr_are_merged() {
	stamped '2 step 1' '3 step 2' '6 step 3' >log
	stamped '1 == train' '2.5 50%' '4 == test' >errors
	exits 0 log2marks -p '== (\w+)' -s step --stderr errors --start @1798865300 --end @1798865307 log
	is "$(marks phase), $(marks step)" '1+3:train 4+3:test, 1+1:step 2+1:step 4+2:step'
}

test_marks_do_not_reach_across_a_gap() {
	gap='4 [trun: gap: 9 bytes are left out here]'
	stamped '1 == a' '2 == b' '3 step' "$gap" '7 step' '8 step' '9 == c' >log
	exits 0 log2marks -p '== (\w+)' -s step --end @1798865310 log
	is "$(marks phase), $(marks step), $(left_out)" '1+1:a 9+1:c, 2+1:step 7+1:step, the copy of the output'
	# Data on stdout costs no phase of stderr.
	stamped '1 data' "$gap" '7 data' >log
	stamped '1 == a' '8 == b' >errors
	exits 0 log2marks -p '== (\w+)' --stderr errors --end @1798865310 log
	is "$(marks phase)$(cat err)" '1+7:a 8+2:b'
}
