import type { Pool } from '../kinds/pools.ts';
import type { Change } from '../view/overlay.ts';
import type { View } from '../view/view.ts';
import type { Generated } from './generated.ts';
import type { Membership } from './members.ts';
import type { ClusterSettings } from './settings.ts';
import type { Sides } from './sides.ts';

/** What is read once for all the pools that some changes reach. */
export interface Planning {
  readonly changes: readonly Change[];
  /** As it is before the changes. */
  readonly view: View;
  /** Without those that are being deleted. */
  readonly pools: Sides<readonly Pool[]>;
  /** Undefined if the Nodes cannot be seen. */
  readonly membership: Membership | undefined;
  readonly generated: Generated;
  readonly settings: ClusterSettings;
  /** The view holds manifests, and so may lack the configs that MCO itself gives every pool. */
  readonly manifestsOnly: boolean;
  /** Nothing says what was there before, so the manifests may be those of an install. */
  readonly withoutBase: boolean;
  /** MachineConfigs are listed from the API server, and not from the cache. */
  readonly consistent: boolean;
}
