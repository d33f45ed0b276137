# shellcheck shell=sh disable=SC2154,SC2034 # it shares variables with the script
# What the scripts that read runs have in common: options, messages and a folder to work in.

me=${TELEMETRY_CALLER:-${0##*/}}

say() {
	printf '%s: %s\n' "$me" "$1" >&2
}

misuse() {
	[ $# -eq 0 ] || say "$1"
	echo "Try '$me --help'." >&2
	exit 2
}

# Any job can say so, from any subshell.
fail() {
	[ $# -eq 0 ] || say "$1"
	: >"$work/failed"
	return 1
}

newline='
'
pname='' gpus='' last='' redact='' patterns=''

# sort_arguments LETTERS WORDS ARGUMENT...: writes the options, "--" and the operands, for eval.
sort_arguments() {
	letters=$1 words=$2 && shift 2
	getopt -n "$me" -o "${letters}n:g:hV" -l "$words,pname:,gpus:,phase:,step:,until:,last:,help,version" -- "$@"
}

# try COMMAND ARGUMENT...: has a command check an option's value, before any work is done.
try() {
	complaint=$("$@" 2>&1 </dev/null) || [ $? -ne 2 ] || misuse "$(printf '%s\n' "${complaint#*: }" | head -n 1)"
}

# shared_option OPTION [VALUE]: takes one of those that sort_arguments adds.
shared_option() {
	case $1 in
	-h | --help) exec printf '%s\n' "$help" ;;
	-V | --version) exec echo "$me (telemetry) $version" ;;
	esac
	[ -n "$2" ] || misuse "$1 needs a value"
	case $1:$2 in
	-g:*[!0-9]* | -g:0* | --gpus:*[!0-9]* | --gpus:0*) misuse "--gpus takes a number, not '$2'" ;;
	-g:* | --gpus:*) gpus=$2 ;;
	-n:* | --pname:*) pname=$2 ;;
	--last:*) last=$2 && try runinfo --last "$2" --version ;;
	*) patterns=$patterns$1=$2$newline && try log2marks "$1=$2" ;;
	esac
}

begin_work() {
	work=$(mktemp -d) || exit 1
	trap 'rm -rf "$work"' EXIT
	trap 'exit 130' INT
	trap 'exit 143' TERM HUP
}

# make_way PATH...: removes whatever is there and is no regular file, so that nothing is written
# through a link that came with someone else's folder.
make_way() {
	for place; do
		if [ -L "$place" ] || { [ -e "$place" ] && [ ! -f "$place" ]; }; then
			rm -f -- "$place" || fail || return
		fi
	done
}

# make_target FOLDER: makes the plots/ or tables/ of a run.
make_target() {
	[ ! -L "$1" ] || make_way "$1" || return
	{ mkdir -p -- "$1" && [ -w "$1" ]; } || fail "cannot write in $1; name another folder with --out"
}
