import type { View } from '../view/view.ts';

/** Something as it is before the changes, and after them. */
export interface Sides<T> {
  readonly before: T;
  readonly after: T;
}

export type Views = Sides<View>;
