# shellcheck shell=bash
# Completes the options of any of our commands, from its --help. This file is installed under the
# name of each, for bash-completion to load; sourced by its own name, it serves them all.

# Writes a line for each option: its long form, its short form or "-", and its argument's name.
_telemetry_options() {
	"$1" --help 2>/dev/null | sed -En '
		s/^      (--[a-z0-9-]+)/  -, \1/
		s/^  (-[a-zA-Z]?), (--[a-z0-9-]+)( [A-Z][A-Z=x]*\>)?.*/\2 \1\3/p'
}

# Where this offers nothing, bash offers files.
_telemetry() {
	local command=${1/#\~/$HOME} word=$2 previous=$3 long short argument i
	local -a options=()

	COMPREPLY=()
	for ((i = 1; i < COMP_CWORD; i++)); do
		[[ ${COMP_WORDS[i]} == -- ]] || continue
		if ((i + 1 == COMP_CWORD)) && "$command" --help | grep -q -e '-- COMMAND'; then
			mapfile -t COMPREPLY < <(compgen -c -- "$word" | sort -u)
		fi
		return
	done
	[[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
	while read -r long short argument; do
		options+=("$long")
		[[ $argument && ($previous == "$long" || $previous == "$short") ]] || continue
		case $argument in
		FILE) ;;
		DIR) compopt +o default -o dirnames 2>/dev/null ;;
		*) compopt +o default 2>/dev/null ;;
		esac
		return
	done < <(_telemetry_options "$command")
	[[ $word != -* ]] || mapfile -t COMPREPLY < <(compgen -W "${options[*]}" -- "$word")
}

for _telemetry_link in "${BASH_SOURCE[0]%/*}"/../../share/bash-completion/completions/* "${BASH_SOURCE[0]}"; do
	if [[ -L $_telemetry_link && $_telemetry_link -ef ${BASH_SOURCE[0]} ]]; then
		complete -o default -F _telemetry "${_telemetry_link##*/}"
	fi
done
unset _telemetry_link
