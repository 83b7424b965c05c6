# shellcheck shell=bash disable=SC2034
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
# shellcheck source=tests/cli/eventually.bash
source "$ROOT/tests/cli/eventually.bash"
BUILD=${PAUSEWATCH_BUILD:-$ROOT/build}
WORKLOADS=$ROOT/tests/workloads
PATH=$BUILD:$PATH
export UBSAN_OPTIONS=halt_on_error=1:exitcode=99 ASAN_OPTIONS=exitcode=99
IFS=: read -ra RUBIES <<<"$(command -v ruby)${PAUSEWATCH_TEST_RUBIES:+:$PAUSEWATCH_TEST_RUBIES}"

# outer_versions LIST PROGRAM...: sets the array to the first and the last program. It is for tests
# that take seconds on each version; tests/soak/versions runs them on those between too.
outer_versions() {
	local -n list=$1
	list=("${@:2}")
	if [ -z "${EVERY_VERSION:-}" ] && [ $# -gt 3 ]; then
		list=("$2" "${@: -1}")
	fi
}
outer_versions OUTER_RUBIES "${RUBIES[@]}"

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	started=()
}

teardown() {
	local pid
	for pid in "${started[@]}"; do
		{ kill -9 "$pid" && wait "$pid"; } 2>/dev/null || true
	done
}

# Starts a command with the signals that a terminal would give it. Its id is in $!.
background() {
	env --default-signal=INT,QUIT,HUP "$@" <&0 3>&- &
	started+=($!)
}

# Waits for a process of ours, and sets $status.
reap() {
	status=0
	wait "$1" || status=$?
}

# expect FILE [JQ OPTION...] FILTER: the filter is true of the JSON in the file.
expect() {
	local file=$1
	shift
	if ! jq -e "${@:1:$#-1}" "def near(\$to; \$share): (. - \$to | fabs) <= \$to * \$share; ${*: -1}" \
		"$file" >/dev/null; then
		echo "not true of $file: ${*: -1}"
		jq -c 'del(.. | objects | .longest_pauses, .histogram, .total?)' "$file" | head -c 4000
		return 1
	fi
}

# expect_report [JQ OPTION...] FILTER: the filter is true of the default recording's report.
expect_report() {
	pausewatch report --format json >report.json
	expect report.json "$@"
}

# edit_recording SQL: without its checksum, the changed file does not count as damaged.
edit_recording() {
	sqlite3 pausewatch.pause "UPDATE recording SET checksum = NULL; $1"
}

# The text, with its lines joined again, holds each of the phrases.
says() {
	local text phrase
	text=$(tr -s ' \n' ' ' <<<"$1")
	shift
	for phrase in "$@"; do
		if [[ $text != *"$phrase"* ]]; then
			echo "no '$phrase' in: $text"
			return 1
		fi
	done
}

ruby_is() {
	"$1" -e "exit(Gem::Requirement.new(ARGV).satisfied_by?(Gem::Version.new(RUBY_VERSION)))" "${@:2}"
}

# Prints the JIT options that a Ruby accepts, after one that stands for none.
jit_options() {
	echo -W1
	"$1" --yjit -v 2>/dev/null | grep -q +YJIT && echo --yjit
	"$1" --zjit -v 2>/dev/null | grep -q +ZJIT && echo --zjit
	return 0
}

needs_root() {
	[ "$(id -u)" -eq 0 ] || skip "needs root"
}

needs_namespaces() {
	unshare --mount --pid --fork true 2>/dev/null || skip "needs the right to make namespaces"
}

as_nobody() {
	setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

# Real files from elsewhere are kept beside the repository, not in it.
SHARED_LOGS=$ROOT/../shared/logs

needs_shared_logs() {
	[ -d "$SHARED_LOGS" ] || skip "../shared/logs is missing"
}

# A zombie that nobody has reaped yet counts as gone.
is_gone() {
	! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# start_waiting COMMAND...: starts a program that prints its id and then waits for a line from `go`.
# Sets $target. Its output goes to the file "out".
start_waiting() {
	rm -f input out
	mkfifo input
	background "$@" <>input >out
	target=$!
	eventually test -s out
}

go() {
	echo >input
}

# attach [OPTION...]: returns once pausewatch is ready. Sets $recorder; stderr goes to "summary".
attach() {
	rm -f summary
	background pausewatch record "$@" 2>summary
	recorder=$!
	eventually grep -E '^Ready!|cannot' summary
	grep -q '^Ready!' summary || { cat summary && false; }
}

needs_bpf() {
	bpftrace -e 'BEGIN { exit(); }' >/dev/null 2>&1 || skip "needs BPF rights"
}

needs_ptrace() {
	[ "$(id -u)" -eq 0 ] || [ "$(cat /proc/sys/kernel/yama/ptrace_scope 2>/dev/null || echo 0)" -eq 0 ] ||
		skip "needs the right to ptrace"
}

IFS=: read -ra JAVAS <<<"$(command -v java)${PAUSEWATCH_TEST_JAVAS:+:$PAUSEWATCH_TEST_JAVAS}"

# shares_hold WORKLOAD VARIANT POINTS self|total [ANNOTATE OPTION...]: the lines that the workload marks
# with "share N VARIANT" have those shares of their sum, to within so many points.
shares_hold() {
	grep -n "share [0-9]* $2\$" "$WORKLOADS/$1" | sed -E 's/:.*share ([0-9]+).*/ \1/' |
		jq -Rs 'split("\n")[:-1] | map(split(" ") | map(tonumber))' >marks.json
	pausewatch annotate --format json "${@:5}" >lines.json
	expect lines.json --slurpfile marks marks.json --arg name "$1" --argjson points "$3" --arg key "$4" '
		(.lines | map(select(.file | endswith($name)))) as $lines |
		$marks[0] | map(.[0] as $line | [([$lines[] | select(.line == $line)[$key]] | add) // 0, .[1]]) |
		(map(.[0]) | add) as $sum | length >= 3 and all((100 * .[0] / $sum - .[1] | fabs) <= $points)'
}
