#!/usr/bin/env bats
# Awkward JVM, JRuby and GHC programs behave the same with and without us. They print the exceptions
# that reached them and the objects that are still alive. DIFFERENTIAL_ROUNDS repeats each run.
# shellcheck disable=SC2154
load helpers

# Every option that makes us do more in or beside a program. A new one belongs here.
OPTIONS=(--lines --allocations --rate 1000 --live --metrics metrics.prom)

IFS=: read -ra JRUBIES <<<"$(command -v jruby)${PAUSEWATCH_TEST_JRUBIES:+:$PAUSEWATCH_TEST_JRUBIES}"
BUILT=$BATS_FILE_TMPDIR

# Each row is what follows `java`. From JDK 21 a JVM warns of an agent that is loaded after its
# start, unless it has the first option.
COMMON=(-XX:+EnableDynamicAgentLoading -Xmx64m -cp "$BUILT/awkward.jar")
JAVA_ROWS=(
	"-XX:+UseG1GC Awkward return"
	"-XX:+UseSerialGC -Xlog:disable -XX:-UsePerfData Awkward throw"
	"-XX:+UseParallelGC -Xrs Awkward halt"
	"-XX:+UseZGC -Xlog:disable Awkward exit"
)
GHC_ROWS=(
	"some return"
	"some throw"
	"threaded return +RTS -N2 -A64k"
	"none throw"
	"none-stripped return"
	"ignore return +RTS -s"
	"some-stripped return"
)

setup_file() {
	javac -d "$BUILT/classes" "$WORKLOADS/Awkward.java"
	jar cf "$BUILT/awkward.jar" -C "$BUILT/classes" .
	local ghc=(ghc -v0 -outputdir "$BUILT" "$WORKLOADS/Awkward.hs") mode
	"${ghc[@]}" -threaded -rtsopts -o "$BUILT/threaded"
	for mode in some none ignore; do
		"${ghc[@]}" -rtsopts=$mode -o "$BUILT/$mode"
		strip -o "$BUILT/$mode-stripped" "$BUILT/$mode"
	done
}

# Each of these three leaves the program's output in NAME.out and NAME.err, and its status in the first.
run_plain() {
	local status=0
	"$@" <<<"" >plain.out 2>plain.err || status=$?
	echo "status $status" >>plain.out
}

# We share its standard error, so our live lines and our summary are taken out of that.
run_launched() {
	local status=0
	pausewatch record "${OPTIONS[@]}" -- "$@" <<<"" >launched.out 2>shared.err || status=$?
	echo "status $status" >>launched.out
	pausewatch report >summary
	sed -zE 's/[0-9]{2}:[0-9]{2}:[0-9]{2} [^\n]*(collections|waiting for)[^\n]*\n//g' shared.err |
		head -c "-$(($(wc -c <summary) + 1))" >launched.err
}

run_attached() {
	start_waiting "$@" 2>attached.err
	attach "${OPTIONS[@]}" -p "$target"
	go
	reap "$target"
	echo "status $status" | cat out - >attached.out
	wait "$recorder"
}

# agrees "WAY..." FILTER COMMAND...: the filter is true of each report, to show that we were there.
agrees() {
	local ways=$1 filter=$2 round way
	shift 2
	echo "program: $*"
	run_plain "$@"
	grep -q "^alive 0" plain.out
	for ((round = 0; round < ${DIFFERENTIAL_ROUNDS:-1}; round++)); do
		for way in $ways; do
			"run_$way" "$@"
			diff plain.out "$way.out"
			diff plain.err "$way.err"
			expect_report "$filter"
		done
	done
}

SAMPLED='.processes[0].collections.count > 0 and .profile.cpu.samples > 0'

# java_agrees ROW: on the system's JVM. The others take one row each, or all in a soak.
java_agrees() {
	local i words
	read -ra words <<<"${JAVA_ROWS[$1]}"
	for i in "${!JAVAS[@]}"; do
		if ((i == 0 || i % ${#JAVA_ROWS[@]} == $1 || ${DIFFERENTIAL_ROUNDS:-1} > 1)); then
			agrees "launched attached" "$SAMPLED" "${JAVAS[i]}" "${COMMON[@]}" "${words[@]}"
		fi
	done
}

@test "a Java program that returns" {
	java_agrees 0
}

@test "a Java program that throws, with its logs and counters turned off" {
	java_agrees 1
}

@test "a Java program that halts, and leaves signals alone" {
	java_agrees 2
}

@test "a Java program that exits, under ZGC" {
	java_agrees 3
}

jruby_agrees() {
	export XDG_CACHE_HOME=$BUILT
	for jruby in "${JRUBIES[@]}"; do
		agrees "$1" "$SAMPLED" "$jruby" --dev --disable-gems -J-XX:+EnableDynamicAgentLoading "$WORKLOADS/awkward_jruby.rb"
	done
}

# bats test_tags=long_in_target
@test "a JRuby program, launched" {
	jruby_agrees launched
}

# bats test_tags=long_in_target
@test "a JRuby program, attached" {
	jruby_agrees attached
}

@test "GHC programs, however they are linked" {
	for row in "${GHC_ROWS[@]}"; do
		read -ra words <<<"$row"
		agrees launched '.processes[0].runtime == "ghc"' "$BUILT/${words[0]}" "${words[@]:1}"
	done
}
