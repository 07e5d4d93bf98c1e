import { memoize } from '../../kube/memoize.ts';
import type { View } from '../../view/view.ts';
import { findHolders, type Holders } from '../../mco/holders.ts';
import type { Change } from '../rule.ts';

/** What holds the config that a change deletes. One answer serves both rules, so they agree. */
export const holdersOfDeleted = memoize(({ object }: Change, view: View): Promise<Holders[]> =>
  findHolders(view, object.metadata.name),
);
