import { createHash } from 'node:crypto';
import * as v from 'valibot';
import { MCO_GROUP } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/object.ts';
import { read, stringMap, type StringMap } from '../kube/shape.ts';
import { readPayload, type Payload } from './payload.ts';

const MIRRORED_KINDS = ['KubeletConfig', 'ContainerRuntimeConfig'];

/** A ConfigMap as a NodePool reads it. Its payload is parsed only if someone asks. */
export class Source {
  #config?: Payload;

  constructor(
    readonly name: string,
    readonly data: StringMap,
  ) {}

  /** The documents under the key `config`. */
  get config(): Payload {
    return (this.#config ??= readPayload(this.data.config ?? ''));
  }

  get isMirrored(): boolean {
    return this.config.documents.some(
      ({ apiVersion, kind }) => apiVersion === `${MCO_GROUP}/v1` && MIRRORED_KINDS.includes(kind),
    );
  }

  /** Covers every key of `data`, since a mirror copies them all. */
  get digest(): string {
    const entries = Object.entries(this.data).sort(([a], [b]) => (a < b ? -1 : 1));
    return createHash('sha256').update(JSON.stringify(entries)).digest('base64');
  }
}

const shape = v.object({ data: stringMap });
// Several rules read the same ConfigMap in one review.
const sources = new WeakMap<KubeObject, Source>();

export function sourceOf(configMap: KubeObject): Source {
  const source =
    sources.get(configMap) ??
    new Source(configMap.metadata.name, read(shape, configMap, 'a ConfigMap').data);
  sources.set(configMap, source);
  return source;
}
