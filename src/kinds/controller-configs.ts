import * as v from 'valibot';
import { read, section, stringMap, text, type StringMap } from '../kube/shape.ts';
import { MCO_GROUP } from '../mco/names.ts';
import { defineKind } from './kind.ts';

export interface ControllerConfig {
  readonly name: string;
  readonly baseOSContainerImage: string;
  readonly baseOSExtensionsContainerImage: string;
  /** The images of the release's components that MCO puts on nodes. */
  readonly images: StringMap;
}

const shape = v.object({
  spec: section({
    baseOSContainerImage: text,
    baseOSExtensionsContainerImage: text,
    images: stringMap,
  }),
});

/** A cluster has one, `machine-config-controller`. */
export const controllerConfigs = defineKind<ControllerConfig>({
  group: MCO_GROUP,
  kind: 'ControllerConfig',
  optional: true,
  transform: (object) => ({
    name: object.metadata.name,
    ...read(shape, object, 'the ControllerConfig').spec,
  }),
});
