import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Informer } from '../cluster/informer.ts';
import { findDamage } from '../engine/audit.ts';
import { CANNOT_TELL, OUTCOMES } from '../engine/decision.ts';
import type { Policy } from '../engine/policy.ts';
import type { Named } from '../kube/object.ts';
import type { ClusterView } from '../kube/view.ts';
import type { Reviewed } from './decision-log.ts';

const LATENCY_BUCKETS = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

/** Every label's values come from a fixed list, never from a request. */
export class Metrics {
  readonly registry = new Registry();

  readonly #decisions = new Counter({
    name: 'poolguard_decisions_total',
    help: 'Reviews in which a rule had something to say, by what came of it.',
    labelNames: ['rule', 'outcome', 'dry_run'],
    registers: [this.registry],
  });
  readonly #latency = new Histogram({
    name: 'poolguard_review_duration_seconds',
    help: 'Time from the start of a request to its verdict.',
    labelNames: ['kind', 'verdict'],
    buckets: LATENCY_BUCKETS,
    registers: [this.registry],
  });
  readonly certificateExpiry = new Gauge({
    name: 'poolguard_certificate_expiry_timestamp_seconds',
    help: 'When the certificate being served expires.',
    registers: [this.registry],
  });

  readonly handshakeFailures = new Counter({
    name: 'poolguard_tls_handshake_failures_total',
    help: 'Callers that refused the certificate, as an API server with the wrong caBundle does.',
    registers: [this.registry],
  });

  constructor(policy: Policy, informers: readonly Informer<Named>[]) {
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 100 });
    // A series that starts at 1 shows no increase, so the first denial would raise no alert.
    for (const rule of [...policy.rules.filter((r) => r.review).map((r) => r.id), CANNOT_TELL]) {
      for (const outcome of OUTCOMES) this.#decisions.inc({ rule, outcome, dry_run: 'false' }, 0);
    }

    const perInformer = (
      Metric: typeof Gauge | typeof Counter,
      name: string,
      help: string,
      measure: (informer: Informer<Named>) => number,
    ): void => {
      const metric = new Metric({
        name: `poolguard_informer_${name}`,
        help,
        labelNames: ['resource'],
        registers: [this.registry],
        collect() {
          metric.reset();
          for (const each of informers) metric.inc({ resource: each.resource.id }, measure(each));
        },
      });
    };
    perInformer(
      Gauge,
      'healthy',
      '1 if the cache is synced, or its CRD is not installed.',
      ({ state }) => Number(state.health === 'synced' || state.health === 'absent'),
    );
    perInformer(Gauge, 'objects', 'Objects in the cache.', (informer) =>
      informer.state.health === 'synced' ? informer.table.size : 0,
    );
    perInformer(
      Gauge,
      'last_contact_timestamp_seconds',
      'The last list, event or completed watch.',
      ({ state }) => state.lastContact / 1000,
    );
    perInformer(
      Counter,
      'failures_total',
      'Failed lists and watches.',
      ({ state }) => state.failures,
    );
    perInformer(
      Counter,
      'drift_total',
      'Records that a periodic relist corrected.',
      ({ state }) => state.drift,
    );
  }

  /** Audits the cache at each scrape, so that damage shows before a node notices it. */
  exportDamage(policy: Policy, viewNow: () => ClusterView): void {
    const rules = policy.rules.filter((rule) => rule.audit && !rule.auditReadsBodies);
    const gauge = new Gauge({
      name: 'poolguard_audit_findings',
      help: 'What poolguard audit would find in the cached objects.',
      labelNames: ['rule', 'severity'],
      registers: [this.registry],
      async collect() {
        const view = viewNow();
        const cached = view.cached.bind(view);
        // A scrape must not cost a list.
        const report = await findDamage(
          { cached, confirmed: cached, fetch: view.fetch.bind(view) },
          { ...policy, rules },
        );
        for (const { id: rule } of rules) {
          for (const severity of ['error', 'warning']) {
            const found = report.findings.filter(
              (each) => each.rule === rule && each.severity === severity,
            );
            // A rule that could not look keeps its last value: blindness must not end an alert.
            if (found.length > 0 || !report.hasGap(rule))
              gauge.set({ rule, severity }, found.length);
          }
        }
      },
    });
  }

  record({ request, verdict, results, dryRun, seconds }: Reviewed): void {
    this.#latency.observe({ kind: request.kind.kind, verdict }, seconds);
    const counted = new Set<string>();
    for (const { outcome, undecided, rule: id } of results) {
      const rule = undecided ? CANNOT_TELL : id;
      if (counted.has(rule + outcome)) continue;
      counted.add(rule + outcome);
      this.#decisions.inc({ rule, outcome, dry_run: String(dryRun) });
    }
  }
}
