# frozen_string_literal: true

# Nothing is loaded eagerly, so the controller's code comes only with the first request.
require "rails"
require "action_controller/railtie"
require "active_job"
require_relative "own_log"

Rails.env = "production"

class Shop < Rails::Application
  config.root = Dir.pwd
  config.eager_load = false
  config.cache_classes = true
  config.logger = ActiveJob::Base.logger = Logger.new(nil)
  config.secret_key_base = "secret"
  config.middleware.insert(0, OwnLog::Web)
  routes.append { %w[export wait locked broken].each { |action| get "/#{action}/:id" => "orders##{action}" } }
end
Shop.initialize!

class ExportJob < ActiveJob::Base
  def perform
    GC.start
  end
end

class OrdersController < ActionController::API
  before_action(only: :locked) { head :forbidden }

  def export
    ExportJob.perform_now
    head :ok
  end

  def wait
    sleep(0.05)
    head :ok
  end

  def locked
    nil
  end

  def broken
    raise(IOError)
  end
end

run Shop
