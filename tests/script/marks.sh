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
		is "$(cat err)" ''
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

test_marks_of_steps_inside_and_outside_a_phase() {
	stamped '1 train' '2 step 1' '3 noise' '4 step 2' '5 saving' '6 test' '7 noise' '8 step 1' '10 step 2' '12 bye' |
		log2marks -p '^(train|test)' -s 'step \d+' --end @1798865320 >out
	is "$(marks step)" '1+1:step 2+2:step 7+1:step 8+2:step'
	is "$(marks phase)" '1+5:train 6+1:test 7+3:step'
}

test_marks_of_a_step_on_the_first_line() {
	stamped '2 epoch 1' '5 epoch 2' >log
	log2marks -s 'epoch (\d+)' --start @1798865300.5 log >out
	is "$(marks step) $(marks phase)" '0.5+1.5:epoch 2+3:epoch 0.5+4.5:epoch'
	log2marks -s 'epoch (\d+)' log >out
	is "$(marks step) $(marks phase)" '2+3:epoch 2+3:epoch'
}

test_marks_of_steps_that_take_turns() {
	stamped '0 go' '1 train 1' '2 train 2' '3 val 1' '4 val 2' '5 train 3' | log2marks -s '(train|val) (\d+)' >out
	is "$(marks phase)" '0+2:train 2+2:val 4+1:train'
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
		is "$(cat err)" ''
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
	is "$(marks phase)" '1+1:load 2+1:step 3+3:solve'
	is "$(marks step)" '2+1:step 3+2:step'
	is "$(cat err)" ''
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
