# Prometheus alert rules for Tunic's servers. They expect a scrape job whose name starts with "tunic".
groups:
  - name: tunic
    rules:
      - alert: TunicDown
        expr: up{job=~"tunic.*"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer."}

      - alert: TunicFailing
        expr: |
          sum by (job, instance) (rate(tunic_requests_total{status=~"5.."}[5m]))
            / sum by (job, instance) (rate(tunic_requests_total{key!=""}[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations: {summary: "Over 5% of requests fail at {{ $labels.instance }}."}

      - alert: TunicUpstreamDown
        expr: tunic_upstream_up == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.upstream }} cannot be reached or is overloaded."}

      - alert: TunicProviderKeyRefused
        expr: increase(tunic_upstream_requests_total{outcome="key_refused"}[10m]) > 0
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.upstream }} refuses its api_key."}

      - alert: TunicSlowFirstToken
        expr: histogram_quantile(0.95, sum by (job, upstream, le) (rate(tunic_first_token_seconds_bucket[10m]))) > 20
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "One stream in twenty from {{ $labels.upstream }} takes over 20 seconds to begin."}

      - alert: TunicOutOfMemory
        expr: sum by (job, instance) (rate(tunic_requests_total{reason="overloaded"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} refuses requests for want of memory."}

      - alert: TunicStoreUnavailable
        expr: sum by (job, instance) (rate(tunic_requests_total{reason="store_unavailable"}[5m])) > 0
        for: 6m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} cannot use its Redis, or cannot save its budgets."}

      - alert: TunicAuditFailing
        expr: tunic_audit_ok == 0 or increase(tunic_audit_dropped_total[10m]) > 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} cannot write its audit log."}

      - alert: TunicConfigRefused
        expr: tunic_config_ok == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} runs on an older configuration; its log says why."}

      - alert: TunicWrongKeys
        expr: sum by (job, instance) (rate(tunic_requests_total{status="401"}[5m])) > 1
        for: 15m
        labels: {severity: info}
        annotations: {summary: "Something keeps calling {{ $labels.instance }} with a wrong or expired key."}

      - alert: TunicBudgetSpent
        expr: sum by (job, key) (rate(tunic_requests_total{reason=~"daily_budget|monthly_budget"}[15m])) > 0
        labels: {severity: info}
        annotations: {summary: "{{ $labels.key }} has spent its budget."}
