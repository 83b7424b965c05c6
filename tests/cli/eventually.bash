# Shared by the bats tests and the release checks.
# shellcheck shell=bash

eventually() {
	local deadline=$((SECONDS + 60))
	until "$@" >/dev/null 2>&1; do
		if [ "$SECONDS" -ge "$deadline" ]; then
			echo "never came true: $*"
			return 1
		fi
		sleep 0.03
	done
}
