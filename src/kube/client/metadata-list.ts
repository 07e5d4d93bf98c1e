// The numbers in this file are those of the fields in Kubernetes' generated.proto files.
import protobuf, { type Reader } from 'protobufjs/minimal.js';

export const PROTOBUF = 'application/vnd.kubernetes.protobuf';
export const METADATA_LIST = 'PartialObjectMetadataList';

const MAGIC = Buffer.from('k8s\0');
const OWNER_FIELDS = { 1: 'kind', 3: 'name', 4: 'uid' };

/** One answer to a list. Its items have yet to be checked. */
export interface Page {
  readonly metadata: { readonly resourceVersion: string; readonly continue: string };
  readonly items: Iterable<unknown>;
}

/**
 * Reads a list of metadata in the API server's binary form. Unlike JSON, that can be decoded one
 * object at a time, and what is not wanted can be stepped over.
 *
 * @param annotations If given, every other annotation and every label is left out.
 */
export function decodeMetadataList(bytes: Buffer, annotations?: readonly string[]): Page {
  // Nearly any bytes decode as an empty list, which would read as "no references".
  if (!bytes.subarray(0, MAGIC.length).equals(MAGIC)) throw notAList();
  const reader = protobuf.Reader.create(bytes).skip(MAGIC.length);
  const metadata = { resourceVersion: '', continue: '' };
  const starts: number[] = [];
  const type = { kind: '' };

  const inList = (field: number): void => {
    if (field === 1) readStrings(reader, metadata, { 2: 'resourceVersion', 3: 'continue' });
    else if (field === 2) starts.push(reader.pos);
  };
  readFields(reader, bytes.length, (field) => {
    if (field === 1) readStrings(reader, type, { 2: 'kind' });
    else if (field === 2) readMessage(reader, inList);
  });
  if (type.kind !== METADATA_LIST || !metadata.resourceVersion) throw notAList();

  function* items(): Generator {
    for (const start of starts) {
      reader.pos = start;
      let found: object | undefined;
      readMessage(reader, (field) => {
        if (field === 1) found = readMetadata(reader, annotations);
      });
      yield { metadata: found };
    }
  }
  return { metadata, items: items() };
}

/** The fields that `readObject` keeps. */
function readMetadata(reader: Reader, wanted: readonly string[] | undefined): object {
  const metadata = {
    name: '',
    namespace: '',
    uid: '',
    resourceVersion: '',
    deletionTimestamp: '',
    labels: {},
    annotations: {},
    ownerReferences: [] as object[],
    finalizers: [] as string[],
  };
  readMessage(reader, (field) => {
    if (field === 1) metadata.name = reader.string();
    else if (field === 3) metadata.namespace = reader.string();
    else if (field === 5) metadata.uid = reader.string();
    else if (field === 6) metadata.resourceVersion = reader.string();
    else if (field === 9) metadata.deletionTimestamp = readTime(reader);
    else if (field === 11 && !wanted) readEntry(reader, metadata.labels);
    else if (field === 12) readEntry(reader, metadata.annotations, wanted);
    else if (field === 13) metadata.ownerReferences.push(readStrings(reader, {}, OWNER_FIELDS));
    else if (field === 14) metadata.finalizers.push(reader.string());
  });
  return metadata;
}

/** One entry of a map. Kubernetes writes its key first, and always writes its value. */
function readEntry(reader: Reader, into: Record<string, string>, wanted?: readonly string[]): void {
  let key: string | undefined;
  readMessage(reader, (field) => {
    if (field === 1) key = wanted ? readOneOf(reader, wanted) : reader.string();
    else if (field === 2 && key !== undefined) into[key] = reader.string();
  });
}

/** Compares in place, since making strings is most of what decoding costs. The choices are ASCII. */
function readOneOf(reader: Reader, choices: readonly string[]): string | undefined {
  const length = reader.uint32();
  const { buf, pos } = reader;
  reader.skip(length);
  return choices.find((choice) => {
    if (choice.length !== length) return false;
    let same = 0;
    while (same < length && buf[pos + same] === choice.charCodeAt(same)) same++;
    return same === length;
  });
}

function readTime(reader: Reader): string {
  let seconds = 0;
  readMessage(reader, (field) => {
    if (field === 1) seconds = reader.uint32();
  });
  return new Date(seconds * 1000).toISOString().replace('.000', '');
}

function readStrings(
  reader: Reader,
  into: Record<string, string>,
  names: Partial<Record<number, string>>,
): object {
  readMessage(reader, (field) => {
    const name = names[field];
    if (name) into[name] = reader.string();
  });
  return into;
}

function readMessage(reader: Reader, read: (field: number) => void): void {
  const length = reader.uint32();
  readFields(reader, reader.pos + length, read);
}

/** Offers each field up to `end`, and steps over those that are not read. */
function readFields(reader: Reader, end: number, read: (field: number) => void): void {
  try {
    while (reader.pos < end) {
      const tag = reader.uint32();
      const start = reader.pos;
      read(tag >>> 3);
      if (reader.pos === start) reader.skipType(tag & 7);
    }
  } catch {
    throw notAList();
  }
  if (reader.pos !== end) throw notAList();
}

function notAList(): Error {
  return new Error('the answer is not a list of metadata');
}
