import protobuf from 'protobufjs';

export const PROTOBUF = 'application/vnd.kubernetes.protobuf';
export const METADATA_LIST = 'PartialObjectMetadataList';

const MAGIC = Buffer.from('k8s\0');

// Only the fields that `readObject` keeps, under Kubernetes' numbers for them.
const { root } = protobuf.parse(`
  syntax = "proto2";
  message Envelope { optional Type type = 1; optional bytes content = 2; }
  message Type { optional string kind = 2; }
  message List { optional ListMeta metadata = 1; repeated bytes items = 2; }
  message ListMeta { optional string resourceVersion = 2; optional string continue = 3; }
  message Item { optional ObjectMeta metadata = 1; }
  message ObjectMeta {
    optional string name = 1;
    optional string namespace = 3;
    optional string uid = 5;
    optional string resourceVersion = 6;
    optional Time deletionTimestamp = 9;
    map<string, string> labels = 11;
    map<string, string> annotations = 12;
    repeated Owner ownerReferences = 13;
    repeated string finalizers = 14;
  }
  message Owner { optional string kind = 1; optional string name = 3; optional string uid = 4; }
  message Time { optional int64 seconds = 1; }
`);

type Time = { seconds: unknown } | null;

interface Messages {
  Envelope: { type: { kind: string } | null; content: Uint8Array };
  List: { metadata: { resourceVersion: string; continue: string } | null; items: Uint8Array[] };
  Item: { metadata: { deletionTimestamp: Time } | null };
}

/** One answer to a list. Its items have yet to be checked. */
export interface Page {
  readonly metadata: { readonly resourceVersion: string; readonly continue: string };
  readonly items: Iterable<unknown>;
}

/**
 * Reads a list of metadata in the API server's binary form. Each item is decoded when its turn
 * comes, so thousands of Nodes are never on the heap at once, as they would be from JSON.
 */
export function decodeMetadataList(bytes: Buffer): Page {
  // Nearly any bytes decode as an empty list, which would read as "no references".
  if (!bytes.subarray(0, MAGIC.length).equals(MAGIC)) throw notAList();
  const { type, content } = decode('Envelope', bytes.subarray(MAGIC.length));
  const { metadata, items } = decode('List', content);
  if (type?.kind !== METADATA_LIST || !metadata?.resourceVersion) throw notAList();
  return { metadata, items: objectsIn(items) };
}

function* objectsIn(items: readonly Uint8Array[]): Generator {
  for (const item of items) {
    const { metadata } = decode('Item', item);
    if (!metadata) throw notAList();
    const deletionTimestamp = rfc3339(metadata.deletionTimestamp);
    yield { metadata: { ...metadata, deletionTimestamp } };
  }
}

function rfc3339(time: Time): string | null {
  return time && new Date(Number(time.seconds) * 1000).toISOString().replace('.000', '');
}

function decode<Name extends keyof Messages>(name: Name, bytes: Uint8Array): Messages[Name] {
  try {
    return root.lookupType(name).decode(bytes) as unknown as Messages[Name];
  } catch {
    throw notAList();
  }
}

function notAList(): Error {
  return new Error('the answer is not a list of metadata');
}
