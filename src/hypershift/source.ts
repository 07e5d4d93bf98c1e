import { createHash } from 'node:crypto';
import * as v from 'valibot';
import { memoize } from '../kube/memoize.ts';
import type { KubeObject } from '../kube/object.ts';
import { isRecord, read, stringMap, type StringMap } from '../kube/shape.ts';
import { isKind, readPayload, readTuningPayload, type Payload } from './payload.ts';
import { KUBELET_CONFIG, RUNTIME_CONFIG } from './payload-kinds.ts';

/** A ConfigMap as a NodePool reads it. Its payload is parsed only if someone asks. */
export class Source {
  #config?: Payload;
  #tuning?: Payload;
  #digest?: string;

  constructor(
    readonly name: string,
    readonly data: StringMap,
    readonly annotations: StringMap,
  ) {}

  /** The documents under the key `config`. */
  get config(): Payload {
    return (this.#config ??= readPayload(this.data.config ?? ''));
  }

  /** The one document under the key `tuning`. */
  get tuning(): Payload {
    return (this.#tuning ??= readTuningPayload(this.data.tuning ?? ''));
  }

  get isMirrored(): boolean {
    return this.config.documents.some(
      (document) => isKind(document, KUBELET_CONFIG) || isKind(document, RUNTIME_CONFIG),
    );
  }

  /** Covers every key of `data`, since a mirror copies them all. */
  get digest(): string {
    return (this.#digest ??= digestOf(this.data));
  }
}

/** The same for values that differ only in the order of their keys. */
export function digestOf(value: unknown): string {
  const ordered = (_key: string, child: unknown): unknown =>
    isRecord(child)
      ? Object.fromEntries(Object.entries(child).sort(([a], [b]) => (a < b ? -1 : 1)))
      : child;
  return createHash('sha256').update(JSON.stringify(value, ordered)).digest('base64');
}

const shape = v.object({ data: stringMap });

export const sourceOf = memoize(
  (configMap: KubeObject) =>
    new Source(
      configMap.metadata.name,
      read(shape, configMap, 'a ConfigMap').data,
      configMap.metadata.annotations,
    ),
);
