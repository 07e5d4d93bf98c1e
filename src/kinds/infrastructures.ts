import * as v from 'valibot';
import { read, section, text } from '../kube/shape.ts';
import { defineKind } from './kind.ts';

const shape = v.object({ status: section({ controlPlaneTopology: text }) });

/** Only the one named `cluster` counts. */
export const infrastructures = defineKind({
  group: 'config.openshift.io',
  kind: 'Infrastructure',
  optional: true,
  transform: (object) => ({
    name: object.metadata.name,
    controlPlaneTopology: read(shape, object, 'the Infrastructure').status.controlPlaneTopology,
  }),
});
