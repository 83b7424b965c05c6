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

@test "the text fits one screen, and with --details holds every part" {
	copy_recording
	[ "$(pausewatch report | wc -l)" -le 40 ]
	run -0 pausewatch report --details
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
	says "$(pausewatch report --details pausewatch.pause - <other.pause)" "2 processes" "$(<pid)"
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
	sql 'UPDATE processes SET end_ns = end_ns + 1'
	run -1 pausewatch report
	says "$output" "checksum"
	sql 'UPDATE recording SET checksum = NULL'
	says "$(pausewatch report)" "may have been edited"
}

@test "a damaged batch loses only itself, and the report says so" {
	copy_recording
	lost=$(sql "SELECT parts ->> '\$.pauses[1]' - parts ->> '\$.pauses[0]' + 1 FROM batches
		WHERE parts ->> '\$.pauses[0]' = 1")
	all=$(sql 'SELECT count(*) FROM pauses')
	[ "$lost" -lt "$all" ]
	sql 'UPDATE pauses SET wall_ns = wall_ns + 1 WHERE rowid = 1'
	says "$(pausewatch report)" "DAMAGED: 1 of" "at least"
	expect_report --argjson left $((all - lost)) \
		'.processes[0] | .pauses.count == $left and .lower_bounds'
}

@test "a recording cannot make us run its SQL" {
	copy_recording
	sql 'DROP TABLE coded_notes; CREATE VIEW coded_notes AS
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
	says "$(pausewatch report --details)" "In process $(<pid), GC took" "in the largest process"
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

@test "stopped time is the pauses where nothing else stops the program, and unknown where waits are hidden" {
	copy_recording
	edit_recording 'UPDATE processes SET sight = 31 | 32'
	expect_report '.total | .stopped.total_ms == .pauses.total_ms and .stopped.max_ms == .pauses.max_ms'
	says "$(pausewatch report --details)" "all of it in pauses"
	edit_recording 'UPDATE processes SET sight = 31 | 32 | 128'
	expect_report '.total | .stopped == null and (.utilisation | all(.minimum == null)) and .gc_share > 0'
	says "$(pausewatch report)" "wait for other threads"
}

@test "hidden collections make lower bounds and no share, in the total too" {
	copy_recording
	edit_recording 'UPDATE processes SET sight = 31 | 32 | 64'
	run -0 pausewatch report
	says "$output" "GC took at least" "could not be seen"
	[[ $output != *"of the time:"* && $output != *"own figures"* ]]
	edit_recording 'DELETE FROM pauses; DELETE FROM collections'
	says "$(pausewatch report)" "pause time is unknown"
	pausewatch report --format json pausewatch.pause "$BATS_FILE_TMPDIR/churn.pause" >both.json
	expect both.json '(.processes | map(select(.lower_bounds)) | length == 1 and
			(.[0] | [.collections.count, .collections.major, .collections.missed, .pauses.total_ms] | all(. == null))) and
		(.total | .lower_bounds and .collections.count > 0 and .gc_share == null and .stopped == null and
			(.utilisation | all(.minimum == null)))'
}

@test "a loss gets no guessed reason, and nothing seen of it is not 0%" {
	copy_recording
	edit_recording 'DELETE FROM pauses; DELETE FROM collections; UPDATE processes SET dropped_events = 9'
	run -0 pausewatch report
	says "$output" "DROPPED: 9 events." "pause time is unknown"
	expect_report '.total.gc_share == null'
}

@test "a process with an unknown end has a least length and no share, and can be cut" {
	copy_recording
	edit_recording 'UPDATE processes SET end_ns = NULL'
	expect_report '.total | .elapsed_ms == null and .gc_share == null and .pauses.total_ms > 0'
	says "$(pausewatch report)" ", at least" "exit was not seen"
	expect <(pausewatch report --format json --since 0.001 --until 1h) '.total | .gc_share == null and .pauses.count > 0'
}

@test "an explicit trigger is the cause, whatever made the collection major" {
	copy_recording
	for cause in method capi stress nofile; do
		edit_recording "UPDATE collections SET cause = '$cause', major_cause = 'nofree'"
		expect_report ".total.causes | all(.cause == \"$cause\")"
	done
}

@test "a cause is explained by the versions of the processes that had it" {
	for version in 3.1.2 3.2.9 3.4.8; do
		copy_recording
		edit_recording "UPDATE processes SET version = '$version'; UPDATE collections SET cause = 'newobj', major_cause = NULL"
		mv pausewatch.pause "$version.pause"
	done
	pausewatch report --format json 3.1.2.pause 3.2.9.pause >early.json
	expect early.json '.total.causes | all(.setting == "RUBY_GC_HEAP_INIT_SLOTS")'
	says "$(pausewatch report --details 3.1.2.pause 3.4.8.pause)" "RUBY_GC_HEAP_INIT_SLOTS (3.1.2)" "_INIT_SLOTS (3.4.8)"
}

# Makes the recording one of 20,000 processes, with a pause each.
multiply_processes() {
	edit_recording "DELETE FROM notes; DELETE FROM pauses; DELETE FROM collections;
		WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
		INSERT INTO processes (id, pid, runtime, sight, start_ns, end_ns, ending)
			SELECT i, i, 'ruby', 31, i * 1000000, i * 1000000 + 900000, 1 FROM n;
		INSERT INTO pauses (process, kind, start_ns, wall_ns) SELECT id, 1, start_ns, 1000 + id FROM processes"
}

@test "the notes of 20,000 processes have true counts, and crowd out no warning" {
	copy_recording
	multiply_processes
	sql "INSERT INTO notes SELECT id, 'It lost ' || id || ' samples.' FROM processes;
		INSERT INTO notes SELECT id, 'A shared caveat.' FROM processes WHERE id > 5000;
		INSERT INTO notes VALUES (7, 'A rare warning.'), (7, 'A rare warning.');
		UPDATE recording SET state = 2"
	says "$(pausewatch report | tail -n 60)" "In 15000 of 20000 processes: A shared caveat." \
		"19,980 more notes" "Process 7: A rare warning." "reached --max-size"
}

@test "the page of 20,000 processes is small, and its figures cover them all" {
	copy_recording
	multiply_processes
	pausewatch report --format html -o page.html
	[ "$(stat -c %s page.html)" -lt 3000000 ]
	node "$ROOT/tests/browser/look.mjs" page.html >page.json
	expect page.json '.problems == [] and .charts[0].rows == 20000 and
		(.text | contains("of 20,000 pauses") and contains("only the 200 processes"))'
}

@test "the JSON of 20,000 processes is printed in little memory" {
	export ASAN_OPTIONS=quarantine_size_mb=1:$ASAN_OPTIONS
	copy_recording
	multiply_processes
	command time -f %M -o peak_kb pausewatch report --format json -o all.json
	[ "$(<peak_kb)" -lt 300000 ]
	[ "$(grep -c '"parent_pid"' all.json)" -eq 20000 ]
}

@test "the share is said to include an idle parent, also if that outlives its workers by far" {
	pausewatch record -- ruby --disable-gems -e 'Process.wait(fork { 5.times { GC.start } }); sleep 1' 2>summary
	says "$(<summary)" "over all processes, idle ones included"
}
