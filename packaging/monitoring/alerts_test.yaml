# promtool test rules alerts_test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a healthy server is quiet, though a stranger tried a key
    interval: 1m
    input_series:
      - {series: 'up{job="tunic",instance="a"}', values: 1x30}
      - {series: 'tunic_upstream_up{job="tunic",instance="a",upstream="gpu"}', values: 1x10 0 1x19}
      - {series: 'tunic_audit_ok{job="tunic",instance="a"}', values: 1x30}
      - {series: 'tunic_config_ok{job="tunic",instance="a"}', values: 1x30}
      - {series: 'tunic_requests_total{job="tunic",instance="a",key="k",status="200"}', values: 0+100x30}
      - {series: 'tunic_requests_total{job="tunic",instance="a",key="k",status="502"}', values: 0+1x30}
      - {series: 'tunic_requests_total{job="tunic",instance="a",status="401"}', values: 0+5x30}
    promql_expr_test:
      - {expr: 'count(max_over_time(ALERTS{alertstate="firing"}[30m]))', eval_time: 30m, exp_samples: []}

  - name: each alert fires
    interval: 1m
    input_series:
      - {series: 'up{job="tunic",instance="b"}', values: 0x30}
      - {series: 'tunic_upstream_up{job="tunic",instance="a",upstream="gpu"}', values: 0x30}
      - {series: 'tunic_upstream_requests_total{job="tunic",instance="a",upstream="gpu",outcome="key_refused"}', values: 0+1x30}
      - {series: 'tunic_first_token_seconds_bucket{job="tunic",upstream="gpu",le="25.6"}', values: 0x30}
      - {series: 'tunic_first_token_seconds_bucket{job="tunic",upstream="gpu",le="+Inf"}', values: 0+9x30}
      - {series: 'tunic_audit_ok{job="tunic",instance="a"}', values: 0x30}
      - {series: 'tunic_config_ok{job="tunic",instance="a"}', values: 0x30}
      - {series: 'tunic_requests_total{job="tunic",instance="a",key="k",status="503",reason="overloaded"}', values: 0+9x30}
      - {series: 'tunic_requests_total{job="tunic",instance="a",key="k",status="503",reason="store_unavailable"}', values: 0+9x30}
      - {series: 'tunic_requests_total{job="tunic",instance="a",key="k",status="429",reason="daily_budget"}', values: 0+1x30}
      - {series: 'tunic_requests_total{job="tunic",instance="a",status="401"}', values: 0+600x30}
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 30m
        exp_samples: [{labels: '{}', value: 11}]
