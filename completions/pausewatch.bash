# Completion for bash. Commands and options are read from --help, so they cannot go out of date.
# shellcheck shell=bash

_pausewatch() {
	local program=${1/#\~/$HOME} typed=$2 previous=$3 command=${COMP_WORDS[1]} choices i
	COMPREPLY=()
	for ((i = 2; i < COMP_CWORD; i++)); do
		[[ ${COMP_WORDS[i]} == -- ]] || continue
		# The rest is another program's command line.
		if [[ $command == record ]] && declare -F _command_offset >/dev/null; then
			_command_offset $((i + 1))
		fi
		return
	done
	if ((COMP_CWORD == 1)) || [[ $previous == help && $command == help ]]; then
		choices="help $("$program" --help | sed -nE 's/^  ([a-z-]+) +[A-Z].*/\1/p')"
	elif [[ $typed == -* ]]; then
		choices=$("$program" "$command" --help 2>/dev/null |
			sed -nE 's/^  (-., | {4})(--[a-z-]+).*/\2/p')
	else
		[[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
		[[ $previous =~ ^-[a-z-]+$ ]] || return 0
		choices=$("$program" "$command" --help 2>/dev/null |
			sed -nE "/ ${previous}[=,]/ s/^ +(-., )?--[a-z-]+=([a-z|-]+).*/\2/p" | tr '|' ' ')
	fi
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$typed")
}

complete -o default -F _pausewatch pausewatch
