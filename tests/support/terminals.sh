# shellcheck shell=sh
# A terminal in which to type, and whose screen can be read.

# terminal ARGUMENT...: a tmux of the test's own.
terminal() {
	tmux -u -f /dev/null -S socket "$@"
}

# open_terminal COLUMNS ROWS 'COMMAND': it is closed when the test ends.
open_terminal() {
	needs tmux
	trap 'terminal kill-server' EXIT
	terminal new-session -d -x "$1" -y "$2" "$3"
}

keys() {
	terminal send-keys "$@"
}

# is_on_screen PATTERN: leaves the screen in the file "screen".
is_on_screen() {
	terminal capture-pane -p >screen && grep -q -- "$1" screen
}

# sees PATTERN: waits for it.
sees() {
	poll "${TRIES:-400}" 0.05 is_on_screen "$1" || fail "never on the screen: $1: $(cat screen)"
}
