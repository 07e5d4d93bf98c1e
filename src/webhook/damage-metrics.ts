import { Gauge, type Registry } from 'prom-client';
import { auditRules } from '../engine/audit.ts';
import { CANNOT_TELL } from '../engine/judge.ts';
import type { Policy } from '../engine/policy.ts';
import type { LiveCluster } from '../view/live/live-cluster.ts';
import type { View } from '../view/view.ts';

const SCRAPE_BUDGET_MS = 2000;

/** Audits the cache at each scrape, so that damage shows before a node notices it. */
export function exportDamage(registry: Registry, cluster: LiveCluster, policy: Policy): void {
  const rules = policy.rules.filter((rule) => rule.audit && !rule.auditReadsBodies);
  const gauge = new Gauge({
    name: 'poolguard_audit_findings',
    help: 'What poolguard audit would find in the cached objects.',
    labelNames: ['rule', 'severity'],
    registers: [registry],
    async collect() {
      const view = withoutLists(cluster.viewFor(SCRAPE_BUDGET_MS));
      const { findings } = await auditRules(
        view,
        { ...policy, rules },
        { now: new Date(), source: 'cluster' },
      );
      for (const { id: rule } of rules) {
        for (const severity of ['error', 'warning']) {
          const { length } = findings.filter(
            (each) => each.rule === rule && each.severity === severity,
          );
          // A rule that could not look keeps its last value: blindness must not end an alert.
          if (
            length > 0 ||
            !findings.some((each) => each.rule === rule && each.severity === CANNOT_TELL)
          )
            gauge.set({ rule, severity }, length);
        }
      }
    },
  });
}

/** A gauge decides nothing, so it is not worth a list. */
function withoutLists(view: View): View {
  return { list: (kind) => view.list(kind), get: (kind, ref) => view.get(kind, ref) };
}
