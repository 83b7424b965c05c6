# frozen_string_literal: true

# Sidekiq's own jobs and Active Job's. `ruby jobs.rb ROUNDS` puts three in the queue for each round.
require "sidekiq"
require "active_job"

Redis.silence_deprecations = true
ActiveJob::Base.queue_adapter = :sidekiq
ActiveJob::Base.logger = nil
Sidekiq.configure_server do |config|
  require_relative "own_log"
  config.server_middleware { |chain| chain.add(OwnLog::Jobs) }
end

class ReportJob
  include Sidekiq::Worker
  def perform(_id)
    Array.new(60_000) { |row| "row #{row}" }
  end
end

class FailingJob
  include Sidekiq::Worker
  sidekiq_options retry: false
  def perform(_id)
    sleep(0.02)
    raise IOError
  end
end

class MailJob < ActiveJob::Base
  def perform(_id)
    sleep(0.02)
  end
end

if $PROGRAM_NAME == __FILE__
  Integer(ARGV[0]).times do |id|
    ReportJob.perform_async(id)
    FailingJob.perform_async(id)
    MailJob.perform_later(id)
  end
end
