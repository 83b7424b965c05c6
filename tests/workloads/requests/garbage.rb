# frozen_string_literal: true

# Two kinds of request take turns on one thread, and a third of the objects are made between them.
module Work
  def self.large
    3000.times { Object.new } # large
  end

  def self.small
    1000.times { Object.new } # small
  end
end

Integer(ARGV[0]).times do
  Work.large
  Work.small
  2000.times { Object.new }
end
