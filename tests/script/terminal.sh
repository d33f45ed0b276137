# shellcheck shell=sh disable=SC2016
# Interactive jobs, recorded from a shell in tmux.

# shellcheck source=tests/support/terminals.sh
. "$SUPPORT/terminals.sh"

start_shell() {
	open_terminal 100 30 "env -u PYTHONUNBUFFERED PS1='ready> ' HISTFILE= bash --norc"
	sees 'ready>'
}

# answers KEY TEXT
answers() {
	if ! is_on_screen "$2"; then
		keys "$1"
		return 1
	fi
}

# type_recorded 'COMMAND'
type_recorded() {
	keys "stty -g >before; trun -o runs -- $1; echo \"status \$?\"; stty -g >after" Enter
}

ends_well() {
	sees '^status 0'
	eventually cmp before after
}

test_terminal_curses_gets_its_keys_and_its_size() {
	/usr/bin/env python3 -c 'import curses' || skip 'no curses in Python'
	start_shell
	cat >job.py <<-'END'
		import curses
		def main(screen):
		    key = 0
		    while key != ord("q"):
		        screen.addstr(0, 0, "key %d, %d columns.  " % (key, screen.getmaxyx()[1]))
		        key = screen.getch()
		curses.wrapper(main)
	END
	keys 'stty -g >before; trun -o runs -- python3 job.py' Enter
	sees 'key 0, 100 columns'
	keys Up
	sees 'key 259,'
	terminal resize-window -x 90 -y 30
	sees ' 90 columns'
	keys C-z
	sees Stopped
	keys 'stty -g >between; fg; echo "status $?"; stty -g >after' Enter
	sees ' 90 columns'
	# curses drops what is typed while it resumes.
	eventually answers x 'key 120,'
	keys q
	ends_well
	cmp before between
}

test_terminal_a_pager_reads_keys_from_stderr() {
	start_shell
	for pager in more less; do
		command -v $pager >/dev/null || continue
		type_recorded "sh -c 'seq 1000 | $pager'"
		sees '^29$'
		keys Space
		sees '^50$'
		keys q
		ends_well
		keys clear Enter
	done
}

test_terminal_typing_ahead_is_left_for_the_shell() {
	start_shell
	type_recorded "sh -c 'read -r a; read -r b </dev/tty; read -r c <&2; echo \"got \$a \$b \$c\"; until [ -e stop ]; do sleep 0.1; done'"
	# Keys that come while readline still has the terminal raw end no line, with or without trun.
	sees 'recording to'
	keys one Enter two Enter three Enter
	sees 'got one two three'
	is "$(grep -c three screen)" 2
	keys 'echo "typed $((6 * 7))"' Enter
	sleep 0.5
	: >stop
	sees 'typed 42'
	ends_well
}

test_terminal_a_job_in_the_background_leaves_the_modes_alone() {
	start_shell
	keys "stty -g >before; trun -o runs -- sh -c 'stty raw <&1; echo changed; sleep 0.3' & wait; stty -g >after; echo 'status' 0" Enter
	ends_well
}

test_terminal_an_interactive_shell_keeps_its_job_control() {
	start_shell
	type_recorded "env A=1 sh -c 'bash --norc'"
	sees 'recording to'
	keys 'case $- in *m*) echo "job" control ;; esac; exit' Enter
	ends_well
	sees '^job control'
}

test_terminal_an_argument_called_shell_starts_none() {
	script -qec 'trun -o runs -- echo element shell' /dev/null >out
	is "$(cat runs/latest/SIMLOG_*)" 'element shell'
	script -qec 'trun -o runs -- echo shell image' /dev/null >out
	has runs/latest/RUNINFO_* "$(printf 'stdout\tother')"
}
