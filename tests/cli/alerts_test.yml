# For `promtool test rules`. Each case has instances that must fire, and some that must not.
rule_files: [../../examples/production/alerts.yml]
evaluation_interval: 1m
tests:
  - name: GC's share is of each process, and a restart or an empty recorder is no spike
    interval: 1m
    input_series:
      - { series: 'pausewatch_gc_pause_seconds_sum{instance="bad", kind="minor"}', values: 0+18x30 }
      - { series: 'pausewatch_gc_pause_seconds_sum{instance="bad", kind="major"}', values: 0+6x30 }
      - { series: 'pausewatch_processes{instance="bad"}', values: 2x30 }
      - { series: 'pausewatch_gc_pause_seconds_sum{instance="many", kind="minor"}', values: 9000+24x9 0+24x20 }
      - { series: 'pausewatch_processes{instance="many"}', values: 8x30 }
      - { series: 'pausewatch_gc_pause_seconds_sum{instance="short-lived", kind="minor"}', values: 0+1x30 }
      - { series: 'pausewatch_processes{instance="short-lived"}', values: 0x30 }
    alert_rule_test:
      - { eval_time: 10m, alertname: GCTakesMuchTime }
      - eval_time: 25m
        alertname: GCTakesMuchTime
        exp_alerts:
          - exp_labels: { instance: bad, severity: warning }
            exp_annotations:
              summary: GC stops each process for 20% of the time.
              description: The findings of `pausewatch report` say why, and what to change.
      - { eval_time: 5m, alertname: PausewatchSeesNoProcess }
      - eval_time: 25m
        alertname: PausewatchSeesNoProcess
        exp_alerts:
          - exp_labels: { instance: short-lived, severity: warning }
            exp_annotations:
              summary: No process is being recorded.
              description: The program has ended or could not be recorded. Read what pausewatch printed.

  - name: long pauses count however many short ones there are, and one is not enough
    interval: 1m
    input_series:
      - { series: 'pausewatch_gc_pause_seconds_bucket{instance="bad", kind="major", le="0.5"}', values: 0+9000x30 }
      - { series: 'pausewatch_gc_pause_seconds_bucket{instance="bad", kind="major", le="+Inf"}', values: 0+9001x30 }
      - { series: 'pausewatch_gc_pause_seconds_bucket{instance="once", kind="major", le="0.5"}', values: 0+10x30 }
      - { series: 'pausewatch_gc_pause_seconds_bucket{instance="once", kind="major", le="+Inf"}', values: 0+10x19 201+10x10 }
    alert_rule_test:
      - eval_time: 25m
        alertname: GCPausesAreLong
        exp_alerts:
          - exp_labels: { instance: bad, severity: warning }
            exp_annotations:
              summary: In 15 minutes, 15 pauses lasted over 500 ms.
              description: "`pausewatch report --details` lists the longest pauses."

  - name: GC in requests is of all names together, and takes some load
    interval: 1m
    input_series:
      - { series: 'pausewatch_gc_suffered_seconds_total{instance="bad", request="a"}', values: 0+15x30 }
      - { series: 'pausewatch_named_request_seconds_total{instance="bad", request="a"}', values: 0+60x30 }
      - { series: 'pausewatch_gc_suffered_seconds_total{instance="fine", request="a"}', values: 0+3x30 }
      - { series: 'pausewatch_named_request_seconds_total{instance="fine", request="a"}', values: 0+6x30 }
      - { series: 'pausewatch_gc_suffered_seconds_total{instance="fine", request="b"}', values: 0x30 }
      - { series: 'pausewatch_named_request_seconds_total{instance="fine", request="b"}', values: 0+54x30 }
      - { series: 'pausewatch_gc_suffered_seconds_total{instance="idle", request="a"}', values: 0+0.5x30 }
      - { series: 'pausewatch_named_request_seconds_total{instance="idle", request="a"}', values: 0+1x30 }
    alert_rule_test:
      - eval_time: 25m
        alertname: GCSlowsRequests
        exp_alerts:
          - exp_labels: { instance: bad, severity: warning }
            exp_annotations:
              summary: Requests spend 25% of their time in GC pauses.
              description: Look for the request with the most pausewatch_gc_triggered_seconds_total.

  - name: a leak differs from a warm-up, one step, and workers that are replaced
    interval: 5m
    input_series:
      - { series: 'pausewatch_memory_largest_rss_bytes{instance="bad"}', values: 300+3x72 }
      - { series: 'pausewatch_memory_largest_rss_bytes{instance="warm-up"}', values: 100+50x6 400x66 }
      - { series: 'pausewatch_memory_largest_rss_bytes{instance="step"}', values: 300x45 600x27 }
      - { series: 'pausewatch_memory_largest_rss_bytes{instance="replaced"}', values: 300+9x17 300+9x17 300+9x17 300+9x18 }
    alert_rule_test:
      - eval_time: 6h
        alertname: MemoryKeepsGrowing
        exp_alerts:
          - exp_labels: { instance: bad, severity: warning }
            exp_annotations:
              summary: The largest process has grown by over 10% in two hours, twice in a row.
              description: "`pausewatch heap -p PID --after 10m` shows what grows in a Ruby's heap."

  - name: each kind of loss fires, and old losses do not
    interval: 1m
    input_series:
      - { series: 'pausewatch_dropped_events_total{instance="bad", app="events"}', values: 0x9 4x30 }
      - { series: 'pausewatch_gc_missed_collections_total{instance="bad", app="collections"}', values: 0x9 4x30 }
      - { series: 'pausewatch_requests_lost_total{instance="bad", app="requests"}', values: 0x9 4x30 }
      - { series: 'pausewatch_dropped_events_total{instance="old"}', values: 7x40 }
    alert_rule_test:
      - eval_time: 12m
        alertname: PausewatchLosesEvents
        exp_alerts:
          - exp_labels: { instance: bad, app: events, severity: info }
            exp_annotations: &loses
              summary: Some collections or requests were not recorded, so the figures are too low.
              description: The recorder may lack CPU time, or Ractors may hide collections.
          - { exp_labels: { instance: bad, app: collections, severity: info }, exp_annotations: *loses }
          - { exp_labels: { instance: bad, app: requests, severity: info }, exp_annotations: *loses }
      - { eval_time: 35m, alertname: PausewatchLosesEvents }

  - name: a stale file and a dead listener fire, and other exporters do not
    interval: 1m
    input_series:
      - { series: 'pausewatch_last_update_timestamp_seconds{job="node", instance="bad"}', values: 0x30 }
      - { series: 'pausewatch_last_update_timestamp_seconds{job="node", instance="fine"}', values: 0+60x30 }
      - { series: 'pausewatch_processes{job="shop", instance="bad"}', values: 3x4 stale }
      - { series: 'up{job="shop", instance="bad"}', values: 1x4 0x25 }
      - { series: 'pausewatch_processes{job="shop", instance="fine"}', values: 3x30 }
      - { series: 'up{job="shop", instance="fine"}', values: 1x30 }
      - { series: 'up{job="database", instance="other"}', values: 0x30 }
    alert_rule_test:
      - { eval_time: 7m, alertname: PausewatchIsDown }
      - eval_time: 25m
        alertname: PausewatchIsDown
        exp_alerts:
          - exp_labels: { job: node, instance: bad, severity: warning }
            exp_annotations: &down
              summary: There are no current figures from pausewatch.
              description: The recorder has ended, cannot be reached, or cannot write its file.
          - { exp_labels: { job: shop, instance: bad, severity: warning }, exp_annotations: *down }
