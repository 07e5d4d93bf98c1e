import { auditRules } from '../engine/audit.ts';
import type { Policy } from '../engine/policy.ts';
import type { Kind } from '../kinds/kind.ts';
import { kubeletConfigs } from '../kinds/kubelet-configs.ts';
import { machineConfigs } from '../kinds/machine-configs.ts';
import { nodePools } from '../kinds/node-pools.ts';
import { nodes } from '../kinds/nodes.ts';
import { pools } from '../kinds/pools.ts';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { isTrue } from '../kube/shape.ts';
import type { Context } from '../rules/rule.ts';
import { shellQuote } from '../text/escape.ts';
import type { View } from '../view/view.ts';
import { Report } from './report.ts';

/** Whether the view holds anything at all that an audit could speak about. */
export async function isAuditable(view: View): Promise<boolean> {
  const kinds: Kind[] = [nodes, pools, machineConfigs, kubeletConfigs, nodePools];
  const stores = await Promise.all(kinds.map((kind) => unlessCannotTell(view.list(kind))));
  return stores.some((store) => store?.size);
}

export async function audit(view: View, policy: Policy, context: Context): Promise<Report> {
  const report = new Report();
  // Whoever audits has read the ConfigMaps with their own rights.
  report.addJudgement(await auditRules(view, policy, { ...context, mayQuote: () => true }));

  // A pool that is stuck for a cause that no rule knows must not read as healthy.
  if (report.findings.every(({ severity }) => severity !== 'error')) {
    const all = (await unlessCannotTell(view.list(pools)))?.list() ?? [];
    for (const { name } of all.filter(({ conditions }) => isTrue(conditions, 'RenderDegraded'))) {
      report.addNotChecked(
        `why pool ${shellQuote(name)} is RenderDegraded: oc describe mcp ${shellQuote(name)}`,
      );
    }
  }
  return report;
}
