import * as v from 'valibot';
import { Kinds } from '../kube/kinds.ts';
import { isTerminating, keyOf, type Named } from '../kube/object.ts';
import type { Resource } from '../kube/resource.ts';
import { conditions, isTrue, list, read, section, text } from '../kube/shape.ts';
import { parseTime } from '../kube/time.ts';

export const REFERENCE_FIELDS = ['config', 'tuningConfig'] as const;
export type ReferenceField = (typeof REFERENCE_FIELDS)[number];

export interface NodePool {
  readonly namespace: string;
  readonly name: string;
  readonly clusterName: string;
  readonly terminating: boolean;
  /** Names of ConfigMaps in the pool's own namespace. */
  readonly config: readonly string[];
  readonly tuningConfig: readonly string[];
  /** The release that its nodes run and, during an upgrade, the target. Either may be unknown. */
  readonly versions: readonly string[];
  /** What the tag of its release image says, if that has one. */
  readonly targetVersion: string;
  readonly osImageStream: string;
  readonly nodes: number;
  /** How a change of config reaches its nodes. */
  readonly strategy: 'InPlace' | 'Replace' | 'OnDelete' | 'None';
  readonly pausedUntil: string;
  /** The message of a failed in-place update. It quotes the daemon: match on it, never show it. */
  readonly inPlaceFailure: string | undefined;
}

const references = list(v.object({ name: text }));
const amount = v.nullish(v.number());
const shape = v.object({
  spec: section({
    clusterName: text,
    config: references,
    tuningConfig: references,
    replicas: amount,
    autoScaling: section({ min: amount }),
    pausedUntil: text,
    release: section({ image: text }),
    osImageStream: section({ name: text }),
    platform: section({ type: text, ibmcloud: section({ providerType: text }) }),
    management: section({ upgradeType: text, replace: section({ strategy: text }) }),
  }),
  status: section({ version: text, replicas: amount, conditions }),
});

/** Indexed by control plane namespace, and by `usedAs`. */
export const nodePools: Resource<NodePool> = {
  id: 'nodepools',
  kind: Kinds.NodePool,
  reduce(object) {
    const { spec, status } = read(shape, object, 'a NodePool');
    const target = /:(\d+\.\d+\.[^:/@]*)$/.exec(spec.release.image)?.[1] ?? '';
    return {
      namespace: object.metadata.namespace,
      name: object.metadata.name,
      clusterName: spec.clusterName,
      terminating: isTerminating(object),
      config: spec.config.map(({ name }) => name),
      tuningConfig: spec.tuningConfig.map(({ name }) => name),
      versions: isTrue(status.conditions, 'UpdatingVersion')
        ? [status.version, target]
        : [status.version],
      targetVersion: target,
      osImageStream: spec.osImageStream.name,
      nodes: status.replicas ?? spec.replicas ?? spec.autoScaling.min ?? 0,
      strategy: strategyOf(spec),
      pausedUntil: spec.pausedUntil,
      // Its status is False, so only the reason tells it from an idle pool.
      inPlaceFailure: status.conditions
        .find(({ reason }) => reason === 'InplaceUpgradeFailed')
        ?.message.slice(0, 1024),
    };
  },
  // Deleting a pool never reads its ConfigMaps.
  indexKeys: (pool) =>
    pool.terminating
      ? []
      : [
          controlPlaneNamespace(pool),
          ...REFERENCE_FIELDS.flatMap((field) =>
            pool[field].map((name) => usedAs(field, { namespace: pool.namespace, name })),
          ),
        ],
};

/** The index key of the pools that reference a ConfigMap from one field. */
export function usedAs(field: ReferenceField, configMap: Named): string {
  return `${field}=${keyOf(configMap)}`;
}

export function controlPlaneNamespace(pool: NodePool): string {
  return `${pool.namespace}-${pool.clusterName.replaceAll('.', '-')}`;
}

function strategyOf({
  platform,
  management,
}: v.InferOutput<typeof shape>['spec']): NodePool['strategy'] {
  // On these the operator manages no machines, so it has none to roll.
  if (platform.type === 'None' || platform.ibmcloud.providerType === 'UPI') return 'None';
  if (management.upgradeType === 'InPlace') return 'InPlace';
  return management.replace.strategy === 'OnDelete' ? 'OnDelete' : 'Replace';
}

export function isPaused({ pausedUntil }: NodePool, now: Date): boolean {
  return /^(1|t|T|true|True|TRUE)$/.test(pausedUntil) || (parseTime(pausedUntil) ?? now) > now;
}
