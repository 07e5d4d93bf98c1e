import * as v from 'valibot';
import { list, read, section, text } from '../kube/shape.ts';
import { defineKind } from './kind.ts';

export interface ClusterVersion {
  readonly name: string;
  /** The target, and each release back to the last one that finished. */
  readonly versions: readonly string[];
  /** The target's release image. */
  readonly image: string;
}

const shape = v.object({
  status: section({
    desired: section({ version: text, image: text }),
    history: list(v.object({ state: text, version: text })),
  }),
});

/** A cluster has one, `version`. */
export const clusterVersions = defineKind<ClusterVersion>({
  group: 'config.openshift.io',
  kind: 'ClusterVersion',
  transform(object) {
    const { desired, history } = read(shape, object, 'the ClusterVersion').status;
    const finished = history.findIndex(({ state }) => state === 'Completed');
    const recent = finished === -1 ? history : history.slice(0, finished + 1);
    const versions = [desired, ...recent].map(({ version }) => version).filter(Boolean);
    return { name: object.metadata.name, versions: [...new Set(versions)], image: desired.image };
  },
});
