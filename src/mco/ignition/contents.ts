import { invalid, unchecked, type Fault } from '../fault.ts';
import { readDataUrl } from './old-data-url.ts';
import { MAX_INFLATED_MIB, type GzipTester } from './gzip.ts';
import type { IgnitionFile } from './old-layout.ts';

const REMOTE_SCHEMES = ['http', 'https', 'tftp', 's3', 'gs', 'arn'];
const EMBED = 'Put the contents in a data URL; "data:," is an empty file.';

/** What is wrong with the way a file's contents are given. */
export function contentFaults(
  file: IgnitionFile,
  field: string,
  major: number,
  gzip: GzipTester,
): Fault[] {
  const { source, compression } = file.contents ?? {};
  const faults =
    source === undefined
      ? absentSource(file, field, major)
      : sourceFaults(source, compression, `${field}.contents`, major, gzip);
  if (compression && compression !== 'gzip') {
    faults.push(
      invalid(`${field}.contents.compression`, 'is not gzip', 'Use gzip, or leave it out.'),
    );
  }
  if (file.append?.length) {
    const fix = 'Write the whole file, or add a drop-in file beside it.';
    faults.push(invalid(`${field}.append`, 'is not supported by MCO', fix, { inPlaceOnly: true }));
  }
  return faults.map((fault) => ({ ...fault, value: file.path }));
}

function absentSource({ overwrite, append }: IgnitionFile, field: string, major: number): Fault[] {
  if (major === 2 || overwrite === false || (overwrite === undefined && append?.length)) return [];
  const fix = `${EMBED} "inline" and "local" are Butane's: run butane first.`;
  // MCO sets an absent `overwrite` to true after the merge, when another config may have a source.
  return [
    invalid(`${field}.contents.source`, 'is missing', fix, overwrite ? {} : { curedBy: 'any' }),
  ];
}

function sourceFaults(
  source: string,
  compression: string | undefined,
  contents: string,
  major: number,
  gzip: GzipTester,
): Fault[] {
  const field = `${contents}.source`;
  const onNode = { inPlaceOnly: true, curedBy: 'later' } as const;
  if (source === '') return major === 2 ? [] : [invalid(field, 'is empty', EMBED, onNode)];

  const scheme = /^([a-z][a-z\d+.-]*):/i.exec(source)?.[1]?.toLowerCase() ?? '';
  if (REMOTE_SCHEMES.includes(scheme)) {
    return [invalid(field, 'is remote, and MCO never downloads', EMBED, onNode)];
  }
  if (scheme !== 'data') return [invalid(field, 'is not a URL that Ignition knows', EMBED)];

  const url = readDataUrl(source);
  if ('problem' in url) return [invalid(field, url.problem, url.fix)];
  const result = compression === 'gzip' ? gzip.test(url.bytes()) : 'good';
  if (result === 'too-large') {
    return [unchecked(field, `takes the object past ${MAX_INFLATED_MIB} MiB of inflated gzip`)];
  }
  if (result === 'good') return [];
  return [
    invalid(field, 'is not gzip data', 'Compress it, or remove contents.compression.', {
      curedBy: 'later',
    }),
  ];
}
