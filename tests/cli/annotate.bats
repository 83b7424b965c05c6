#!/usr/bin/env bats
# `annotate`, on samples whose sums are known, and the source that `record` keeps.
load helpers

# 200,000 samples. Line 4 calls walk, which calls itself on line 2; line 1 calls C.
known_recording() {
	pausewatch record -- ruby -e GC.start 2>/dev/null
	edit_recording "INSERT INTO frames VALUES (1, 1, 0, 'main', '/srv/app.rb'), (1, 2, 0, 'walk', '/srv/app.rb'),
		(1, 3, 1, 'Array#sort', NULL), (1, 4, 0, 'made', '(eval)');
	INSERT INTO stacks VALUES (1, 1, 0, 1, 4), (1, 2, 1, 2, 2), (1, 3, 2, 2, 2), (1, 4, 3, 2, 1),
		(1, 5, 4, 3, NULL), (1, 6, 1, 4, 7), (1, 7, 0, 3, NULL);
	INSERT INTO samples VALUES (1, 1, 0, 0, 5, 120000, 1), (1, 1, 0, 0, 3, 40000, 1), (1, 1, 0, 0, 1, 1, 1),
		(1, 1, 0, 0, 6, 10000, 1), (1, 1, 0, 0, 7, 9999, 1), (1, 1, 0, 1, 0, 20000, 1),
		(1, 1, 0, 6, 5, 1, 3000000), (1, 1, 0, 6, 2, 1, 1000000);
	INSERT INTO sources VALUES (0, '/srv/app.rb', 'sort' || char(10, 9) || 'walk' || char(13, 10) ||
		'idle' || char(10) || 'start');"
}

kept_files() {
	sqlite3 pausewatch.pause 'SELECT file FROM sources'
}

keeps_any() {
	[ -n "$(kept_files)" ]
}

@test "source is printed in opannotate's columns, hottest file first" {
	known_recording
	pausewatch annotate | sed -n '/^\/srv/,$p' >out
	diff - out <<-'END'
		/srv/app.rb: 160,001 samples (80.0%)

		120000 60.0000 :sort
		 40000 20.0000 :        walk
		               :idle
		     1 5.0e-04 :start

		(eval): 10,000 samples (5.0%), no source

		 10000  5.0000 :line 7, in made
	END
}

@test "total counts a stack once, C is its caller's, and the rows add up" {
	known_recording
	pausewatch annotate --format json >out
	expect out '[.lines[] | [.line, .self, .total]] ==
		[[1, 120000, 120000], [2, 40000, 160000], [7, 10000, 10000], [4, 1, 170001]]'
	expect out '.lines[0].leaves == [{method: "Array#sort", self: 120000}]'
	expect out '.samples == 200000 and (.rows | add) == 200000 and .rows.no_line == 9999'
	says "$(pausewatch annotate --total)" '160000 80.0000 : walk'
}

@test "by GC, lines get milliseconds" {
	known_recording
	pausewatch annotate --by gc --format json >out
	expect out '[.lines[] | [.line, .self, .total]] == [[1, 3, 3], [2, 1, 4], [4, 0, 4]]'
	says "$(pausewatch annotate --by gc)" '3.00 75.0000 :sort'
}

@test "context, threshold and SOURCE shorten it" {
	known_recording
	run -0 pausewatch annotate --context 0
	says "$output" 'walk -- line 4 -- 1 5.0e-04 :start'
	run -0 pausewatch annotate --context 1 --threshold 10
	[[ $output == *:idle && $output != *eval* ]]
	run -0 pausewatch annotate pausewatch.pause app.rb
	[[ $output == *:start ]]
	run -1 pausewatch annotate pausewatch.pause pp.rb
	says "$output" 'no sample is in pp.rb'
}

@test "report lists lines and methods before its three closing lines" {
	known_recording
	run -0 pausewatch report
	says "$output" '1 120,000 60.0% ±0.2 60.0% /srv/app.rb:1 walk, mostly in Array#sort' \
		'160,000 80.0% ±0.2 80.0% walk /srv/app.rb' 'garbage collection 20,000 10.0%'
	[[ ${lines[-3]} == 'Mark total:'* ]]
	expect_report '.profile | .cpu.methods[0].total == 160000 and .gc.lines[0].self == 3'
}

@test "a local file is shown only if it is named, or truly inside a --source-dir" {
	known_recording
	mkdir inside
	echo private >secret.rb
	ln -s ../secret.rb inside/secret.rb
	for name in "$PWD/secret.rb" secret.rb ../secret.rb; do
		edit_recording "UPDATE frames SET file = '$name' WHERE id < 3"
		run -0 pausewatch annotate --source-dir inside
		[[ $output == *'line 1, in walk'* && $output != *private* ]]
	done
	edit_recording "UPDATE frames SET file = '/elsewhere/secret.rb' WHERE id < 3"
	says "$(pausewatch annotate --source-dir .)" ':private' 'line 2 (past the end of the text)'
	says "$(pausewatch annotate pausewatch.pause secret.rb)" ':private'
}

@test "control characters and bad UTF-8 never come out" {
	known_recording
	edit_recording "UPDATE frames SET name = CAST(x'1b5b324aff' AS TEXT); UPDATE frames SET file = name WHERE id = 4;
		UPDATE sources SET text = CAST(x'1b5b324aff' AS TEXT)"
	{ pausewatch annotate && pausewatch annotate -f json && pausewatch report; } >out
	iconv -f UTF-8 -t UTF-8 out >/dev/null
	run -1 grep -q $'\e' out
}

@test "a recording without samples says how to get them" {
	pausewatch record -- ruby -e GC.start 2>/dev/null
	run -1 pausewatch annotate
	says "$output" 'record --lines'
	expect_report '.profile == null'
}

@test "the recording keeps the source, unless told not to" {
	cp "$WORKLOADS/garbage.rb" .
	pausewatch record --lines -o kept.pause -- ruby garbage.rb 500 2>/dev/null
	pausewatch record --lines --no-source -- ruby garbage.rb 500 2>/dev/null
	rm garbage.rb
	says "$(pausewatch annotate kept.pause --by gc)" '# share 60 garbage'
	[ -z "$(kept_files)" ]
}

@test "record keeps regular files only, and finds more under --source-dir" {
	mkfifo pipe.rb
	mkdir -p sources/package
	echo text >sources/package/found.rb
	pausewatch record --lines --source-dir sources -- \
		ruby -e 'ARGV.each { |name| eval("GC.start", nil, name) }' pipe.rb /dev/zero package/found.rb
	[ "$(kept_files)" = package/found.rb ]
}

@test "record keeps only what the process could read itself" {
	needs_root
	echo text | tee open.rb >closed.rb
	chmod 600 closed.rb
	chmod a+x "$BATS_RUN_TMPDIR"
	start_waiting pausewatch record --lines -- ruby -e 'Process::Sys.setuid(65534)
		ARGV.each { |name| eval("GC.start", nil, name) }
		puts $$; STDOUT.flush; STDIN.gets' closed.rb open.rb
	eventually keeps_any
	go
	wait "$!"
	[ "$(kept_files)" = open.rb ]
}

@test "a process with its own mounts gets its own file, not ours of that name" {
	needs_namespaces
	mkdir app
	echo outside >app/lib.rb
	start_waiting pausewatch record --lines -- unshare --mount sh -c 'mount -t tmpfs none app &&
		echo inside >app/lib.rb &&
		exec ruby -e "eval(%q(GC.start), nil, %q(app/lib.rb)); puts 1; STDOUT.flush; gets"'
	eventually keeps_any
	go
	wait "$!"
	says "$(pausewatch annotate --by gc)" ':inside'
}
