import * as v from 'valibot';
import { Kinds } from '../kube/kinds.ts';
import { isTerminating } from '../kube/object.ts';
import type { Resource } from '../kube/resource.ts';
import { labelSelector, type LabelSelector } from '../kube/selector.ts';
import { conditions, isTrue, read, section, text } from '../kube/shape.ts';
import { referenceKeys } from './reference-keys.ts';

export const POOL_REFERENCES = ['spec.configuration.name', 'status.configuration.name'] as const;

export interface Pool {
  readonly name: string;
  readonly uid: string;
  readonly terminating: boolean;
  readonly updating: boolean;
  readonly degraded: boolean;
  /** MCO refuses its inputs. That shows on no Node. */
  readonly renderDegraded: boolean;
  /** The rollout's target. */
  readonly specConfig: string;
  /** What the last finished rollout reached; empty in a new pool. */
  readonly statusConfig: string;
  readonly selector: LabelSelector | undefined;
  readonly osImageStream: string;
}

const nameOnly = section({ name: text });
const shape = v.object({
  spec: section({
    configuration: nameOnly,
    osImageStream: nameOnly,
    machineConfigSelector: labelSelector,
  }),
  status: section({ configuration: nameOnly, conditions }),
});

export const pools: Resource<Pool> = {
  id: 'machineconfigpools',
  kind: Kinds.MachineConfigPool,
  reduce(object) {
    const { spec, status } = read(shape, object, 'a MachineConfigPool');
    return {
      name: object.metadata.name,
      uid: object.metadata.uid,
      terminating: isTerminating(object),
      updating: isTrue(status.conditions, 'Updating'),
      degraded: ['Degraded', 'NodeDegraded', 'RenderDegraded'].some((type) =>
        isTrue(status.conditions, type),
      ),
      renderDegraded: isTrue(status.conditions, 'RenderDegraded'),
      specConfig: spec.configuration.name,
      statusConfig: status.configuration.name,
      selector: spec.machineConfigSelector ?? undefined,
      osImageStream: spec.osImageStream.name,
    };
  },
  // A foreground delete waits for the pool's configs, so holding them would deadlock it.
  indexKeys: (pool) =>
    pool.terminating
      ? []
      : [
          ...referenceKeys(POOL_REFERENCES[0], pool.specConfig),
          ...referenceKeys(POOL_REFERENCES[1], pool.statusConfig),
        ],
};
