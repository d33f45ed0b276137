# shellcheck shell=sh disable=SC2154 # pictures.sh sets the variables
# Pictures in the terminal, and live ones.

# shellcheck source=/dev/null
. "$SUPPORT/pictures.sh"
# shellcheck source=tests/support/terminals.sh
. "$SUPPORT/terminals.sh"

unset COLUMNS LINES NO_COLOR CLICOLOR_FORCE COLORTERM
escape=$(printf '\033')

# extent FILE: the length of its longest line, and how many lines it has.
extent() {
	echo "$(LC_ALL=C.UTF-8 wc -L <"$1") $(wc -l <"$1")"
}

test_term_in_ascii() {
	rows 'time a_pct' 'for (t = 0; t <= 100; t++) print t, (t < 50 ? 0 : 100)' >series
	spans 'print 0, "phase", 50, "Idle"; print 50, "phase", 50, "Busy"' >marks
	tplot -T term -s 48x10 --from 0 --to 100 --marks marks series >picture
	diff - picture <<-EOF
		phase +======= Idle =======~~~~~~~ Busy ~~~~~~~
		a (%)  -- a
		  100 +                   .--------------------
		      |                   |
		   50 +                   |
		      |                   |
		    0 +-------------------|
		      ++-------+-------+-------+-------+------+
		       0       20      40      60      80   100
		             Time since start (s)
	EOF
}

test_term_sizes() {
	level >series
	tplot -T term series >picture
	is "$(extent picture)" '79 23'
	COLUMNS=120 LINES=40 LC_ALL=C.UTF-8 tplot -T term series >picture
	is "$(extent picture)" '119 39'
	has picture '⠒⠒⠒⠒'
	tplot -T term -s 70x12 "$GOLDEN/gpus.tsv" -y util_pct -y util_pct -y util_pct -y util_pct >picture
	is "$(extent picture)" '69 12'
	has picture '1 more panel'
	exits 2 tplot -T term -s 1600x900 series
}

test_term_without_colour_tells_lines_and_shades_apart() {
	rows 'time gpu a_pct' 'for (t = 0; t <= 100; t++) { print t, 0, 100; print t, 1, 0 }' | tplot -T term >picture
	has picture '** gpu 0  ++ gpu 1'
	has picture '100 +**********'
	has picture '  0 +++++++++++'
	rows 'time cpu a_pct' 'for (t = 0; t <= 100; t++) for (c = 0; c < 19; c++) print t, c, (c == 7 ? 100 : 0)' |
		tplot -T term >picture
	is "$(grep @@@@@ picture | cut -d + -f 1 | xargs)" 7
}

test_term_colour_and_text() {
	text=$(printf 'a\033]0;b\007\302\233c\342\200\256d 日本')
	level >series
	CLICOLOR_FORCE=1 COLORTERM=truecolor LC_ALL=C.UTF-8 tplot -T term -t "$text" series >picture
	has picture "${escape}[0;38;2;"
	has picture 'a ]0;b  cd 日本'
	sed "s/$escape\[[0-9;]*m//g" picture >plain
	CLICOLOR_FORCE=1 NO_COLOR=1 LC_ALL=C.UTF-8 tplot -T term -t "$text" series | cmp - plain
	lacks plain "$escape"
	tplot -T term -t "$text" "$GOLDEN/gpus.tsv" >picture
	is "$(tr -d '\n -~' <picture | wc -c)" 0
}

test_follow_rewrites_a_file_while_input_pauses() {
	mkfifo one two
	tplot --follow -o live.svg one two &
	exec 3>one 4>two
	rows 'time gpu a_w' 'print 0, 0, 5; print 1, 0, 5' >&3
	eventually grep -q 'gpu 0' live.svg
	rows 'time cpu b_pct' 'print 0, 7, 5' >&4
	eventually grep -q 'cpu 7' live.svg
	printf '2\t1\t6\n' >&3
	exec 3>&- 4>&-
	wait $!
	rows 'time gpu a_w' 'print 0, 0, 5; print 1, 0, 5; print 2, 1, 6' >gpus
	rows 'time cpu b_pct' 'print 0, 7, 5' >cpus
	words gpus cpus
	is "$(words_of live.svg | sort)" "$(sort words)"
	exits 2 tplot --follow -T png gpus
}

test_follow_reports_a_wrong_column_at_once_and_ends_by_a_signal() {
	mkfifo pipe
	exec 3<>pipe
	level >&3
	refuses "no column of values 'b_w'" tplot --follow -y b_w -o live.svg pipe
	level >&3
	tplot --follow -o live.svg pipe &
	eventually test -s live.svg
	kill $!
	ends_with 143 $!
	is "$(echo live.svg*)" live.svg
}

test_follow_in_a_terminal() {
	mkfifo pipe
	exec 3<>pipe
	open_terminal 60 15 'trap : INT; echo earlier; tplot --follow <pipe; echo "status $?"; sleep 60'
	rows 'time gpu a_w' 'print 0, 0, 5; print 1, 0, 5' >&3
	sees 'gpu 0'
	printf '2\t1\t6\n' >&3
	sees 'gpu 1'
	terminal capture-pane -p -S -99 >history
	is "$(grep -c 'Time since' history) $(grep -c earlier history)" '1 1'
	terminal resize-window -x 100 -y 20
	sees "$(printf '%35sTime since' '')"
	keys C-c
	sees 'status 130'
	has screen 'Time since'
	is "$(terminal display -p '#{cursor_flag} #{alternate_on}')" '1 0'
}
