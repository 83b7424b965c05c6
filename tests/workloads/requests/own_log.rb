# frozen_string_literal: true

# The application's own log of requests, in the file that TRUTH names, as Rack or Sidekiq middleware.
module OwnLog
  FILE = File.open(ENV.fetch("TRUTH"), "a").tap { |file| file.sync = true }
  FILE.write("name,pid,thread,start,end\n") if FILE.size.zero?

  def self.row(name, start)
    "#{[name, Process.pid, Thread.current.native_thread_id, start.to_f, Time.now.to_f].join(",")}\n"
  end

  class Web
    def initialize(app)
      @app = app
    end

    # Writing lets other threads run, so it waits until the request is over.
    def call(env)
      start = Time.now
      @app.call(env)
    ensure
      controller = env["action_controller.instance"]
      unnamed = defined?(Rails) ? "Rails (no controller)" : "Rack"
      row = OwnLog.row(controller ? "#{controller.class}##{controller.action_name}" : unnamed, start)
      env["rack.after_reply"] << -> { FILE.write(row) }
    end
  end

  class Jobs
    def call(_worker, job, _queue)
      start = Time.now
      yield
    ensure
      FILE.write(OwnLog.row(job["wrapped"] || job["class"], start))
    end
  end
end
