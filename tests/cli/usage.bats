#!/usr/bin/env bats
load helpers

# Taken from the command reference, since the completions take theirs from --help.
commands() {
	basename -s .md "$ROOT"/docs/commands/*.md | grep -vx pausewatch | sort
}

options_of() {
	pausewatch "$1" --usage | grep -oE '\[--[a-z-]+' | tr -d '[' | sort -u
}

# bash_offers WORD...: the completions of the last word.
bash_offers() {
	# shellcheck source=completions/pausewatch.bash
	source "$ROOT/completions/pausewatch.bash"
	COMP_WORDS=(pausewatch "$@") COMP_CWORD=$#
	_pausewatch pausewatch "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	printf '%s\n' "${COMPREPLY[@]}" | sort
}

zsh_offers() {
	# shellcheck disable=SC2016
	zsh -fc '
		fpath=($0) words=(pausewatch "$@") CURRENT=$(($# + 1))
		compset() { false }
		_describe() { print -l -- ${${(P)2}%%:*} }
		autoload _pausewatch && _pausewatch' "$ROOT/completions" "$@" | sort
}

offers_everything() {
	local command
	diff <(commands) <("$1" "" | grep -vx help)
	for command in $(commands); do
		options_of "$command" >expected
		grep -qx -- --help expected
		diff expected <("$1" "$command" --)
	done
	[ "$("$1" export --format "" | xargs)" = "folded pprof trace" ]
	[ "$("$1" compare -f "" | xargs)" = "csv html json markdown ruby-bench text" ]
	[ "$("$1" annotate -f "" | xargs)" = "json text" ]
}

@test "a mistyped command suggests the right one" {
	for pair in recrod:record reprot:report anotate:annotate benchmark:bench comp:compare \
		exprot:export ghc_stats:ghc-stats Record:record; do
		run -2 pausewatch "${pair%:*}"
		says "$output" "did you mean '${pair#*:}'?"
	done
}

@test "a word like no command gets no suggestion" {
	for word in frobnicate x ""; do
		run -2 pausewatch "$word"
		says "$output" "no command '$word'" "lists them"
	done
}

@test "help COMMAND is the command's --help, with an example" {
	pausewatch help | grep -A1 '^Example' | grep -q pausewatch
	for command in $(commands); do
		pausewatch help "$command" >text
		pausewatch "$command" --help | diff - text
		[ -z "$(tail -c 1 text)" ]
		# argp misplaces an option whose help is too long.
		run -1 grep -E '^ {7,}--[a-z-]+=' text
		grep -A3 '^Example' text | grep -q "pausewatch $command"
	done
	run -2 pausewatch help recrod
	says "$output" "did you mean 'record'?"
}

@test "the manual pages cover every option" {
	for command in $(commands); do
		grep -qF "pausewatch-$command(1)" "$BUILD/man/pausewatch.1"
		grep -q "^pausewatch-$command - [a-z]" "$BUILD/man/pausewatch-$command.1"
		pages=("$BUILD/man/pausewatch-$command.1")
		# The options of the table, which bench shares with compare, are described there.
		[ "$command" != bench ] || pages+=("$BUILD/man/pausewatch-compare.1")
		for option in $(options_of "$command" | grep -vxE -- '--help|--usage'); do
			grep -qE -- "${option}([^a-z-]|$)" "${pages[@]}" || echo "$command $option"
		done
	done >missing
	diff /dev/null missing
}

@test "the command reference lists no option that the command lacks" {
	for command in $(commands); do
		options_of "$command" >options
		# shellcheck disable=SC2016
		sed -nE 's/^- `(-[^`]*)`:.*/\1/p' "$ROOT/docs/commands/$command.md" | grep -oE -- '--[a-z-]+' >listed
		run -1 grep -vxFf options listed
	done
}

@test "bash completes every command, option and choice" {
	offers_everything bash_offers
}

@test "zsh completes every command, option and choice" {
	command -v zsh || skip "needs zsh"
	offers_everything zsh_offers
}
