#!/usr/bin/env bats
# "My code first": --app, sampling errors, and the short form of annotate, on samples with known sums.
load helpers

# A server calls the action. Its line 3 calls a gem, 4 a vendored library, and 5 runs by itself.
rails_recording() {
	pausewatch record -- ruby -e GC.start 2>/dev/null
	edit_recording "INSERT INTO frames VALUES (1, 1, 0, 'serve', '/usr/lib/gems/puma/server.rb'),
		(1, 2, 0, 'Shop#index', '/srv/shop/app/controllers/shop.rb'), (1, 3, 1, 'Array#each', NULL),
		(1, 4, 0, 'Orm#load', '/srv/shop/vendor/bundle/gems/orm/app/models/orm.rb'),
		(1, 5, 0, 'Orm#parse', '/srv/shop/vendor/bundle/gems/orm/app/models/orm.rb'),
		(1, 6, 0, 'Csv.dump', '/srv/shop/vendor/csv.rb');
	INSERT INTO stacks VALUES (1, 1, 0, 1, 9), (1, 2, 1, 2, 3), (1, 3, 2, 3, NULL), (1, 4, 3, 4, 7),
		(1, 5, 4, 5, 20), (1, 6, 1, 2, 4), (1, 7, 6, 6, 1), (1, 8, 1, 2, 5);
	INSERT INTO samples VALUES (1, 1, 0, 0, 5, 450, 1), (1, 1, 0, 0, 4, 50, 1), (1, 1, 0, 0, 7, 205, 1),
		(1, 1, 0, 0, 8, 195, 1), (1, 1, 0, 0, 1, 100, 1);
	INSERT INTO sources VALUES (0, '/srv/shop/app/controllers/shop.rb', replace(hex(zeroblob(3000)), '00', 'x' || char(10)))"
}

@test "--app charges gems and vendored code to the application's line, and says through what" {
	rails_recording
	pausewatch annotate --app /srv/shop/ --format json >out
	expect out '.app == "/srv/shop" and .rows.lines == 900 and .rows.outside_app == 100 and
		[.lines[] | select(.self > 0) | [.line, .self, .leaves[0].method]] ==
			[[3, 500, "Orm#load"], [4, 205, "Csv.dump"], [5, 195, null]]'
	run -1 pausewatch annotate --app /srv/sho
	says "$output" "no sample passes through a file in /srv/sho"
}

@test "the summary finds a Rails root by itself, but JSON and annotate wait to be asked" {
	rails_recording
	says "$(pausewatch report)" "50.0% app/controllers/shop.rb:3 Orm#load" "outside the application 100"
	says "$(pausewatch report --app /)" "orm.rb:20 Orm#parse"
	expect_report '.profile.cpu | .app == null and .lines[0].line == 20'
	pausewatch annotate --format json >out
	expect out '.lines[0].line == 20'
}

@test "a share has the binomial error, and rows within it share a rank" {
	rails_recording
	# Python's 1.96 * math.sqrt(0.45 * 0.55 / 1000).
	expect_report '.profile.cpu.lines[0].self_share_error | near(0.0308349; 1e-5)'
	says "$(pausewatch report)" "1 500 50.0% ±3.1" "2= 205 20.5% ±2.5" "2= 195 19.5% ±2.5" "cannot be told apart"
}

@test "methods by total leave out those that only pass time on" {
	rails_recording
	expect_report '[.profile.cpu.methods_by_total[] | [.method, .total]] ==
		[["Shop#index", 900], ["Orm#parse", 450], ["Csv.dump", 205]]'
}

@test "the summary's shares leave out the runtime's own threads" {
	rails_recording
	edit_recording "INSERT INTO samples VALUES (1, 2, 0, 2, 0, 1000, 1)"
	says "$(pausewatch report)" "JIT compilation 1,000 50.0%" "own threads: 1,000 samples" "1 500 50.0% ±3.1"
}

@test "--top shows only the hottest lines, and a long listing points to it" {
	rails_recording
	says "$(pausewatch annotate --app /srv/shop | sed -n 1,20p)" '3,000 lines follow. `--top 20`'
	pausewatch annotate --app /srv/shop --top 1 | grep -E '^ .*:' >out
	[ "$(wc -l <out)" -eq 5 ]
	says "$(sed -n 3p out)" "500 50.0000"
}
