import { INPUTS, machineConfigs } from '../../kinds/machine-configs.ts';
import type { Unstructured } from '../../kube/object.ts';
import { Annotation, isMcoInputName, isRenderedConfig } from '../../mco/names.ts';
import { versionsOf } from '../rule.ts';
import { FieldFindings } from '../validation/field-findings.ts';
import type { ContentRule } from './content-rule.ts';

/** Applies a validator to the MachineConfigs that people write. */
export function machineConfigObjects(
  validate: (manifest: Unstructured, found: FieldFindings) => void,
): NonNullable<ContentRule['objects']> {
  return {
    kinds: [machineConfigs],
    stored: async (view) =>
      (await view.list(machineConfigs))
        .byIndex(INPUTS)
        .filter(
          ({ name, annotations }) =>
            !(Annotation.controllerVersion in annotations && isMcoInputName(name)),
        ),
    async inspect(object, view, context) {
      // A rendered config is MCO's output, and re-creating one is a repair.
      if (isRenderedConfig(object.metadata)) return [];
      const found = new FieldFindings({ versions: await versionsOf(view, context) });
      validate(object, found);
      return found.all;
    },
  };
}
