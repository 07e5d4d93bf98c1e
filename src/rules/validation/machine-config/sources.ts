import { readSpec, type Manifest, type Spec } from '../../../mco/spec.ts';
import type { IgnitionFile } from '../../../mco/ignition/layout.ts';
import { EMBED, isRemote } from './resources.ts';
import { asWritten } from './written.ts';

/** A fault of a file's source, which another MachineConfig that writes the same path can cure. */
export const SOURCE_FAULTS = {
  'no-source': ['is missing', EMBED],
  'empty-source': ['is empty or missing', EMBED],
  'remote-source': ['is remote, and MCO never downloads', EMBED],
  'not-gzip': ['is not gzip data', 'Compress it, or remove contents.compression.'],
} as const;

export interface BadSource {
  readonly type: keyof typeof SOURCE_FAULTS | 'too-large';
  readonly path: string;
  readonly field: string;
}

export function badSourcesOf(manifest: Manifest): BadSource[] {
  const spec = readSpec(manifest);
  return asWritten(spec).effectiveFiles.flatMap(([file, field]) => {
    const type = faultOf(file, spec);
    return type ? [{ type, path: file.path ?? '', field: `${field}.contents.source` }] : [];
  });
}

function faultOf(
  { contents, overwrite }: IgnitionFile,
  { decoder }: Spec,
): BadSource['type'] | undefined {
  const { source, compression } = contents ?? {};
  // MCO sets an absent `overwrite` to true after the merge, and Ignition then wants a source.
  if (source === undefined) return overwrite === undefined ? 'no-source' : undefined;
  if (source === '') return 'empty-source';
  if (isRemote(source)) return 'remote-source';
  if (compression !== 'gzip') return undefined;
  const decoded = decoder.decode(contents);
  return 'failure' in decoded && decoded.failure !== 'not-data-url' ? decoded.failure : undefined;
}
