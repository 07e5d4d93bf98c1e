rule_files: [../../deploy/chart/files/alerts.yaml]
tests:
  - name: healthy
    interval: 1m
    input_series:
      - { series: 'up{job="poolguard",pod="a"}', values: 1x40 }
      - { series: 'up{job="poolguard",pod="b"}', values: 0x40 }
      - { series: 'poolguard_informer_healthy{resource="nodes"}', values: 1x40 }
      - { series: poolguard_certificate_expiry_timestamp_seconds, values: 9000000x40 }
      - { series: 'poolguard_review_duration_seconds_bucket{le="2.5"}', values: 0+5x40 }
      - { series: 'poolguard_review_duration_seconds_bucket{le="+Inf"}', values: 0+5x40 }
      - { series: 'poolguard_decisions_total{outcome="denied",dry_run="true"}', values: 0+1x40 }
      - { series: 'poolguard_decisions_total{outcome="warned",dry_run="false"}', values: 0+1x40 }
      - { series: 'poolguard_audit_findings{severity="warning"}', values: 1x40 }
      - { series: poolguard_archive_unarchived_configs, values: 0x40 }
      - { series: poolguard_archive_failures_total, values: 3x40 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 30m, exp_samples: [] }
  - name: unhealthy
    interval: 1m
    input_series:
      - { series: 'up{job="poolguard"}', values: 0x40 }
      - { series: 'poolguard_informer_healthy{resource="nodes"}', values: 0x40 }
      - { series: poolguard_certificate_expiry_timestamp_seconds, values: 90000x40 }
      - { series: poolguard_tls_handshake_failures_total, values: 0+1x40 }
      - { series: 'poolguard_review_duration_seconds_bucket{le="2.5"}', values: 0x40 }
      - { series: 'poolguard_review_duration_seconds_bucket{le="5"}', values: 0+5x40 }
      - { series: 'poolguard_review_duration_seconds_bucket{le="+Inf"}', values: 0+5x40 }
      - { series: 'poolguard_decisions_total{outcome="denied",dry_run="false"}', values: 0+1x40 }
      - { series: 'poolguard_audit_findings{severity="error"}', values: 1x40 }
      - { series: 'poolguard_audit_findings{severity="error",rule="pool-stalled"}', values: 1x40 }
      - { series: poolguard_archive_unarchived_configs, values: 1x40 }
      - { series: poolguard_decision_record_failures_total, values: 0+1x40 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="PoolguardDown"}', value: 1 }
          - { labels: '{alertname="PoolguardCacheUnhealthy"}', value: 1 }
          - { labels: '{alertname="PoolguardCertificateExpiring"}', value: 1 }
          - { labels: '{alertname="PoolguardCertificateRefused"}', value: 1 }
          - { labels: '{alertname="PoolguardSlow"}', value: 1 }
          - { labels: '{alertname="PoolguardIntervened"}', value: 1 }
          - { labels: '{alertname="PoolguardFoundDamage"}', value: 1 }
          - { labels: '{alertname="PoolguardPoolStalled"}', value: 1 }
          - { labels: '{alertname="PoolguardConfigNotArchived"}', value: 1 }
          - { labels: '{alertname="PoolguardRecordsFailing"}', value: 1 }
