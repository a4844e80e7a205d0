# Prometheus alert rules for Headgate. docs/metrics.md says what to do about each.
groups:
  - name: headgate
    rules:
      - alert: HeadgateBreakerOpen
        expr: headgate_breaker_state{state="disconnected"} == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the Redis master, so its rules follow their onFailure."

      - alert: HeadgateSyncErrors
        expr: rate(headgate_sync_errors_total[5m]) > 0.2 unless ignoring (state) headgate_breaker_state{state="disconnected"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Calls from {{ $labels.instance }} to the Redis master keep failing or are slow."

      - alert: HeadgateRulesNotInForce
        expr: headgate_rules_problems > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not put an edit or a release in force; its log says why."

      - alert: HeadgateRuleVersionsDiffer
        expr: max by (job) (headgate_rules_version) != min by (job) (headgate_rules_version)
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The nodes of {{ $labels.job }} follow different versions of the live rules."

      - alert: HeadgateRuleRejectsMost
        expr: |
          sum by (job, rule) (rate(headgate_decisions_total{outcome="rejected"}[5m]))
            / sum by (job, rule) (rate(headgate_decisions_total[5m])) > 0.5
          and sum by (job, rule) (rate(headgate_decisions_total[5m])) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The rule {{ $labels.rule }} rejects more than half of its requests."

      - alert: HeadgateEmptyShares
        expr: |
          sum by (job, rule) (rate(headgate_empty_share_rejections_total[5m]))
            / sum by (job, rule) (rate(headgate_decisions_total[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The rule {{ $labels.rule }} rejects over 5% of its requests for an empty share."

      - alert: HeadgateOvershoot
        expr: max by (job, rule) (max_over_time(headgate_overshoot_ratio[1m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The fleet passes the limit of {{ $labels.rule }} by more than 10%."

      - alert: HeadgateEvictingKeys
        expr: rate(headgate_evictions_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} drops keys that still have usage."
