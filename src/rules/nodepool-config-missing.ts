import type { PoolConfig, PoolFault } from '../hypershift/pool-config.ts';
import { Kinds } from '../kube/kinds.ts';
import type { View } from '../view/view.ts';
import { invalid } from '../mco/fault.ts';
import { shellQuote } from '../text/escape.ts';
import { named } from '../text/phrases.ts';
import { violation, type Change, type Finding, type Rule } from './rule.ts';
import { NODEPOOL_CONFIG_WRITES, poolsReferencing } from './shared/nodepool-changes.ts';
import { reviewPools } from './shared/payload-content.ts';

export const nodePoolConfigMissing: Rule = {
  id: 'nodepool-config-missing',
  action: 'warn',
  docs: {
    summary:
      'A NodePool reference to a ConfigMap that is absent or has no `config` key; deleting a referenced ConfigMap',
    prevents:
      'A pool stops reconciling while a ConfigMap is absent, and a mistyped key rolls nodes without ' +
      'the config. GitOps tools pass through these states in normal work, so this only warns.',
    example: 'oc delete configmap custom-kubelet -n clusters   # a NodePool still lists it',
    wayOut:
      'Create the ConfigMap, or drop the reference. If you make this rule deny, give Argo CD ' +
      '`PruneLast=true`, or it can never rename a ConfigMap.',
  },
  matches: [...NODEPOOL_CONFIG_WRITES, { kind: Kinds.ConfigMap, operations: ['DELETE'] }],
  judgesStored: true,
  review: (change, view) =>
    change.operation === 'DELETE'
      ? reviewDelete(change, view)
      : reviewPools(change, view, absences),
};

async function reviewDelete({ object }: Change, view: View): Promise<Finding[]> {
  const pools = await poolsReferencing(object, view);
  if (pools.length === 0) return [];
  return [
    violation(
      `Without ConfigMap ${shellQuote(object.metadata.name)}, ${named('NodePool', pools)} will not scale or upgrade.`,
      'Remove the reference too. With Argo CD, PruneLast=true does that first.',
    ),
  ];
}

function absences({ pool, missing, config }: PoolConfig): PoolFault[] {
  const absent = missing.map(({ field, name }) =>
    invalid(
      `spec.${field}`,
      `names ConfigMap ${shellQuote(name)}, which does not exist, so the pool will not scale or upgrade`,
      'Create it, or remove the reference.',
    ),
  );
  const empty = config
    .filter(({ data }) => !data.config?.trim())
    .map(({ name }) => ({
      ...invalid(
        '',
        `has nothing under the key "config", so NodePool ${shellQuote(pool.name)} gets nothing from it`,
        'Put the manifests under that key.',
      ),
      source: name,
    }));
  return [...absent, ...empty];
}
