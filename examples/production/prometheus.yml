# Scrapes one `pausewatch record --listen 9464` on this machine.
global:
  scrape_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: pausewatch
    static_configs:
      - targets: ["127.0.0.1:9464"]
        labels: { app: shop }
