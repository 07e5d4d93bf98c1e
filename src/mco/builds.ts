import * as v from 'valibot';
import { Kinds } from '../kube/kinds.ts';
import type { Resource } from '../kube/resource.ts';
import { conditions, isTrue, read, section, text } from '../kube/shape.ts';
import { referenceKeys } from './reference-keys.ts';

export const BUILD_REFERENCES = ['spec.machineConfig.name', 'spec.desiredConfig.name'] as const;

export interface Build {
  readonly name: string;
  /** Where this build's API version keeps the config's name: v1 first, then v1alpha1. */
  readonly field: (typeof BUILD_REFERENCES)[number];
  readonly config: string;
  readonly finished: boolean;
}

const shape = v.object({
  spec: section({ machineConfig: section({ name: text }), desiredConfig: section({ name: text }) }),
  status: section({ conditions }),
});

export const builds: Resource<Build> = {
  id: 'machineosbuilds',
  kind: Kinds.MachineOSBuild,
  reduce(object) {
    const { spec, status } = read(shape, object, 'a MachineOSBuild');
    return {
      name: object.metadata.name,
      field: BUILD_REFERENCES[spec.machineConfig.name ? 0 : 1],
      config: spec.machineConfig.name || spec.desiredConfig.name,
      finished: ['Succeeded', 'Failed', 'Interrupted'].some((type) =>
        isTrue(status.conditions, type),
      ),
    };
  },
  indexKeys: (build) => (build.finished ? [] : referenceKeys(build.field, build.config)),
};
