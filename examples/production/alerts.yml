# Alert rules for Prometheus. The thresholds suit a web server; change them to suit yours.
groups:
  - name: pausewatch
    rules:
      - alert: GCTakesMuchTime
        expr: >-
          sum without (kind) (rate(pausewatch_gc_pause_seconds_sum[5m]))
          / (avg_over_time(pausewatch_processes[5m]) > 0) > 0.15
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: GC stops each process for {{ $value | humanizePercentage }} of the time.
          description: The findings of `pausewatch report` say why, and what to change.

      - alert: GCPausesAreLong
        expr: >-
          sum without (kind, le) (increase(pausewatch_gc_pause_seconds_bucket{le="+Inf"}[15m]))
          - sum without (kind, le) (increase(pausewatch_gc_pause_seconds_bucket{le="0.5"}[15m])) >= 3
        labels: { severity: warning }
        annotations:
          summary: In 15 minutes, {{ printf "%.0f" $value }} pauses lasted over 500 ms.
          description: "`pausewatch report --details` lists the longest pauses."

      # One slow request on an idle server is no reason to alert, so it takes some load too.
      - alert: GCSlowsRequests
        expr: >-
          sum without (request) (rate(pausewatch_gc_suffered_seconds_total[5m]))
          / (sum without (request) (rate(pausewatch_named_request_seconds_total[5m])) > 0.05) > 0.15
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Requests spend {{ $value | humanizePercentage }} of their time in GC pauses.
          description: Look for the request with the most pausewatch_gc_triggered_seconds_total.

      # Each hour's lowest value leaves out peaks, and two rises in a row leave out most warm-ups.
      - alert: MemoryKeepsGrowing
        expr: >-
          min_over_time(pausewatch_memory_largest_rss_bytes[1h])
          > 1.1 * min_over_time(pausewatch_memory_largest_rss_bytes[1h] offset 2h)
          and min_over_time(pausewatch_memory_largest_rss_bytes[1h] offset 2h)
          > 1.1 * min_over_time(pausewatch_memory_largest_rss_bytes[1h] offset 4h)
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The largest process has grown by over 10% in two hours, twice in a row.
          description: "`pausewatch heap -p PID --after 10m` shows what grows in a Ruby's heap."

      - alert: PausewatchLosesEvents
        expr: >-
          increase(pausewatch_dropped_events_total[15m]) > 0
          or increase(pausewatch_gc_missed_collections_total[15m]) > 0
          or increase(pausewatch_requests_lost_total[15m]) > 0
        labels: { severity: info }
        annotations:
          summary: Some collections or requests were not recorded, so the figures are too low.
          description: The recorder may lack CPU time, or Ractors may hide collections.

      - alert: PausewatchSeesNoProcess
        expr: pausewatch_processes == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: No process is being recorded.
          description: The program has ended or could not be recorded. Read what pausewatch printed.

      # The first half is for --metrics, whose file outlives a recorder; the second is for --listen.
      - alert: PausewatchIsDown
        expr: >-
          time() - pausewatch_last_update_timestamp_seconds > 300
          or (up == 0 and on (job, instance) last_over_time(pausewatch_processes[1d]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: There are no current figures from pausewatch.
          description: The recorder has ended, cannot be reached, or cannot write its file.
