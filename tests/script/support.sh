# shellcheck shell=sh disable=SC2016
# The checks of ../support pass on what is right and fail on what is wrong.

# try 'LINE': runs a line of shell as a test, among this test's files. Leaves its result in "result".
try() {
	echo "$1"
	cat >sample.sh <<-END
		for part in dialects pictures processes recordings; do . "\$SUPPORT/\$part.sh"; done
		sample() {
			cd ..
			$1
			:
		}
	END
	rm -rf sample sample.failures
	SCRATCH=$PWD TRIES=3 "$TESTS/run" "$BUILD" --one "$PWD/sample.sh" sample >result
}

# all_pass <LINES
all_pass() {
	while read -r line; do
		try "$line"
		cat result
		grep -q '^ok ' result
	done
}

# all_fail <LINES: each by a check, and not by a slip in the line.
all_fail() {
	while read -r line; do
		try "$line"
		grep -q '^FAIL ' result
		[ -s sample.failures ]
	done
}

test_support_a_failed_check_counts_wherever_it_stands() {
	all_fail <<-'END'
		fail why
		fail why | cat
		echo "$(fail why)"
		(fail why) 2>/dev/null || :
		if (fail why); then :; fi
		fail why & wait
		fail why | cat; skip reason
	END
	for line in false 'echo $never_set'; do
		try "$line"
		has result 'FAIL '
	done
	for line in 'skip reason' 'needs sh no-such-program' 'SAMPLES=.; needs_samples gprof'; do
		try "$line"
		has result 'skip '
	done
	echo 'needs sh awk' | all_pass
}

test_support_two_tests_of_one_name_fail() {
	try :
	SCRATCH=$PWD "$TESTS/run" "$BUILD" --one "$PWD/sample.sh" sample >result 2>err
	has result 'FAIL  sample: another test'
}

test_support_texts_and_files() {
	printf 'one\ntwo -x\n' >text
	: >empty
	all_pass <<-'END'
		is 'a b' 'a b'
		is_empty empty empty
		prints_nothing cat empty
		no_match -r three text empty
		has text -x
		lacks text o.e
		lacks empty one
		has_lines text 2
		there_are 2 text empty
	END
	all_fail <<-'END'
		is a b
		is a
		is a a b
		is "$(false)" ''
		is "$(false)" "$(false)"
		is_empty
		is_empty empty text
		is_empty missing
		is_empty .
		prints_nothing
		prints_nothing false
		prints_nothing cat text
		no_match one text
		no_match one missing
		no_match -E '(' text
		has text o.e
		has text ''
		has text one three
		has text "$(printf 'one\nthree')"
		has missing one
		lacks text one
		lacks missing one
		lacks . one
		lacks empty ''
		lacks empty text one
		has_lines text 3
		has_lines missing 0
		there_are 1 missing* || fail none
		there_are 1 text empty || fail two
	END
}

test_support_numbers() {
	all_pass <<-'END'
		between 1 1 1
		between -2 -1.5 .5
		between 9 10 1e2
		between 1798865350.000001 1798865350.000002 1798865350.000003
		near 104 100 4
		near -42 -40 0 2
		near '1 2e3' '1 2001' 0.1
	END
	all_fail <<-'END'
		between 1 0.9 2
		between 1 2.1 2
		between 1798865350.000002 1798865350.000001 1e11
		between 0 '' 1
		between 0 absent 1
		between 0 nan 1
		between 0 -nan 1
		between 0 inf 1e999
		between 0 1s 1
		between 0 '1 5' 1
		between 0 "$(printf '1\n1')" 1
		between '' 1 2
		between nan 1 2
		between 0 1 many
		between 0 0
		between 0 1 2 3
		near 105 100 4
		near -43 -40 0 2
		near nan 1 5
		near 1 nan 5
		near '' '' 5
		near 0 '' 5
		near '1 2' 1 5
		near '1 3' '1 2' 5
		near 1 1 some
		near 1 1
	END
}

test_support_statuses_and_waiting() {
	all_pass <<-'END'
		exits 3 sh -c 'echo a; echo b >&2; exit 3'; is "$(cat out) $(cat err)" 'a b'
		refuses why sh -c 'echo why >&2; exit 1'
		sh -c 'exit 3' & ends_with 3 $!
		succeeds true | cat
		eventually true
		second_try() { echo >>tries; has_lines tries 2; }; eventually second_try
	END
	all_fail <<-'END'
		exits 0 false
		exits 1 true
		exits 0
		exits '' true
		refuses why sh -c 'echo why >&2'
		refuses why sh -c 'echo why; exit 1'
		refuses '' sh -c 'echo why >&2; exit 1'
		true & ends_with 3 $!
		false & first=$!; true & ends_with 0 $first $!
		succeeds false | cat
		succeeds
		ends_with 0
		eventually
		eventually false
		eventually is a b
	END
}

test_support_series() {
	printf '%s\t%s\t%s\t%s\n' time pid cpu_s name 1.000 7 1 sim 2.000 7 2 sim >out
	head -n 1 out >header
	sed '3s/\t2\t/\t0\t/' out >falling
	: >empty
	all_pass <<-'END'
		is "$(column cpu_s)" '1 2'
		is "$(column pid - <out)" '7 7'
		prints_nothing column pid header
		is "$(latest sim cpu_s)" 2
		reaches sim cpu_s 2
		is_valid_tree out
	END
	all_fail <<-'END'
		echo "$(column watts)"
		column watts header
		column pid empty
		column pid missing
		column pid out header
		latest other cpu_s
		latest sim watts
		latest sim cpu_s missing
		latest sim cpu_s out falling
		reaches sim cpu_s 3
		reaches other cpu_s 0
		is_valid_tree falling
		is_valid_tree header
		is_valid_tree missing
		is_valid_tree out falling
	END
}

test_support_recordings() {
	mkdir -p runs/2027 runs/2028
	ln -s 2027 runs/latest
	printf '%s\t%s\n' field value host a host "it's b" >runs/2027/RUNINFO_2027.dat
	echo '1798865350.000000 hello' | tee runs/2027/output_2027.dat runs/2027/twice_2027.dat >runs/2028/twice_2028.dat
	all_fail <<-'END'
		fact host
		fact host runs/2027 runs/2028
		echo "$(field status)"
		log missing
		log twice
		unstamped missing
		state nowhere
		complaints
	END
	printf '%s\n' 'trun: recording to runs' 'trun: no log' >err
	all_pass <<-'END'
		is "$(fact host runs/2027)" "it's b"
		is "$(fact status runs/2027 runs/latest)" 'absent absent'
		is "$(field host)" "it's b"
		is "$(log output)" runs/2027/output_2027.dat
		is "$(unstamped output)" hello
		is "$(state "$OLD_RUN")" finished
		is "$(complaints)" 'trun: no log'
	END
}

test_support_pictures() {
	all_pass <<-'END'
		level >series; has_lines series 102
		words series; has words '(W)'
		tplot -o level.png series; where level.png $blue 38 900; is $stretches 1
	END
	all_fail <<-'END'
		rows 'time a' 'print (' | cat
		words missing
		words_of series
		where level.png 123456
		where missing.png $blue
	END
}

test_support_a_dialect_without_a_filter() {
	tr '\t' , <"$GOLDEN/gpus.tsv" >same
	sed 3d same >other
	try 'consumers_agree same "$GOLDEN/gpus.tsv"'
	has result 'ok '
	try 'consumers_agree other "$GOLDEN/gpus.tsv"'
	has result 'FAIL '
}

test_support_unchecked_statements_are_named() {
	cat >wrong.sh <<-'END'
		[ -f a ] && [ -f b ]
		! grep -q a b
		a || b && c
		a || ! b
		wait $! || is $? 3
		for x in y; do a && b; done
		for x in y; do ! a; done
		{ a && b; } >c
		if a; then b && c; fi
		is "it's" "$(echo ")")" && b
		case a in a) ! b ;; esac
	END
	exits 1 awk -f "$SUPPORT/unchecked.awk" wrong.sh
	is "$(cut -d : -f 2 out)" "$(seq "$(wc -l <wrong.sh)")"
	printf '%s\n' 'a &&' b 'cat <<-E' '	a && b' '	E' "sh -c '" "' && b" c >lines.sh
	exits 1 awk -f "$SUPPORT/unchecked.awk" lines.sh
	is "$(cut -d : -f 2 out | xargs)" '1 6'
	cat >right.sh <<-'END'
		a && b || fail why
		! a || fail why
		{ a && b; } || skip why
		if ! a && b; then c; fi
		a | while b && c; do d; done
		(cd a && b)
		is "$(cd a && b)" 'a && b' # a && b
		[ ! -e a ]
		find . ! -type d
		predicate() {
			a && b
		}
	END
	exits 0 awk -f "$SUPPORT/unchecked.awk" right.sh
}
