groups:
  - name: poolguard
    rules:
      - alert: PoolguardDown
        expr: absent(up{job="poolguard"} == 1)
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: No poolguard replica is up.
          description: Writes pass unchecked. In enforce mode, deletes of rendered configs and pools are refused.
      - alert: PoolguardCacheUnhealthy
        expr: min by (resource) (poolguard_informer_healthy) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: poolguard cannot read {{ $labels.resource }}.
          description: The rules that need them cannot tell. Its log has the cause, under "informer failing".
      - alert: PoolguardCertificateExpiring
        expr: min(poolguard_certificate_expiry_timestamp_seconds > 0) - time() < 14 * 86400
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: poolguard's certificate expires within 14 days.
          description: Renewal has failed. Its log has the cause, under "certificate not loaded".
      - alert: PoolguardCertificateRefused
        expr: sum(increase(poolguard_tls_handshake_failures_total[10m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A caller keeps refusing poolguard's certificate.
          description: If that is the API server, poolguard is as good as down. Check the webhook configuration's caBundle.
      - alert: PoolguardSlow
        expr: histogram_quantile(0.9, sum by (le) (rate(poolguard_review_duration_seconds_bucket[10m]))) > 2.5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: poolguard's reviews are close to their timeout.
          description: Its live reads are slow. Check the API server's latency, or raise timeoutSeconds.
      - alert: PoolguardIntervened
        expr: sum by (rule, outcome) (increase(poolguard_decisions_total{outcome!="warned",dry_run="false"}[15m])) > 0
        labels: { severity: info }
        annotations:
          summary: 'poolguard rule {{ $labels.rule }}: {{ $labels.outcome }}.'
          description: 'To see the objects: oc get events -A --field-selector source=poolguard'
      - alert: PoolguardFoundDamage
        expr: max by (rule) (poolguard_audit_findings{severity="error",rule!~"(node)?pool-stalled"}) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The cluster has {{ $labels.rule }} damage.
          description: 'For the cause and the next step: poolguard audit'
      - alert: PoolguardPoolStalled
        expr: max by (rule) (poolguard_audit_findings{severity="error",rule=~"(node)?pool-stalled"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A pool cannot render or cannot advance ({{ $labels.rule }}).
          description: 'No change or upgrade reaches its nodes. For what holds it up: poolguard audit'
      - alert: PoolguardConfigNotArchived
        expr: min(poolguard_archive_unarchived_configs) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A rendered config that is in use has no copy in the archive.
          description: It could not be restored from there. poolguard's log has the cause, under "archive failing". If the archive is full, raise archive.maxMiB.
      - alert: PoolguardRecordsFailing
        expr: sum(increase(poolguard_archive_failures_total[10m])) > 0 or sum(increase(poolguard_decision_record_failures_total[10m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: poolguard cannot keep its archive or its count of decisions up to date.
          description: Verdicts are not affected. Check its rights and the quota in its namespace.
