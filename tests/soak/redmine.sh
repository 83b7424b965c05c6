# A private Redmine, for the checks that need a real Rails application.
# shellcheck shell=bash disable=SC2034,SC2154
install_packages requests

apps=$workloads/requests
paths=(/login /login /projects/shop{,/issues,/wiki,/issues.csv} /issues/30 /issues.json)
export RAILS_ENV=production

# await COUNT PATTERN FILE
await() {
	for _ in $(seq 1800); do
		[ "$(grep -c "$2" "$3")" -lt "$1" ] || return 0
		sleep 0.1
	done
	fail "no '$2' in $3: $(<"$3")"
}

free_port() {
	ruby -rsocket -e 'puts TCPServer.new("127.0.0.1", 0).addr[1]'
}

# Makes the folder "redmine", and goes there.
enter_redmine() {
	cp -rL /usr/share/redmine redmine
	cd redmine || return
	cp /var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default db/own.sqlite3
	echo "production: {adapter: sqlite3, database: $PWD/db/own.sqlite3, pool: 10, timeout: 5000}" |
		tee config/database.yml >instances/default/config/database.yml
	echo 'gem "puma"' >Gemfile.local
	bundle install --local --quiet
	ruby -r./config/environment "$apps/redmine_seed.rb"
}
