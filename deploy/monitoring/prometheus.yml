global:
  scrape_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: upstander
    # Compose's DNS gives one address for each worker.
    dns_sd_configs:
      - { names: [worker], type: A, port: 9108 }
