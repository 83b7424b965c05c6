# Shared by ./run, ./test and .ci/run. Everything here prints on stderr.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() {
	printf '%s\n' "$*" >&2
}

# Prints the packages of the named groups in scripts/packages.txt.
packages_of() {
	local group
	for group in "$@"; do
		sed -n "s/^$group: *//p" "$root/scripts/packages.txt"
	done | tr ' ' '\n'
}

install_packages() {
	local package missing=() as_root=()
	if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
		if [ ! -f "$root/build/build.ninja" ]; then
			say "This is not Debian, so nothing is installed for you. Needed, by Debian's names:"
			say "  $(packages_of "$@" | xargs)"
		fi
		return
	fi
	for package in $(packages_of "$@"); do
		if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
			missing+=("$package")
		fi
	done
	[ "${#missing[@]}" -gt 0 ] || return 0
	say "Installing Debian packages: ${missing[*]}"
	if [ "$(id -u)" -ne 0 ]; then
		if ! command -v sudo >/dev/null; then
			say "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}"
			return 1
		fi
		as_root=(sudo)
	fi
	"${as_root[@]}" apt-get update -qq >&2 </dev/null || say "Going on with the old package lists."
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# The browser driver, the page's linters and a reader of exports. Node.js may come from anywhere.
install_node_packages() {
	command -v npm >/dev/null || install_packages node
	cmp -s "$root/package.json" "$root/node_modules/.installed" && return
	say "Installing the npm packages of package.json"
	npm install --prefix "$root" --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error >&2 </dev/null
	cp "$root/package.json" "$root/node_modules/.installed"
}

# build FOLDER TARGETS [MESON OPTION...]: quiet unless it fails.
build() {
	local folder=$1 targets log
	read -ra targets <<<"$2"
	shift 2
	if [ ! -f "$folder/build.ninja" ]; then
		say "Building pausewatch in $folder"
		log=$(meson setup "$@" "$folder" "$root" 2>&1 </dev/null) || {
			say "$log"
			return 1
		}
	elif [ $# -gt 0 ]; then
		meson configure "$@" "$folder" >/dev/null </dev/null
	fi
	log=$(ninja -C "$folder" "${targets[@]}" 2>&1 </dev/null) || {
		say "$log"
		return 1
	}
}

# Passes TAP on. A skip whose reason does not begin with a line of expected-skips.txt becomes a failure.
fail_unexpected_skips() {
	awk -v list="$root/scripts/expected-skips.txt" '
		BEGIN { while ((getline line <list) > 0) if (line ~ /^[^#]/) expected[line] }
		/^(not )?ok/ && match($0, /# (skip|SKIP) ?/) {
			reason = substr($0, RSTART + RLENGTH)
			test = substr($0, 1, RSTART - 1)
			for (line in expected) if (index(reason, line) == 1) test = ""
			if (sub(/^(not )?ok/, "not ok", test)) $0 = test "- an unexpected skip: " reason
		}
		{ print; fflush() }'
}

# Reads TAP, and prints "N passed, N failed, N skipped". Fails if a test did, or none ran.
count_results() {
	awk '
		/^not ok/ && !/# SKIP/ { failed++; next }
		/^(not )?ok.*# (skip|SKIP)/ { skipped++; next }
		/^ok/ { passed++ }
		END {
			printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
			exit (failed > 0 || passed == 0)
		}'
}
