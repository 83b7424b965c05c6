#!/usr/bin/env bats
# `report`, checked against what SQLite computes from the same recording.
load helpers

setup_file() {
	pausewatch record -o "$BATS_FILE_TMPDIR/churn.pause" -- ruby "$WORKLOADS/churn.rb" 3 >/dev/null 2>&1
}

copy_recording() {
	cp "$BATS_FILE_TMPDIR/churn.pause" pausewatch.pause
}

sql() {
	sqlite3 pausewatch.pause "$@"
}

@test "the text fits one screen and holds every part" {
	copy_recording
	run -0 pausewatch report
	[ "$(wc -l <<<"$output")" -le 50 ]
	[ "$(wc -L <<<"$output")" -le 100 ]
	says "$output" "GC took" minor major p50 p90 p99 "mutator utilisation" "Pause length" RUBY_GC_ \
		Longest Allocation Heap GC.total_time
	[[ $output != *$'\033'* ]]
}

@test "totals and percentiles equal SQLite's" {
	copy_recording
	sql -json "SELECT count(*) AS count, sum(wall_ns) / 1e6 AS total, max(wall_ns) / 1e6 AS max,
		sum(mark_cpu_ns) FILTER (WHERE kind = 2) / 1e6 AS major_mark,
		(SELECT wall_ns / 1e6 FROM pauses ORDER BY wall_ns
		 LIMIT 1 OFFSET (SELECT (count(*) * 99 + 99) / 100 - 1 FROM pauses)) AS p99 FROM pauses" >sql.json
	expect_report --slurpfile sql sql.json '$sql[0][0] as $s | .format == 1 and (.processes[0] |
		.pauses.count == $s.count and (.histogram | map(.count) | add) == $s.count and
		(.pauses.total_ms | near($s.total; 1e-9)) and (.pauses.max_ms | near($s.max; 1e-9)) and
		(.pauses.p99_ms | near($s.p99; 1e-9)) and (.by_kind.major.mark.cpu_ms | near($s.major_mark; 1e-9)))'
}

@test "CSV has a row for each counted collection" {
	copy_recording
	pausewatch report --format csv -o rows.csv
	sqlite3 -json :memory: '.import --csv rows.csv t' \
		"SELECT count(*) AS count, sum(kind = 'major') AS major FROM t" >csv.json
	expect_report --slurpfile csv csv.json '(.processes[0].collections | {count, major}) == $csv[0][0]'
}

@test "--since and --until cut a run into parts that add up, by offset or time of day" {
	copy_recording
	cut_us=$(sql "SELECT (epoch_ns + (start_ns + end_ns) / 2) / 1000 FROM processes")
	clock=$(TZ=Asia/Tokyo date -d "@$((cut_us / 1000000))" +%T).$(printf %06d $((cut_us % 1000000)))
	TZ=Asia/Tokyo pausewatch report --format json --until "$clock" >early.json
	pausewatch report --format json --since "$(sql "SELECT printf('%.9f', ($cut_us * 1000 - epoch_ns) / 1e9)
		FROM processes")s" >late.json
	expect_report --slurpfile a early.json --slurpfile b late.json '
		[$a[0].total, $b[0].total] as $parts | .total as $all |
		($parts | all(.collections.count > 0 and .own.count == null)) and
		($parts | map(.collections.count) | add) == $all.collections.count and
		($parts | map(.gc_share * .elapsed_ms) | add | near($all.pauses.total_ms; 1e-6))'
}

@test "a stretch inside one pause is all GC" {
	copy_recording
	read -r since until < <(sql -separator ' ' "SELECT (start_ns + 1000) / 1e9,
		(start_ns + wall_ns - 1000) / 1e9 FROM pauses ORDER BY wall_ns DESC LIMIT 1")
	says "$(pausewatch report --since "$since" --until "$until")" "GC took 100% of the time"
}

@test "a selection that meets nothing says what there is" {
	copy_recording
	run -1 pausewatch report --since 1h
	says "$output" "nothing ran between"
	run -1 pausewatch report --pid 1
	says "$output" "$(sql 'SELECT pid FROM processes')"
}

@test "several files get a total and a row each, and --pid picks one" {
	copy_recording
	pausewatch record -o other.pause -- ruby -e '3.times { GC.start }; print $$' >pid
	says "$(pausewatch report pausewatch.pause - <other.pause)" "2 processes" "$(<pid)"
	pausewatch report --format json --pid "$(<pid)" pausewatch.pause other.pause >one.json
	expect one.json --argjson pid "$(<pid)" '.processes | map(.pid) == [$pid]'
}

@test "a title stays text in every format" {
	pausewatch record -- ruby -e '$0 = "=a|<b>\e[2J\xff"; GC.start'
	[ "$(pausewatch report | head -1)" = '=a|<b>�[2J�' ]
	[ "$(pausewatch report --format markdown | head -1)" = '### =a\|\<b\>�\[2J�' ]
	expect_report '.processes[0].title == "=a|<b>\u001b[2J\ufffd"'
}

@test "what is not a sound recording gets a clear error" {
	run -1 pausewatch report
	says "$output" "cannot open pausewatch.pause"
	sql 'CREATE TABLE t (x)'
	run -1 pausewatch report
	says "$output" "not a pausewatch recording"
	copy_recording
	sql 'PRAGMA user_version = 99'
	run -1 pausewatch report
	says "$output" "format 99" "newer pausewatch"
	copy_recording
	sql 'UPDATE pauses SET wall_ns = wall_ns + 1 WHERE rowid = 5'
	run -1 pausewatch report
	says "$output" "checksum"
	sql 'UPDATE recording SET checksum = NULL'
	says "$(pausewatch report)" "may have been edited"
}

@test "a recording cannot make us run its SQL" {
	copy_recording
	sql 'ALTER TABLE notes RENAME TO gone; CREATE VIEW notes AS
		WITH RECURSIVE n(process, text) AS (SELECT 0, 1 UNION ALL SELECT 0, 1 FROM n) SELECT * FROM n'
	run -1 timeout 20 pausewatch report
}

@test "-o never costs an input or an earlier report" {
	copy_recording
	run -1 pausewatch report -o pausewatch.pause
	echo earlier >out.txt
	run -1 pausewatch report -o out.txt missing.pause
	[ "$(cat out.txt*)" = earlier ]
	run -1 pausewatch report -o /dev/full
	says "$output" "No space left"
}

@test "a compressed recording reads the same, unless it is cut off" {
	copy_recording
	gzip -k pausewatch.pause
	mkdir scratch
	TMPDIR=$PWD/scratch pausewatch report - <pausewatch.pause.gz | diff - <(pausewatch report)
	truncate -s -100 pausewatch.pause.gz
	TMPDIR=$PWD/scratch run -1 pausewatch report pausewatch.pause.gz
	says "$output" "cannot read pausewatch.pause.gz" "cut off"
	rmdir scratch
}

@test "a server is named by its first process, and its idle parent does not hide a worker's share" {
	pausewatch record -- ruby -e '$0 = "parent"; Process.wait(fork { $0 = "worker"; print $$; 100.times { GC.start } })' >pid
	says "$(pausewatch report)" "In process $(<pid) it took" "in the largest process"
	[ "$(pausewatch report | head -1)" = parent ]
	sql 'UPDATE processes SET start_ns = 0 WHERE id = 2; UPDATE recording SET checksum = NULL'
	[ "$(pausewatch report | head -1)" = worker ]
}

@test "pauses that were mostly spent waiting get a note" {
	copy_recording
	sql 'UPDATE recording SET checksum = NULL; UPDATE pauses SET cpu_ns = wall_ns'
	[[ $(pausewatch report) != *"had to wait"* ]]
	sql 'UPDATE pauses SET cpu_ns = wall_ns / 4'
	says "$(pausewatch report)" "lasted 4.0 times their CPU time"
}
