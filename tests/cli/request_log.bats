#!/usr/bin/env bats
# report --request-log, on a JVM log whose pauses are few enough to join by hand.
load helpers

# pause ID END_SECONDS KIND MILLISECONDS
pause() {
	printf '[2026-03-01T14:00:%06.3f+0000][%.3fs][info][gc] GC(%d) Pause %s (Allocation Failure) 20M->2M(64M) %s.000ms\n' \
		"$2" "$2" "$1" "$3" "$4"
}

# Minors at 0.49, 1.09, 2.98 and 8.99 s, and a major from 2.0 to 2.1 s.
write_logs() {
	{
		echo '[2026-03-01T14:00:00.000+0000][0.000s][info][gc] Using Serial'
		pause 0 0.5 Young 10
		pause 1 1.1 Young 10
		pause 2 2.1 Full 100
		pause 3 3 Young 20
		pause 4 9 Young 10
	} >gc.log
	cat >plain.csv <<-'EOF'
		name,start,end
		export,1772373601.000,1772373602.500
		login,1772373602.050,1772373602.250
		login,1772373604.000,1772373604.120
	EOF
}

joined() {
	pausewatch report gc.log --format json --request-log "$@"
}

@test "each name gets the pauses that overlap its requests" {
	write_logs
	joined plain.csv >report.json
	expect report.json '.requests | map([.name, .count, .p50_ms, .p99_ms, .p99_without_gc_ms, .gc_suffered_ms, .gc_triggered_ms]) ==
		[["export", 1, 1500, 1500, 1390, 110, null], ["login", 2, 120, 200, 150, 50, null]]'
	expect report.json '.request_totals | .inside == {paused_ms: 110, majors: 1, major_ms: 100} and
		.between == {paused_ms: 20, majors: 0, major_ms: 0} and .slowest_percent == {count: 1, met_major: 1}'
	expect report.json '.slowest_requests[0].longest_pauses | map([.wall_ms, .kind]) == [[100, "major"], [10, "minor"]]'
	says "$(pausewatch report gc.log --request-log plain.csv)" '3 requests: GC was 8.8% of their time'
	joined plain.csv --since 2.02s >report.json
	expect report.json '.requests | map([.name, .gc_suffered_ms]) == [["login", 50]]'
	pausewatch report gc.log --format json >report.json
	expect report.json '.requests == null'
}

@test "the log reads the same however it was saved" {
	write_logs
	printf '\xef\xbb\xbfsep=;\r\n"Duration (ms)";Note;Name;Start\r\n120;;login?user=1;2026-03-01 15:00:04+01:00\r\n;;;\r\n200,0;"a;""b""\r\nc";"login";2026-03-01T14:00:02,050Z\r\n1500;;export;2026-03-01 14:00:01 UTC' >excel.csv
	printf 'end\tduration\tname\n1772373602500\t1.5s\texport\n1772373602250000\t200 ms\tlogin\n1772373604120000000\t0.12\tlogin\n' >tabs.csv
	iconv -t UTF-16 tabs.csv >wide.csv
	gzip -k plain.csv
	for file in excel.csv tabs.csv wide.csv plain.csv.gz; do
		diff <(joined plain.csv | jq .requests) <(joined "$file" | jq .requests)
	done
}

@test "rows that are left out are counted, and a log that cannot be used says why" {
	write_logs
	printf 'late,1772373700.5,1772373701\nodd,yesterday,today\n' | cat plain.csv - >some.csv
	says "$(pausewatch report gc.log --request-log some.csv)" '3 requests' 'skipped: 1, the first on line 6' 'left out: 1'
	sed 1d plain.csv >bad.csv
	run -1 joined bad.csv
	says "$output" 'first line must name the columns'
	sed s/17723/17724/g plain.csv >bad.csv
	run -1 joined bad.csv
	says "$output" 'time zone'
	echo '"open' | cat plain.csv - >bad.csv
	run -1 joined bad.csv
	says "$output" 'line 5 is never closed'
	run -1 joined plain.csv -o plain.csv
	sed -i 's/^\[[^]]*\]//' gc.log
	run -1 joined plain.csv
	says "$output" 'no time of day'
}

@test "many requests in any order, with many names, give what SQL gives" {
	pausewatch record -- ruby -e '3000.times { GC.start(full_mark: false, immediate_sweep: false) }' 2>/dev/null
	sqlite3 pausewatch.pause "CREATE TEMP TABLE r AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12000)
		SELECT 'n' || (i % 1100) AS name, start_ns + i * 7919 % 12000 * ((end_ns - start_ns - 1000000) / 12000) AS a,
			i * 613 % 999983 AS ns, epoch_ns, pid FROM n, processes;
		CREATE TEMP TABLE p AS SELECT start_ns AS s, start_ns + wall_ns AS e FROM pauses; CREATE INDEX temp.by_start ON p (s);" \
		'.headers on' '.mode csv' '.once log.csv' 'SELECT name, a + epoch_ns AS start, ns AS duration_ns, pid FROM r' \
		'.mode json' '.once truth.json' "SELECT sum(min(e, a + ns) - max(s, a)) / 1e6 AS suffered,
			(SELECT max(ns) / 1e6 FROM r WHERE name = 'n900') AS p99
		FROM r CROSS JOIN p WHERE s < a + ns AND s > a - (SELECT max(e - s) FROM p) AND e > a"
	pausewatch report --format json --request-log log.csv >report.json
	# shellcheck disable=SC2016
	expect report.json --slurpfile truth truth.json '$truth[0][0] as $sql | .request_totals.count == 12000 and
		(.requests | length == 1001 and (map(.gc_suffered_ms) | add | near($sql.suffered; 1e-6))) and
		(.requests[] | select(.name == "n900").p99_ms | near($sql.p99; 1e-6))'
}
