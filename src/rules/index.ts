import { immutableMirror } from './immutable-mirror.ts';
import { poolInUse } from './pool-in-use.ts';
import { poolNotSettled } from './pool-not-settled.ts';
import { renderedConfigInUse } from './rendered-config-in-use.ts';
import type { Rule } from './rule.ts';

/** In the order in which they are reported. */
export const RULES: readonly Rule[] = [
  renderedConfigInUse,
  poolNotSettled,
  poolInUse,
  immutableMirror,
];
