# frozen_string_literal: true

# A shop that exports its orders, and makes needless garbage in doing so unless FIXED is set.
require "rails"
require "action_controller/railtie"

Rails.env = "production"

class Shop < Rails::Application
  config.root = __dir__
  config.eager_load = true
  config.cache_classes = true
  config.logger = Logger.new($stderr)
  config.log_level = :warn
  config.secret_key_base = SecureRandom.hex
  routes.append do
    get "/orders" => "orders#index"
    get "/stock" => "stock#show"
  end
end

Shop.initialize!

Order = Struct.new(:id, :customer, :cents) do
  def to_row
    "#{id},#{customer},#{cents}\n"
  end
end
ORDERS = Array.new(3000) { |id| Order.new(id, "customer-#{id % 97}", id * 37 % 10_000) }

class OrdersController < ActionController::API
  def index
    render plain: ENV.key?("FIXED") ? export_in_place : export
  end

  private

  def export
    csv = +""
    ORDERS.each do |order|
      row = order.to_row
      csv += row
    end
    csv
  end

  def export_in_place
    ORDERS.each_with_object(+"") { |order, csv| csv << order.to_row }
  end
end

class StockController < ActionController::API
  def show
    sleep 0.02 # Stands for a database query.
    render plain: "in stock\n"
  end
end
