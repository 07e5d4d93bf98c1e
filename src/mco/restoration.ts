import type { Unstructured } from '../kube/object.ts';
import { isRecord } from '../kube/shape.ts';
import { readSpec } from './spec.ts';

/** Where the daemon keeps the last config that it wrote. */
export const NODE_COPY = '/etc/machine-config-daemon/currentconfig';
/** It has the config's name and annotations, and none of its contents. */
export const HOLLOW_COPY = '/etc/ignition-machine-config-encapsulated.json';

/** Why nodes would come to harm if this copy of a rendered config were restored, if they would. */
export function flawInCopy(copy: Unstructured): 'redacted' | 'hollow' | undefined {
  const { config, ignition, redacted } = readSpec(copy);
  // Insights writes null where the files were.
  const nulled = isRecord(config) && isRecord(config.storage) && config.storage.files === null;
  if (redacted || nulled) return 'redacted';
  const { storage, systemd, passwd } = ignition.config;
  const hasContents = [storage?.files, systemd?.units, passwd?.users].some((list) => list?.length);
  return hasContents ? undefined : 'hollow';
}
