#!/usr/bin/env bats
# The files, folders and times that commands are given, and the scratch files that they make.
# shellcheck disable=SC2154
load helpers

FORMAT_1=$ROOT/tests/fixtures/format-1

@test "-o replaces a file under /dev/shm, and appends to /dev/stdout" {
	shared=$(mktemp /dev/shm/pausewatch-test.XXXXXX)
	pausewatch report --format json -o "$shared" "$FORMAT_1/shop.pause"
	pausewatch report --format json -o "$shared" "$FORMAT_1/shop.pause"
	mv "$shared" twice.json
	expect twice.json --slurp 'length == 1'

	echo first >log
	pausewatch compare -o /dev/stdout "$FORMAT_1/results.json" >>log
	says "$(<log)" first "many against few"
}

@test "a reader that leaves early leaves no copy of the input behind" {
	mkdir scratch
	pausewatch record -- ruby --disable-gems -e '3000.times { GC.start(full_mark: false) }'
	seq 20000 | awk '{ printf "[%d.000s][info][gc] GC(%d) Pause Young (Allocation Failure) 9M->1M(20M) 1.000ms\n", $1, $1 }' >gc.log
	for input in gc.log pausewatch.pause; do
		TMPDIR=$PWD/scratch env --default-signal=PIPE pausewatch report --format csv - < <(cat $input) | head -1 >first
		[ -s first ]
		[ -z "$(ls -A scratch)" ]
	done
}

@test "a signal in the middle of the input leaves no copy of it behind" {
	mkdir scratch
	mkfifo input
	for signal in INT TERM HUP; do
		background env TMPDIR="$PWD/scratch" pausewatch report - <>input
		eventually compgen -G 'scratch/*'
		kill -"$signal" $!
		reap $!
		[ "$status" -eq $((128 + $(kill -l "$signal"))) ]
		[ -z "$(ls -A scratch)" ]
	done
}

@test "a file that cannot be read is an error, and is not taken for an empty one" {
	# A process's first page is never mapped, so reading it gives an I/O error.
	run -1 pausewatch report "$FORMAT_1/shop.pause" /proc/self/mem
	says "$output" "cannot read /proc/self/mem: Input/output error"
}

@test "--since takes a Unix time" {
	run -0 pausewatch record -- ruby --disable-gems -e '
		3.times { GC.start }; sleep 0.2; File.write("now", "%.3f" % Time.now.to_f); sleep 0.2; 2.times { GC.start }'
	for since in "$(<now)" "@$(<now)" "$(tr -d . <now)"; do
		pausewatch report --format json --since "$since" >report.json
		expect report.json '.total.collections.count == 2'
	done
}

@test "annotate takes a folder for the files under it" {
	mkdir -p app/models application
	for file in app/models/user application/other; do
		echo 'stop = Process.times.utime + 0.2; nil while Process.times.utime < stop' >$file.rb
	done
	pausewatch record --rate 251 -- ruby --disable-gems -e 'require "./app/models/user"; require "./application/other"'
	for folder in app app/ ./app "$PWD/app/" models/; do
		pausewatch annotate --format json pausewatch.pause "$folder" >lines.json
		expect lines.json '.lines | length > 0 and all(.file | endswith("app/models/user.rb"))'
	done
	run -1 pausewatch annotate pausewatch.pause lib/
	says "$output" "no sample is in lib/"
}
