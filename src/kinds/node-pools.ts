import * as v from 'valibot';
import { HYPERSHIFT_GROUP, mirrorRef } from '../hypershift/names.ts';
import { isTerminating, keyOf, type Named } from '../kube/object.ts';
import {
  amount,
  conditions,
  isTrue,
  list,
  read,
  section,
  text,
  type Condition,
} from '../kube/shape.ts';
import { defineKind, specChanges } from './kind.ts';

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
  readonly releaseImage: string;
  /** The release that its nodes run and, during an upgrade, the target. Either may be unknown. */
  readonly versions: readonly string[];
  /** What the tag of its release image says, if that has one. */
  readonly targetVersion: string;
  readonly osImageStream: string;
  readonly nodes: number;
  /** It is not scaled to zero. */
  readonly wantsNodes: boolean;
  /** How a change of config reaches its nodes. */
  readonly strategy: 'InPlace' | 'Replace' | 'OnDelete' | 'None';
  readonly maxUnavailable: number | string;
  readonly maxSurge: number | string;
  readonly pausedUntil: string;
  /** Their messages may quote the daemon. Only the command line shows them. */
  readonly conditions: readonly Condition[];
}

const references = list(v.object({ name: text }));
const intOrPercent = v.nullish(v.union([v.number(), v.string()]));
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
    management: section({
      upgradeType: text,
      inPlace: section({ maxUnavailable: intOrPercent }),
      replace: section({
        strategy: text,
        rollingUpdate: section({ maxUnavailable: intOrPercent, maxSurge: intOrPercent }),
      }),
    }),
  }),
  status: section({ version: text, replicas: amount, conditions }),
});
type Spec = v.InferOutput<typeof shape>['spec'];

/** Indexed by `usedAs`, and by the key of each mirror that they may have. */
export const nodePools = defineKind<NodePool>({
  group: HYPERSHIFT_GROUP,
  kind: 'NodePool',
  versions: ['v1beta1'],
  namespaced: true,
  webhook: {
    matchConditions: {
      'node-config-changes': specChanges(...REFERENCE_FIELDS, 'release', 'osImageStream'),
    },
  },
  transform(object) {
    const { spec, status } = read(shape, object, 'a NodePool');
    const target = /:(\d+\.\d+\.[^:/@]*)$/.exec(spec.release.image)?.[1] ?? '';
    return {
      namespace: object.metadata.namespace,
      name: object.metadata.name,
      clusterName: spec.clusterName,
      terminating: isTerminating(object),
      config: spec.config.map(({ name }) => name),
      tuningConfig: spec.tuningConfig.map(({ name }) => name),
      releaseImage: spec.release.image,
      versions: isTrue(status.conditions, 'UpdatingVersion')
        ? [status.version, target]
        : [status.version],
      targetVersion: target,
      osImageStream: spec.osImageStream.name,
      nodes: status.replicas ?? spec.replicas ?? spec.autoScaling.min ?? 0,
      wantsNodes: (spec.replicas ?? spec.autoScaling.min ?? 0) > 0,
      strategy: strategyOf(spec),
      ...paceOf(spec),
      pausedUntil: spec.pausedUntil,
      conditions: status.conditions,
    };
  },
  // Deleting a pool never reads its ConfigMaps.
  indexKeys: (pool) =>
    pool.terminating
      ? []
      : [
          ...pool.config.map((name) => keyOf(mirrorRef(pool, name))),
          ...REFERENCE_FIELDS.flatMap((field) =>
            pool[field].map((name) => usedAs(field, { namespace: pool.namespace, name })),
          ),
        ],
});

/** The index key of the pools that reference a ConfigMap from one field. */
export function usedAs(field: ReferenceField, configMap: Named): string {
  return `${field}=${keyOf(configMap)}`;
}

function strategyOf({ platform, management }: Spec): NodePool['strategy'] {
  // On these the operator manages no machines, so it has none to roll.
  if (platform.type === 'None' || platform.ibmcloud.providerType === 'UPI') return 'None';
  if (management.upgradeType === 'InPlace') return 'InPlace';
  return management.replace.strategy === 'OnDelete' ? 'OnDelete' : 'Replace';
}

function paceOf({ management }: Spec): Pick<NodePool, 'maxUnavailable' | 'maxSurge'> {
  if (management.upgradeType === 'InPlace') {
    return { maxUnavailable: management.inPlace.maxUnavailable ?? 1, maxSurge: 0 };
  }
  const { maxUnavailable, maxSurge } = management.replace.rollingUpdate;
  return { maxUnavailable: maxUnavailable ?? 0, maxSurge: maxSurge ?? 1 };
}
