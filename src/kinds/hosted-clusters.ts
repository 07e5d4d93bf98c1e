import * as v from 'valibot';
import { HYPERSHIFT_GROUP } from '../hypershift/names.ts';
import { list, read, section } from '../kube/shape.ts';
import { defineKind } from './kind.ts';

const shape = v.object({
  spec: section({ capabilities: section({ disabled: list(v.string()) }) }),
});

export const hostedClusters = defineKind({
  group: HYPERSHIFT_GROUP,
  kind: 'HostedCluster',
  versions: ['v1beta1'],
  namespaced: true,
  verbs: ['get'],
  optional: true,
  transform: (object) => ({
    namespace: object.metadata.namespace,
    name: object.metadata.name,
    disabledCapabilities: read(shape, object, 'the HostedCluster').spec.capabilities.disabled,
  }),
});
