#!/usr/bin/env bats
# The shape of the tree that docs/architecture.md describes.
load helpers

@test "includes point one way" {
	declare -A may_use=(
		[recorder]='base model runtimes os capture recording analysis output'
		[wire]='' [base]='' [model]='base' [os]='base' [runtimes]='base model' [recording]='base model'
		[logs]='base model runtimes' [input]='base model runtimes logs recording'
		[capture]='base model runtimes wire os logs' [analysis]='base model runtimes'
		[compare]='base model runtimes input analysis' [output]='base model runtimes analysis compare'
		[bench]='base model runtimes os capture analysis compare'
	)
	cd "$ROOT"
	for layer in "${!may_use[@]}"; do
		grep -rhoP '^#include "\K\w+/[\w/.]+' "src/$layer" | sort -u >"$BATS_TEST_TMPDIR/used"
		[ -s "$BATS_TEST_TMPDIR/used" ]
		run -1 grep -vE "^($layer${may_use[$layer]:+|}${may_use[$layer]// /|})/|^wire/(clock|hash|heap_records)\.h" \
			"$BATS_TEST_TMPDIR/used"
	done
	run -1 grep -rP '^#include "(?!wire/|common/|ruby/|jvm/|model/(measure|profile|note|counter_names)\.h|config\.h)' agents
}

# Prints each line of C that names a runtime, other than in a comment or in a sentence for people.
runtime_names_in() {
	ruby -e 'ARGV.each do |path|
		code = File.read(path, encoding: "UTF-8").gsub(%r{/\*.*?\*/|\x27(?:\\.|[^\\])\x27|"(?:\\.|[^"\\])*"}m) do |part|
			part.start_with?("/*") || part.include?(" ") ? "" : part
		end
		code.each_line { |line| puts "#{path}: #{line}" if line.match?(/ruby|jvm|java|ghc|\b(v8|go)(?![a-z])/i) }
	end' "$@"
}

@test "shared code names no runtime" {
	cd "$ROOT"
	[ -n "$(runtime_names_in src/capture/table.c)" ]
	# The rest are a runtime's own folders and files, and the tables that list them.
	mapfile -t shared < <(find src agents -name '*.[ch]' |
		grep -vE '^src/runtimes/|/(ruby|jvm|ghc|go|v8)[/_.]|^src/(capture/table|output/findings/table|logs/formats|input/heap/formats|output/report/sections)\.[ch]$')
	[ "${#shared[@]}" -gt 100 ]
	# ruby-bench's JSON is a file format, ghc-stats is a command, and the harness is written in Ruby.
	run -1 grep -vE 'ruby_bench|RUBY_BENCH|command_ghc_stats|^src/bench/harness_link\.c: .*"RUBYLIB"' \
		< <(runtime_names_in "${shared[@]}")
}

@test "only the command line prints messages" {
	run -1 grep -rlE 'cli_say|fprintf\(stderr' "$ROOT/src" --exclude-dir=cli
}

imports() {
	nm -D --undefined-only "$1" | awk '{ print $NF }'
}

@test "agents link libc alone, and export only their entry points" {
	for agent in "$BUILD"/{pausewatch_ruby,pausewatch_ruby_heap,libpausewatch_jvm}.so; do
		run -1 grep -vE 'libc\.so|ld-linux' < <(objdump -p "$agent" | grep NEEDED)
		run -1 grep -E '^(exit|_exit|abort|system|printf|puts|signal|raise)@' < <(imports "$agent")
	done
	[ "$(nm -D --defined-only -j "$BUILD/pausewatch_ruby.so" | LC_ALL=C sort | xargs)" = \
		"Init_pausewatch_ruby pausewatch_attach ruby_abi_version" ]
	[ "$(nm -D --defined-only -j "$BUILD/pausewatch_ruby_heap.so")" = pausewatch_snapshot ]
	run -1 grep -v '^Agent_On' < <(nm -D --defined-only -j "$BUILD/libpausewatch_jvm.so")
}

@test "agents need nothing newer than glibc 2.28, and musl's loader cannot accept them" {
	unversioned=$(sed -nE 's/^IMPORT_UNVERSIONED\(.*, (\w+)\);/\1/p' "$ROOT/agents/glibc/versions.h" | paste -sd '|')
	old='GLIBC_2\.(1?[0-9]|2[0-8])(\.[0-9]+)?$'
	for agent in "$BUILD"/{pausewatch_ruby,pausewatch_ruby_heap,pausewatch_malloc_counter,libpausewatch_jvm}.so; do
		run -1 grep -vE "@$old|^($unversioned)\$|^(rb|ruby)_|^_ITM_|^__gmon_start__" < <(imports "$agent")
		# A linker can also demand a version for a feature of its own, such as packed relocations.
		run -1 grep -vE "$old" < <(objdump -p "$agent" | grep GLIBC_)
		objdump -R "$agent" | grep gnu_get_libc_version
	done
}
