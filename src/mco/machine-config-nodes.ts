import * as v from 'valibot';
import { Kinds } from '../kube/kinds.ts';
import type { Resource } from '../kube/resource.ts';
import { read, section, text } from '../kube/shape.ts';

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

export const machineConfigNodes: Resource<MachineConfigNode> = {
  id: 'machineconfignodes',
  kind: Kinds.MachineConfigNode,
  reduce(object) {
    const { spec, status } = read(shape, object, 'a MachineConfigNode');
    const values = [spec.configVersion.desired, ...Object.values(status.configVersion)];
    const configs = values.filter((value) => !PLACEHOLDERS.includes(value));
    return {
      name: object.metadata.name,
      configs: [...new Set(configs)],
      hasPlaceholder: configs.length < values.length,
    };
  },
  indexKeys: (record) => [...record.configs],
};
