# What the checks of an installation share.
# shellcheck shell=bash
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"
# shellcheck source=tests/cli/eventually.bash
source "$root/tests/cli/eventually.bash"

# check NAME COMMAND...: prints a line of TAP. A function fails at its first failing command, and
# what it started in the background is ended.
check() {
	local output status
	output=$(mktemp)
	set +e
	(
		set -e
		trap 'jobs -p | xargs -r kill -9 2>/dev/null || true' EXIT
		"${@:2}"
	) >"$output" 2>&1 </dev/null
	status=$?
	set -e
	if [ "$status" -eq 0 ]; then
		echo "ok - $1"
	else
		printf 'not ok - %s\n%s\n' "$1" "$(tail -n 30 "$output")"
	fi
	rm "$output"
}

enter_scratch() {
	scratch=$(mktemp -d)
	trap 'rm -rf --one-file-system "$scratch"' EXIT
	chmod 755 "$scratch"
	cd "$scratch"
}

# Prints the address of the mirror from which apt gets Debian, and the release that it gets.
debian_mirror() {
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI) $(RELEASE)' 'Identifier: Packages' 'Label: Debian' |
		grep -m 1 -v -e '-updates$' || {
		say "apt knows no Debian mirror; run apt-get update."
		return 1
	}
}
