# frozen_string_literal: true

require_relative "own_log"

use OwnLog::Web
run(lambda do |_env|
  GC.start
  [200, {}, Enumerator.new { |body| body << "a" << "b" }]
end)
