#!/usr/bin/env bats
# The file around a log: prefixes, log services, order, repeats, pieces, folders and archives.
load helpers

LOGS=$ROOT/tests/fixtures/logs
G1=$LOGS/jvm-unified.log

report() {
	pausewatch report --format json "$@" >report.json
}

figures() {
	pausewatch report --format json "$@" | jq -S '[(.processes | length), (.total | .pauses, .elapsed_ms)]'
}

# pauses FIRST LAST [START]: a pause each second, of a JVM whose uptime is START at GC(0).
pauses() {
	seq "$1" "$2" | awk -v start="${3:-1}" '{
		printf "[%.3fs][info][gc] GC(%d) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(64M) %.3fms\n",
			start + $1, $1, 1 + (start * 7 + $1) % 997 / 1000 }'
}

@test "real logs keep their figures when prefixed, interleaved, reversed, repeated, split and packed" {
	ruby "$ROOT/tests/tools/mangle_logs.rb" 1 120 "$LOGS"/*.log
}

@test "a prefix names its process, and each process has its own format" {
	paste -d '\n' <(sed 's/^/old-1 | /' "$LOGS/jvm8.log") <(sed 's/^/new-1 | /' "$G1") \
		<(sed 's/^/api-1 | /' "$LOGS/go.log") <(yes 'nginx-1 | GET / 200' | head -50) >all.log
	report all.log
	expect report.json '[.processes[] | [.title, .source]] | sort == [["api-1 (all.log)", "Go gctrace log"],
		["new-1 (all.log)", "JVM unified log"], ["old-1 (all.log)", "JDK 8 log"]]'
}

@test "runtimes that share a stream without a prefix all count" {
	paste -d '\n' "$LOGS"/*.log >all.log
	figures "$LOGS"/*.log | diff - <(figures all.log)
}

@test "1,000 interleaved processes are told apart, by any prefix or by V8's own" {
	for shape in '[pod/shop-%d/app] ' 'host-%d java: '; do
		pauses 0 4 | awk -v shape="$shape" '{ for (i = 0; i < 1000; i++) printf shape "%s\n", i, $0 }' >all.log
		report all.log
		expect report.json '.processes | length == 1000 and all(.pauses.count == 5 and .elapsed_ms > 4000)'
	done
	seq 0 2999 | awk '{ printf "[%d:0xa] %d ms: Scavenge 4.3 (4.4) -> 3.8 (5.4) MB, 2.50 / 0.00 ms\n", $1 % 1000 + 1, $1 + 9 }' >all.log
	report all.log
	expect report.json '.processes | length == 1000 and all(.pauses.count == 3)'
}

@test "a thread's name, or the program's output, before a record makes no new process" {
	pauses 0 29 >clean.log
	awk '{ print "10:15:00 [worker-" NR % 3 "] INFO " $0 }' clean.log | figures - | diff - <(figures clean.log)
	awk '{ print (NR % 4 ? "working: " : "") $0 }' clean.log | figures - | diff - <(figures clean.log)
}

@test "the exports of log services read like the log itself" {
	figures "$G1" >clean
	while read -r change; do
		echo "$change"
		sh -c "$change" <"$G1" | figures - | diff clean -
	done <<-'EOF'
		jq -Rc '{result: {_raw: ., host: "a", _time: "2026-03-09"}}'
		jq -Rc '{_source: {"@timestamp": 1, "log": {"file": {"path": "/a"}}, message: .}}'
		jq -Rc '{when: 1, something_new: .}'
		jq -Rc '{MESSAGE: explode, _PID: "7"}'
		jq -Rc '{log: .[:30], stream: "stdout", time: "1"}, {log: (.[30:] + "\n"), stream: "stdout", time: "1"}' | sed '1i{"log":"up\\n","stream":"stdout","time":"1"}'
		jq -R '{textPayload: ., resource: {labels: {pod_name: "a"}}}' | jq -s reverse
		jq -R '{message: ., logStreamName: "a"}' | jq -s '{events: .}'
		jq -R '{message: ., logStreamName: "a"}' | jq -sc '{events: .}'
		jq -R '["1773051300", .]' | jq -sc '{data: {result: [{stream: {pod: "a"}, values: reverse}]}}'
		jq -Rsc 'split("\n") | [_nwise(5) | join("\n")] | reverse[] | {message: .}'
		sed -E 's/^(.{0,44})(.*)/2026-03-09T10:15:00Z stdout P \1\n2026-03-09T10:15:00Z stderr F up\n2026-03-09T10:15:00Z stdout F \2/'
		sed 's/&/\&amp;/g; s/>/\&gt;/g; s/$/<br>/'
		jq -R .
		jq -Rr '"2026-03-09T10:15:00Z\tdocker.a\t\({log: .} | tojson)"'
		jq -Rr '"level=info msg=\(tojson) pod=a"'
		sed 's/.*/EVENTS\t1773051300300\t&\t1773051300000/'
		sed 's/.*/1, "&", a/; 1i time , message , host'
		jq -Rc '{message: ., host: "a"}' | sed '1i ] GC(90) Pause Young (Normal) 9M->1M(64M) 1.000ms","host":"a"}'
		jq -Rc '{message: ., host: "a"}'; printf '{"message":"[9.000s][info][gc] GC(90) Pause Young (Normal) 9M->1M(64M) 1.000ms","ho'
		cat -n
		tac
	EOF
}

@test "two processes are told apart in the exports that name them away from the line" {
	figures "$G1" "$LOGS/jvm8.log" >clean
	paste -d '\n' <(jq -Rc '{name: "a", line: .}' "$G1") <(jq -Rc '{name: "b", line: .}' "$LOGS/jvm8.log") >lines.json
	while read -r program; do
		echo "$program"
		jq -rs "$program" lines.json >all.log
		figures all.log | diff clean -
		report all.log
		expect report.json '[.processes[].title] | sort == ["a (all.log)", "b (all.log)"]'
	done <<-'EOF'
		.[] | "2026-03-09 10:15:00,123 DEBG '\(.name)' stdout output:\n\(.line)\n"
		.[] | {content: {timestamp: "1", host: .name, message: .line}} | tojson
		map({logStream: .name, logEvents: [{message: .line}]} | tojson) | join("")
		{results: map([{field: "@message", value: .line}, {field: "@logStream", value: .name}]) | reverse}
		.[] | {resourceLogs: [{resource: {attributes: [{key: "host.name", value: {stringValue: .name}}]}, scopeLogs: [{logRecords: [{body: {stringValue: .line}}]}]}]} | tojson
	EOF
}

@test "an entry that cannot be parsed makes no process, and a note counts it" {
	pauses 0 19 | jq -Rc '{message: ., host: "a"}' >whole.json
	for damage in "sed '8s/...\$//'" "sed '8s/^.....//'" "sed '8s/1\\.0..ms.*//'" "jq -s . | sed '/GC(7)/s/,\$//'"; do
		echo "$damage"
		sh -c "$damage" <whole.json | report -
		expect report.json '(.processes | length) == 1 and .total.pauses.count == 19 and
			.total.collections.missed == 1 and (.notes | any(contains("1 entry that could not be parsed")))'
	done
	# Where entries name no process, the broken one is read.
	jq -c 'del(.host)' whole.json | sed '8s/.$//' | report -
	expect report.json '(.processes | length) == 1 and .total.pauses.count == 20'
}

# journal_export PID: each line as an entry of `journalctl -o export`. The last field is binary.
journal_export() {
	ruby -lne 'BEGIN { $pid = ARGV.shift }
		puts "__CURSOR=s=1;i=#$.", "MESSAGE=#$_", "_HOSTNAME=a", "_SELINUX_CONTEXT"
		puts [11].pack("Q<") + "unconfined", "", "_PID=#$pid", ""' "$1"
}

@test "the long forms of journalctl tell processes apart" {
	figures "$G1" "$LOGS/jvm8.log" >clean
	{ journal_export 7 <"$G1" && journal_export 8 <"$LOGS/jvm8.log"; } >export.txt
	figures export.txt | diff clean -
	report export.txt
	expect report.json '[.processes[].title] == ["a 7 (export.txt)", "a 8 (export.txt)"]'
	paste -d '\n' <(pauses 0 9 | sed 's/^/7 /') <(pauses 0 9 5 | sed 's/^/8 /') |
		sed -E 's/^(.) (.*)/Mon 2026-03-09 10:15:00.000000 UTC [s=1;i=1]\n    _PID=\1\n    MESSAGE=\2/' | report -
	expect report.json '[.processes[] | [.title, .pauses.count]] == [["7", 10], ["8", 10]]'
	pauses 0 9 | journal_export 7 | sed '1d' | head -n -3 | report -
	expect report.json '[.processes[].pauses.count] == [8] and (.notes | any(contains("2 entries")))'
}

@test "prefixes that may be one process's are called ambiguous" {
	seq 20 | awk '{ printf "%d.000: [GC (Allocation Failure)  9K->1K(99K), 0.00%d secs]\n", $1, $1 }' >clean.log
	awk '{ print (NR % 3 ? "V/app: " : "W/app: ") $0 }' clean.log >marked.log
	says "$(pausewatch report marked.log)" "is ambiguous" "as if one process"
	paste -d '\n' <(sed 's/^/a: /' clean.log) <(sed 's/^/b: /' clean.log) | report -
	expect report.json '(.processes | length) == 2 and (.notes | any(contains("ambiguous")) | not)'
}

@test "a prefix is steady whatever its priority, frame length, month, minute or level" {
	figures "$LOGS/jvm8.log" >clean
	while read -r prefix; do
		echo "$prefix"
		awk "{ print $prefix \$0 }" "$LOGS/jvm8.log" | figures - | diff clean -
	done <<-'EOF'
		"<" (NR % 3 ? 30 : 27) ">Mar  9 10:15:00 host java[7]: "
		length + 60 " <190>1 2026-03-09T10:15:00+00:00 host app web.1 - "
		(NR < 20 ? "Mär 31" : "Apr 01") " 10:15:00 host java[7]: "
		"0|api | 2026-03-09 10:" 10 + int(NR / 20) % 50 " +01:00: "
		(NR < 20 ? "March 31" : "April 1") ", 2026 at 10:15 "
		"[10:15:02]" (NR % 3 ? " " : "W") ":\t [Step 1/2] "
	EOF
}

@test "a process without young pauses is not taken for a part of another" {
	seq 0 9 | awk '{ printf "[%d.500s][info][gc,phases] GC(%d) Pause Mark Start 0.01%dms\n", $1 + 1, $1, $1 }' >zgc.log
	pauses 0 9 >g1.log
	paste -d '\n' <(sed 's/^/a: /' g1.log) <(sed 's/^/b: /' zgc.log) | report -
	expect report.json '[.processes[] | [.title, .pauses.count]] == [["a", 10], ["b", 10]]'
	head -1 zgc.log >first.log
	pauses 0 9 5 >second.log
	report first.log second.log
	expect report.json '[.processes[].pauses.count] == [1, 10]'
}

@test "JDK 8's records of several lines read newest first, with their lines in either order" {
	for inside in '\nDesired survivor size 1 bytes, new threshold 6 (max 6)\n- age 1: 8 bytes, 8 total\n' '\n'; do
		seq 9 | awk -v inside="$inside" '{ printf "%d.000: [GC (Allocation Failure) [ParNew%s", $1, inside
			printf ": 9K->1K(9K), 0.001 secs] 9K->1K(99K), 0.00%d secs]\n", $1 }' >clean.log
		figures clean.log >clean
		expect clean '.[1] | .count == 9 and .total_ms == 45'
		tac clean.log | figures - | diff clean -
		tac --before --regex --separator '^[0-9]' clean.log | figures - | diff clean -
	done
}

@test "wrapped and joined lines keep their pauses" {
	for name in jvm-unified jvm8 go v8; do
		figures "$LOGS/$name.log" | jq '.[1] | .count, .total_ms' >clean
		for change in 'fold -sw 72' 'fold -w 80' 'paste -d "" - -'; do
			echo "$name: $change"
			sh -c "$change" <"$LOGS/$name.log" | figures - | jq '.[1] | .count, .total_ms' | diff clean -
		done
	done
}

@test "a wrapped message of a concurrent thread does not end a pause of JDK 8" {
	printf '%s\n' '0.462: [GC pause (young)0.468: [GC concurrent-mark-end,' '0.0220000 secs]' '0.470: [GC' \
		'concurrent-cleanup-start]' ', 0.0090000 secs]' | report -
	expect report.json '.total.pauses | .count == 1 and .total_ms == 9'
}

@test "the program's output inside a line of Go's loses no pause" {
	figures "$LOGS/go.log" >clean
	for cut in 's/\+/+serving 12 users\n/' 's/ ms clock/2026\/03\/09 10:15:00 up\nand on\n&/' 's/%: /&done\n/'; do
		sed -E "$cut" "$LOGS/go.log" | figures - | diff clean -
	done
}

@test "two outputs of a real JVM count once, in one stream or as two files" {
	command -v java >/dev/null || skip "needs java"
	java -Xmx128m -Xmn32m -XX:+UseG1GC '-Xlog:gc*:file=full.log::filecount=0' -Xlog:gc:file=dated.log:time:filecount=0 \
		'-Xlog:gc*:stdout' -Xlog:gc:stderr:time,tags "$WORKLOADS/BeanCounts.java" >both.log 2>&1
	figures full.log | jq '.[0], .[1].count, .[1].total_ms' >clean
	for files in both.log 'full.log dated.log' 'dated.log full.log'; do
		# shellcheck disable=SC2086
		figures $files | jq '.[0], .[1].count, .[1].total_ms' | diff clean -
	done
	says "$(pausewatch report both.log)" "logged again" "counts once"
}

@test "a stretch that comes again in one stream counts once, and a whole run without dates is called ambiguous" {
	{ pauses 0 20 && pauses 10 30; } | figures - | diff - <(pauses 0 30 | figures -)
	{ pauses 0 20 && pauses 0 20; } >twice.log
	says "$(pausewatch report twice.log)" "ambiguous" "exactly like earlier ones"
}

@test "processes that nothing tells apart are called ambiguous, and get no share" {
	paste -d '\n' <(pauses 0 19) <(pauses 900 919 5000) >mixed.log
	report mixed.log
	expect report.json '.total | .pauses.count == 40 and .gc_share == null and .elapsed_ms == null'
	says "$(pausewatch report mixed.log)" "is ambiguous" "several processes"
	says "$({ pauses 20 29 && pauses 5 19; } | pausewatch report -)" "is ambiguous" "time goes back"
}

@test "files are joined only where something shows that they are one process" {
	mkdir a b
	pauses 0 9 >a/gc.log.0
	pauses 10 19 >a/gc.log
	pauses 500 509 77 >b/gc.log
	report a b
	expect report.json '[.processes[].pauses.count] == [20, 10] and .total.collections.missed == 0'
	says "$(pausewatch report a b)" "could be a later part"
}

@test "a folder or archive may hold other files, and a note names what was not read" {
	mkdir -p bundle/logs
	cp "$G1" bundle/logs/gc.log
	cp "$ROOT/LICENSE" bundle
	touch bundle/empty
	echo '[INFO ][memory ] [YC#1] 2.000-2.014: YC 15KB->9KB (26KB), 0.015 s' >bundle/logs/other.log
	ln -s .. bundle/logs/loop
	tar -cJf bundle.tar.xz bundle
	for input in bundle bundle.tar.xz; do
		figures $input | diff - <(figures "$G1")
		says "$(pausewatch report $input)" "other.log is left out: it is JRockit" "no GC records"
	done
	rm bundle/logs/gc.log
	run -1 pausewatch report bundle
	says "$output" JRockit
}

@test "nothing is written where an archive says, and no scratch file stays" {
	mkdir scratch
	tar -P --transform "s|.*|$PWD/planted.log|" -cf named.tar "$G1"
	TMPDIR=$PWD/scratch figures named.tar | diff - <(figures "$G1")
	[ ! -e planted.log ]
	[ -z "$(ls -A scratch)" ]
}

@test "the limits on expansion and nesting hold for archives in archives" {
	head -c 30M /dev/zero | zstd -q >part.zst
	for name in a b c; do cp part.zst $name.zst; done
	zip -q large.zip {a,b,c}.zst
	run -1 pausewatch report large.zip
	says "$output" "expands more than"
	cp "$G1" 0
	for depth in $(seq 9); do tar -cf "$depth" $((depth - 1)); done
	figures 8 | diff - <(figures "$G1")
	run -1 pausewatch report 9
	says "$output" "more than 8 deep"
}

@test "a thread dump, or GC-like lines that are not understood, never give 0 pauses" {
	printf '%s\n' 'Full thread dump OpenJDK 64-Bit Server VM (17.0.15+6 mixed mode):' Heap \
		' garbage-first heap   total 524288K, used 120000K' >dump.txt
	run -1 pausewatch report dump.txt
	says "$output" "thread dump"
	for header in '[0.004s][info][gc] Using G1' 'OpenJDK 64-Bit Server VM (25.452-b09) for linux-amd64 JRE (1.8.0_452-b09)'; do
		printf '%s\n' "$header" 'collected 9M->1M(64M) in 1.500ms' | report -
		expect report.json '.total.pauses.count == null and (.notes | any(contains("not understood")))'
	done
}
