import type { Node } from '../kinds/nodes.ts';
import { isPayloadHash } from '../mco/names.ts';
import { NODE_POOL_LABEL } from './names.ts';

/** Only the daemon that HyperShift runs begins its errors like this. */
const HOSTED_REASON =
  /^(disk validation failed|failed to update configuration|the update is not reconcilable):/;

/** Whether a Node belongs to a hosted cluster. A dump may mix them with the management cluster's. */
export function isHosted({ labels, currentConfig, desiredConfig, reason }: Node): boolean {
  const config = desiredConfig || currentConfig;
  if (config) return isPayloadHash(config);
  return NODE_POOL_LABEL in labels || HOSTED_REASON.test(reason);
}
