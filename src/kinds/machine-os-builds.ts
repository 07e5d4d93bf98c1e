import * as v from 'valibot';
import { conditions, isTrue, read, section, text } from '../kube/shape.ts';
import { MCO_GROUP } from '../mco/names.ts';
import { BUILD_REFERENCES, referenceKeys } from '../mco/references.ts';
import { defineKind } from './kind.ts';

export interface MachineOSBuild {
  readonly name: string;
  /** Where this build's API version keeps the config's name. */
  readonly field: (typeof BUILD_REFERENCES)[number];
  readonly config: string;
  readonly finished: boolean;
}

const shape = v.object({
  spec: section({ machineConfig: section({ name: text }), desiredConfig: section({ name: text }) }),
  status: section({ conditions }),
});

export const machineOSBuilds = defineKind<MachineOSBuild>({
  group: MCO_GROUP,
  kind: 'MachineOSBuild',
  versions: ['v1', 'v1alpha1'],
  transform(object) {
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
});
