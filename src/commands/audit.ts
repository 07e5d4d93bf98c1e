import { nodePools } from '../hypershift/node-pools.ts';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { Kinds, type Kind } from '../kube/kinds.ts';
import type { KubeObject, Named } from '../kube/object.ts';
import type { Resource } from '../kube/resource.ts';
import type { View } from '../view/view.ts';
import { machineConfigs } from '../mco/machine-configs.ts';
import { Annotation, isMcoInputName, isRenderedConfig } from '../mco/names.ts';
import { nodes } from '../mco/nodes.ts';
import { pools } from '../mco/pools.ts';
import { shellQuote } from '../text/escape.ts';
import { ownRequest } from '../engine/decision.ts';
import { actionOf, type Policy } from '../engine/policy.ts';
import { Report } from './report.ts';
import { explain, review } from '../engine/review.ts';

const kubeletConfigs: Resource = {
  id: 'kubeletconfigs',
  kind: Kinds.KubeletConfig,
  metadataOnly: true,
  reduce: ({ metadata: { name } }) => ({ name }),
};

/** Whether the view holds anything at all that an audit could speak about. */
export async function isAuditable(view: View): Promise<boolean> {
  const resources: Resource[] = [nodes, pools, machineConfigs, kubeletConfigs, nodePools];
  const tables = await Promise.all(
    resources.map((resource) => unlessCannotTell(view.cached(resource))),
  );
  return tables.some((table) => table?.size);
}

export async function audit(view: View, policy: Policy, time: Date): Promise<Report> {
  const report = await findDamage(view, policy);
  const content = { ...policy, rules: policy.rules.filter((rule) => rule.judgesStored) };
  const noteGap = (error: unknown): undefined => {
    report.addGap(explain(error).message);
  };

  const judgeStored = async (kind: Kind, { name, namespace = '' }: Named): Promise<void> => {
    const object = await view.fetch(kind, { name, namespace });
    if (!object || isGenerated(object)) return;
    // Whoever audits has read the ConfigMaps with their own rights.
    const request = { ...ownRequest('CREATE', kind, object, time), mayQuote: () => true };
    for (const result of (await review(request, view, content)).results) {
      // Put on the ConfigMap, a fault that many pools share is one finding.
      const subject = {
        kind: result.configMap ? 'ConfigMap' : kind.kind,
        namespace,
        name: result.configMap ?? name,
      };
      report.addResult(result, { object: subject });
    }
  };

  const stored = async <T extends Named>(resource: Resource<T>): Promise<T[]> =>
    (await view.cached(resource).catch(noteGap))?.all() ?? [];
  const inputs = (await stored(machineConfigs)).filter((config) => !isRenderedConfig(config));
  for (const ref of inputs) await judgeStored(Kinds.MachineConfig, ref).catch(noteGap);
  for (const ref of await stored(kubeletConfigs)) {
    await judgeStored(Kinds.KubeletConfig, ref).catch(noteGap);
  }
  for (const ref of await stored(nodePools)) await judgeStored(Kinds.NodePool, ref).catch(noteGap);

  // A pool that is stuck for a cause that no rule knows must not read as healthy.
  if (report.findings.every(({ severity }) => severity !== 'error')) {
    const all = (await unlessCannotTell(view.cached(pools)))?.all() ?? [];
    for (const { name } of all.filter(({ renderDegraded }) => renderDegraded)) {
      report.addGap(
        `why pool ${shellQuote(name)} is RenderDegraded: oc describe mcp ${shellQuote(name)}`,
      );
    }
  }
  return report;
}

/** Runs the rules' own searches for damage. */
export async function findDamage(view: View, policy: Policy): Promise<Report> {
  const report = new Report();
  for (const rule of policy.rules.filter((each) => actionOf(policy, each) !== 'off')) {
    try {
      for (const { level, message, remedy, object } of (await rule.audit?.(view)) ?? []) {
        const severity =
          level === 'violation' && actionOf(policy, rule) === 'deny' ? 'error' : 'warning';
        const { kind, namespace = '', name } = object;
        if (level === 'gap') report.addGap(message, rule.id);
        else {
          report.add({
            rule: rule.id,
            severity,
            object: { kind, namespace, name },
            message,
            remedy,
          });
        }
      }
    } catch (error) {
      report.addGap(explain(error).message, rule.id);
    }
  }
  return report;
}

/** MCO's own configs are the platform's writes, which the webhook does not judge either. */
function isGenerated({ metadata }: KubeObject): boolean {
  return Annotation.controllerVersion in metadata.annotations && isMcoInputName(metadata.name);
}
