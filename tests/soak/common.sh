# What the soaks share. They run in a scratch folder, and end whatever they started.
# PAUSEWATCH_SOAK_RUBY names one Ruby to use instead of all.
# shellcheck shell=bash disable=SC2034
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

install_packages build test
build "$root/build" all
PATH=$root/build:$PATH
workloads=$root/tests/workloads
IFS=: read -ra rubies <<<"$(command -v ruby)${PAUSEWATCH_TEST_RUBIES:+:$PAUSEWATCH_TEST_RUBIES}"
[ -z "${PAUSEWATCH_SOAK_RUBY:-}" ] || rubies=("$PAUSEWATCH_SOAK_RUBY")
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill -9 2>/dev/null || true; rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
	say "FAILED: $*"
	exit 1
}
