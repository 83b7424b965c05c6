#!/usr/bin/env bats
# Memory over time, against programs whose growth is known and the kernel's own count.
load helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	for kind in steady objects slight bytes cache holes; do
		"$BUILD/pausewatch" record -o "$kind.pause" -- ruby "$WORKLOADS/memory_trends.rb" "$kind" \
			>"$kind.rss" 2>"$kind.summary" &
	done
	wait
}

trend_of() {
	pausewatch report --format json "$BATS_FILE_TMPDIR/$1.pause" | jq -r '.processes[0].memory.trend'
}

@test "a leak of objects or of bytes is told from fragmentation, a full cache and a steady program" {
	[ "$(trend_of objects) $(trend_of bytes) $(trend_of holes)" = "leak leak fragmentation" ]
	[ "$(trend_of cache)" = levelled_off ]
	[[ $(trend_of steady) =~ ^(steady|levelled_off)$ ]]
	says "$(<"$BATS_FILE_TMPDIR/objects.summary")" "a leak" "live objects after a major collection rose"
	says "$(<"$BATS_FILE_TMPDIR/bytes.summary")" "a leak" "malloc's memory in use after a major"
}

@test "live data that grows by a few percent in a few seconds is not called a leak yet" {
	pausewatch report --format json "$BATS_FILE_TMPDIR/slight.pause" >slight.json
	expect slight.json '[.findings[].code] | index("memory_growing") and (index("leak") | not)'
	pausewatch report --format json "$BATS_FILE_TMPDIR/objects.pause" >objects.json
	expect objects.json '.findings[0].code == "leak"'
}

@test "RSS is the kernel's, and malloc's growth is what the program kept" {
	cp "$BATS_FILE_TMPDIR/bytes.pause" pausewatch.pause
	expect_report --argjson own "$(<"$BATS_FILE_TMPDIR/bytes.rss")" '.processes[0].memory |
		(.rss_max_bytes / $own - 1 | fabs) < 0.03 and .pss_last_bytes <= .rss_max_bytes and
		((.malloc_used_last_bytes - .malloc_used_first_bytes) / 35e6 - 1 | fabs) < 0.1'
}

@test "memory is in the live line, the metrics, the page and a comparison" {
	pausewatch record --live --metrics app.prom -- sh -c 'ruby -e "GC.start; sleep 3; puts File.read(%q(app.prom))"' \
		>metrics 2>live
	says "$(<live)" " RSS "
	says "$(<metrics)" pausewatch_{memory_{rss,pss,largest_rss},malloc_{used,free},heap}_bytes\{ pausewatch_live_objects\{
	says "$(pausewatch report --format html)" '"RSS"' '"malloc free"'
	cd "$BATS_FILE_TMPDIR"
	says "$(pausewatch compare steady.pause --vs bytes.pause)" "peak RSS"
}

@test "a peak between two readings counts, and one from before an attach does not" {
	background ruby -e '$stdout.sync = true; ("x" * 200e6).clear; puts "up"; sleep' >out
	target=$!
	eventually grep up out
	pausewatch record --duration 0.5s -p "$target"
	expect_report '.processes[0].memory.rss_max_bytes < 80e6'
	pausewatch record -- ruby -e 'sleep 0.5; ("x" * 80e6).clear; sleep 0.5'
	expect_report '.processes[0].memory | .rss_max_bytes > 80e6 and .rss_last_bytes < 40e6'
}

@test "jemalloc's figures are read from jemalloc" {
	LD_PRELOAD=libjemalloc.so.2 pausewatch record -- ruby -e 'kept = Array.new(30) { "x" * (1 << 20) }
		sleep 0.3; GC.start; sleep 0.1; kept.clear'
	expect_report '.processes[0].memory | .malloc_used_last_bytes - .malloc_used_first_bytes | . > 30e6 and . < 45e6'
}

@test "a JVM has RSS but no figures of malloc, and a log has neither" {
	pausewatch record -- java "$WORKLOADS/Collect.java" 1
	expect_report '.processes[0].memory | .rss_last_bytes > 1e7 and .malloc_used_last_bytes == null'
	echo '[0.1s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(30M) 1.5ms' >gc.log
	pausewatch report --format json gc.log >log.json
	expect log.json '.processes[0].memory | .rss_max_bytes == null and .trend == null'
}
