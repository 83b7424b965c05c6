#!/usr/bin/env bats
# The HTML pages, in headless browsers. The checks are in tests/browser/, and share their recordings.
load helpers

# One test here stands for dozens.
export BATS_TEST_TIMEOUT=600

@test "the pages in Chromium" {
	cd "$BATS_FILE_TMPDIR"
	BROWSER=chromium node --test-reporter spec "$ROOT/tests/browser/chromium.mjs"
}

@test "a report's page in Firefox" {
	cd "$BATS_FILE_TMPDIR"
	BROWSER=firefox node --test-reporter spec "$ROOT/tests/browser/firefox.mjs"
}
