#!/usr/bin/env bats
# `record --allocations` on the JVM and JRuby, against the JVM's own count of allocated bytes.
# shellcheck disable=SC2154,SC2016
load helpers

IFS=: read -ra JRUBIES <<<"$(command -v jruby)${PAUSEWATCH_TEST_JRUBIES:+:$PAUSEWATCH_TEST_JRUBIES}"
outer_versions OUTER_JAVAS "${JAVAS[@]}"
ROUNDS=2000

setup_file() {
	javac -d "$BATS_FILE_TMPDIR" "$WORKLOADS/Garbage.java"
	export CLASSPATH=$BATS_FILE_TMPDIR
}

# The workload has left the true bytes of its rounds in the file "out". It kept 50 kB of each.
figures_hold() {
	cat out
	shares_hold "$1" bytes 3 self --by bytes
	expect lines.json --arg name "$1" --argjson truth "$(sed -n 2p out)" \
		'[.lines[] | select((.file | endswith($name)) and (.method | test("round"))).self] | add | near($truth; 0.05)'
	pausewatch annotate --by retained --format json >retained.json
	expect retained.json --argjson line "$(grep -n 'the leak' "$WORKLOADS/$1" | cut -d: -f1)" \
		--argjson rounds $ROUNDS '.lines[0] | .line == $line and (.self | near(5e4 * $rounds; 0.3))'
}

# attached WORKLOAD "OPTION..." COMMAND...
attached() {
	start_waiting "${@:3}" $ROUNDS
	# shellcheck disable=SC2086
	attach $2 -p "$(<out)"
	go
	wait "$recorder"
	wait "$target"
	figures_hold "$1"
}

@test "launched, Java's bytes, objects, classes and GC time fall on the lines that allocate" {
	for java in "${OUTER_JAVAS[@]}"; do
		pausewatch record --allocations --metrics app.prom -- "$java" -Xmx512m Garbage $ROUNDS <<<"" >out 2>summary
		figures_hold Garbage.java
		expect <(awk '/^pausewatch_allocated_bytes_total/ { print $2 }' app.prom) \
			--slurp --argjson truth "$(sed -n 2p out)" '.[0] | near($truth; 0.05)'
		pausewatch annotate --by objects --format json >lines.json
		expect lines.json --argjson rounds $ROUNDS '.lines[0].self | near(18750 * $rounds; 0.08)'
		[ "$(sqlite3 pausewatch.pause "SELECT label FROM weighted_samples WHERE weight_type = 3
			GROUP BY 1 ORDER BY sum(weight) DESC LIMIT 4" | xargs)" = 'byte[] Garbage$Pair long[] int[]' ]
		pausewatch annotate --by gc --format json >gc.json
		expect_report --slurpfile gc gc.json '.total.pauses.total_ms | near($gc[0].gc_ms; 0.001)'
		expect gc.json '.rows.no_line > 0 and [.lines[:2][].line] == [19, 20]'
	done
}

@test "attached to a JVM with ZGC, and with --lines, only what a finished cycle left counts as retained" {
	attached Garbage.java "--allocations --lines --metrics app.prom" "${JAVAS[-1]}" -XX:+UseZGC -Xmx512m Garbage
	run -1 grep allocated_bytes app.prom
	expect retained.json --argjson rounds $ROUNDS '.retained | near(5e4 * $rounds; 0.3)'
	pausewatch annotate --format json >lines.json
	expect lines.json '.samples > 0'
}

@test "without a major collection, nothing is called retained" {
	pausewatch record --allocations -- java -XX:+UseSerialGC -Xms256m -XX:+DisableExplicitGC Garbage 200 <<<"" >out 2>summary
	run -1 pausewatch annotate --by retained
	says "$output" "after each major collection"
}

# bats test_tags=long_in_target
@test "JRuby's bytes fall on its Ruby lines" {
	# JRuby's first run archives its classes, and the JVM then fails if a folder is on the class path.
	unset CLASSPATH
	attached garbage_jruby.rb --allocations env JAVACMD="${JAVAS[-1]}" "${JRUBIES[-1]}" -J-Xmx512m --disable-gems \
		"$WORKLOADS/garbage_jruby.rb"
}

@test "after a recorder is killed, the agent's thread ends and another can sample allocations" {
	start_waiting java -Xmx512m Garbage $ROUNDS
	attach --allocations -p "$target"
	kill -9 "$recorder"
	eventually eval '! grep -qx pausewatch /proc/$target/task/*/comm'
	attach --allocations -p "$target"
	go
	wait "$recorder"
	figures_hold Garbage.java
}
