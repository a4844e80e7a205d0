# Run with: promtool test rules monitoring/alerts.test.yml
rule_files: [alerts.yml]
tests:
  - name: each alert fires for the node or rule in trouble, and for no other
    interval: 1m
    input_series:
      - {series: 'headgate_breaker_state{job="j",instance="cut-off",state="disconnected"}', values: 1+0x20}
      - {series: 'headgate_breaker_state{job="j",instance="flaky",state="disconnected"}', values: 0+0x20}
      - {series: 'headgate_sync_errors_total{job="j",instance="cut-off"}', values: 0+600x20}
      - {series: 'headgate_sync_errors_total{job="j",instance="flaky"}', values: 0+60x20}
      - {series: 'headgate_rules_problems{job="j",instance="cut-off"}', values: 0+0x20}
      - {series: 'headgate_rules_problems{job="j",instance="flaky"}', values: 1+0x20}
      - {series: 'headgate_rules_version{job="j",instance="cut-off"}', values: 3+0x20}
      - {series: 'headgate_rules_version{job="j",instance="flaky"}', values: 4+0x20}
      - {series: 'headgate_evictions_total{job="j",instance="cut-off"}', values: 7+0x20}
      - {series: 'headgate_evictions_total{job="j",instance="flaky"}', values: 0+5x20}
      - {series: 'headgate_decisions_total{job="j",rule="tight",outcome="allowed"}', values: 0+100x20}
      - {series: 'headgate_decisions_total{job="j",rule="tight",outcome="rejected"}', values: 0+200x20}
      - {series: 'headgate_decisions_total{job="j",rule="quiet",outcome="allowed"}', values: 0+1x20}
      - {series: 'headgate_decisions_total{job="j",rule="quiet",outcome="rejected"}', values: 0+2x20}
      - {series: 'headgate_empty_share_rejections_total{job="j",rule="tight"}', values: 0+30x20}
      - {series: 'headgate_empty_share_rejections_total{job="j",rule="quiet"}', values: 0+0x20}
      - {series: 'headgate_overshoot_ratio{job="j",rule="tight"}', values: 0.3+0x20}
      - {series: 'headgate_overshoot_ratio{job="j",rule="quiet"}', values: 0.05+0x20}
    promql_expr_test:
      - expr: count by (alertname, instance, rule) (ALERTS{alertstate="firing"})
        eval_time: 18m
        exp_samples:
          - {labels: '{alertname="HeadgateBreakerOpen",instance="cut-off"}', value: 1}
          - {labels: '{alertname="HeadgateSyncErrors",instance="flaky"}', value: 1}
          - {labels: '{alertname="HeadgateRulesNotInForce",instance="flaky"}', value: 1}
          - {labels: '{alertname="HeadgateRuleVersionsDiffer"}', value: 1}
          - {labels: '{alertname="HeadgateRuleRejectsMost",rule="tight"}', value: 1}
          - {labels: '{alertname="HeadgateEmptyShares",rule="tight"}', value: 1}
          - {labels: '{alertname="HeadgateOvershoot",rule="tight"}', value: 1}
          - {labels: '{alertname="HeadgateEvictingKeys",instance="flaky"}', value: 1}
