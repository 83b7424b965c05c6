#!/usr/bin/env bats
# The shape of the tree that docs/architecture.md describes.
load helpers

@test "includes point one way" {
	declare -A may_use=(
		[recorder]='base model os capture recording analysis output'
		[wire]='' [base]='' [model]='base' [os]='base wire' [runtimes]='base model' [recording]='base model'
		[logs]='base model runtimes' [input]='base model runtimes logs recording'
		[capture]='base model runtimes wire os logs' [analysis]='base model runtimes'
		[compare]='base model runtimes input analysis' [output]='base model runtimes analysis compare'
		[bench]='base model runtimes os capture analysis compare'
	)
	cd "$ROOT"
	for layer in "${!may_use[@]}"; do
		grep -rhoP '^#include "\K\w+/[\w/.]+' "src/$layer" | sort -u >"$BATS_TEST_TMPDIR/used"
		[ -s "$BATS_TEST_TMPDIR/used" ]
		run -1 grep -vE "^($layer${may_use[$layer]:+|}${may_use[$layer]// /|})/|^wire/(clock|hash)\.h" \
			"$BATS_TEST_TMPDIR/used"
	done
	run -1 grep -rP '^#include "(?!wire/|common/|ruby/|jvm/|model/(profile|note)\.h|config\.h)' agents
}

@test "only the command line prints messages" {
	run -1 grep -rlE 'cli_say|fprintf\(stderr' "$ROOT/src" --exclude-dir=cli
}

imports() {
	nm -D --undefined-only "$1" | awk '{ print $NF }'
}

@test "agents link libc alone, and export only their entry points" {
	for agent in "$BUILD"/{pausewatch_ruby,libpausewatch_jvm}.so; do
		run -1 grep -vE 'libc\.so|ld-linux' < <(objdump -p "$agent" | grep NEEDED)
		run -1 grep -vE '@GLIBC_|^(rb|ruby)_|^_ITM_|^__gmon_start__' < <(imports "$agent")
		run -1 grep -E '^(exit|_exit|abort|system|printf|puts|signal|raise)@' < <(imports "$agent")
	done
	[ "$(nm -D --defined-only -j "$BUILD/pausewatch_ruby.so" | LC_ALL=C sort | xargs)" = \
		"Init_pausewatch_ruby pausewatch_attach ruby_abi_version" ]
	run -1 grep -v '^Agent_On' < <(nm -D --defined-only -j "$BUILD/libpausewatch_jvm.so")
}
