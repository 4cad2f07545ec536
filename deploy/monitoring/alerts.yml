groups:
  - name: upstander
    rules:
      - alert: NoWorker
        expr: absent(upstander_healthy)
        for: 5m
        labels: { severity: page }
        annotations:
          summary: No worker reports. Posts wait in Kafka until its retention ends.
      - alert: WorkerStalled
        expr: upstander_healthy == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: A worker makes no progress. Its /healthz says why.
      - alert: RecordsExpiredUnread
        # A worker that finds the loss at its start is first scraped with the count already above zero.
        expr: max(increase(upstander_expired_records_total[30m])) > 0 or max(upstander_expired_records_total and time() - process_start_time_seconds < 1800) > 0
        labels: { severity: page }
        annotations:
          summary: Kafka removed records that no worker had read. Add workers or lengthen its retention.
      - alert: FallingBehind
        expr: histogram_quantile(0.99, sum by (le) (rate(upstander_latency_seconds_bucket[5m]))) > 60
        for: 15m
        labels: { severity: warn }
        annotations:
          summary: Posts take over a minute to reach the queue. Add workers.
      - alert: DeadLetters
        expr: sum(increase(upstander_dead_letters_total[15m])) > 0
        labels: { severity: warn }
        annotations:
          summary: Some records could not be read. `upstander queue dead-letters` says why.
      - alert: FlagRateDoubled
        expr: |
          sum(rate(upstander_flagged_total[30m])) / sum(rate(upstander_posts_total[30m]))
            > 2 * sum(rate(upstander_flagged_total[1d])) / sum(rate(upstander_posts_total[1d]))
          and sum(increase(upstander_flagged_total[30m])) > 50
        for: 15m
        labels: { severity: warn }
        annotations:
          summary: Twice the usual share of posts is flagged. Look for a pile-on, or a new model or threshold.
      - alert: UnsupportedLanguages
        expr: sum(rate(upstander_unsupported_language_total[1h])) / sum(rate(upstander_posts_total[1h])) > 0.25
        for: 1h
        labels: { severity: warn }
        annotations:
          summary: Over a quarter of posts are in a language that has no model.
      - alert: BacklogOld
        expr: max by (queue) (upstander_backlog_age_seconds) > 86400
        labels: { severity: warn }
        annotations:
          summary: A post in the queue {{ $labels.queue }} has waited over a day.
