import * as v from 'valibot';
import { read, section, text } from '../kube/shape.ts';
import { MCO_GROUP } from '../mco/names.ts';
import { defineKind } from './kind.ts';

/** A copy of a Node's annotations, under the Node's name. MCO fetches no config through it. */
export interface MachineConfigNode {
  readonly name: string;
  /** The distinct configs that it names. */
  readonly configs: readonly string[];
  readonly hasPlaceholder: boolean;
}

/** Up to 4.18, and from 4.19. */
const PLACEHOLDERS = ['NotYetSet', 'not-yet-set', ''];

const shape = v.object({
  spec: section({ configVersion: section({ desired: text }) }),
  status: section({ configVersion: section({ current: text, desired: text }) }),
});

export const machineConfigNodes = defineKind<MachineConfigNode>({
  group: MCO_GROUP,
  kind: 'MachineConfigNode',
  versions: ['v1', 'v1alpha1'],
  transform(object) {
    const { spec, status } = read(shape, object, 'a MachineConfigNode');
    const values = [spec.configVersion.desired, ...Object.values(status.configVersion)];
    const configs = values.filter((value) => !PLACEHOLDERS.includes(value));
    return {
      name: object.metadata.name,
      configs: [...new Set(configs)],
      hasPlaceholder: configs.length < values.length,
    };
  },
  indexKeys: (record) => record.configs,
});
