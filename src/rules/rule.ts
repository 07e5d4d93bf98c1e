import { CannotTell } from '../kube/cannot-tell.ts';
import type { Kind } from '../kube/kinds.ts';
import type { KubeObject, Named } from '../kube/object.ts';
import type { StringMap } from '../kube/shape.ts';
import type { View } from '../view/view.ts';

export type Operation = 'CREATE' | 'UPDATE' | 'DELETE';

export interface Change {
  readonly operation: Operation;
  readonly kind: Kind;
  /** The object as it would be stored; for a DELETE, as it is. */
  readonly object: KubeObject;
  /** What an UPDATE replaces. */
  readonly oldObject?: KubeObject | undefined;
  /** Set on a DELETE that names a propagation policy. */
  readonly cascade?: 'Orphan' | 'Background' | 'Foreground' | undefined;
  readonly time: Date;
  /** Whether the requester is known to have a ConfigMap's contents already. */
  readonly mayQuote?: ((configMap: string) => boolean) | undefined;
}

export interface Finding {
  /**
   * A violation takes the rule's action. A warning warns at most, whatever the action: it is for
   * harm that is only likely, and for faults that the change did not bring. A gap says what the
   * rule could not check.
   */
  readonly level: 'violation' | 'warning' | 'gap';
  readonly message: string;
  /** The next step, with its command. */
  readonly remedy: string;
  /** The field that it is about, such as `spec.kernelType`. */
  readonly field?: string | undefined;
  /** The referenced ConfigMap that holds the fault, if one does. */
  readonly configMap?: string | undefined;
  /** That ConfigMap's annotations, since an override on it has to outlast its own write. */
  readonly overrides?: StringMap | undefined;
  /** What to expect, in place of the remedy, once the denial is overridden. */
  readonly aftermath?: string;
}

/** A finding about something that is already stored. */
export interface Damage extends Finding {
  readonly object: Named & { readonly kind: string };
}

export interface Rule {
  readonly id: string;
  /** What a violation does unless configured otherwise. */
  readonly action: 'deny' | 'warn';
  /** The text of docs/rules.md and `poolguard rules`. */
  readonly docs: {
    readonly summary: string;
    readonly prevents: string;
    /** A command or a manifest that fires the rule. */
    readonly example: string;
    readonly wayOut: string;
  };
  readonly matches: readonly { readonly kind: Kind; readonly operations: readonly Operation[] }[];
  /** It guards a delete that cannot be undone: it exempts nobody, and refuses if it cannot tell. */
  readonly guardsDelete?: true;
  /** It judges content, so `audit` puts stored objects through `review` as if they were new. */
  readonly judgesStored?: true;
  readonly review?: (change: Change, view: View) => Finding[] | Promise<Finding[]>;
  /** Its `audit` reads objects one by one, which is too much to repeat on every scrape. */
  readonly auditReadsBodies?: true;
  /** Looks for damage that the cluster already has. */
  readonly audit?: (view: View) => Promise<Damage[]>;
}

export function violation(message: string, remedy: string): Finding {
  return { level: 'violation', message, remedy };
}

export function warning(message: string, remedy: string): Finding {
  return { level: 'warning', message, remedy };
}

export function gap(cause: string): Finding {
  return { level: 'gap', message: cause, remedy: '' };
}

/** For `catch`, where one part of a rule may fail to tell and the rest should go on. */
export function asGap(error: unknown): Finding[] {
  if (error instanceof CannotTell) return [gap(error.message)];
  throw error;
}

/** A rule that only `audit` runs denies nothing: its action is a severity. */
export function defaultOf({ review, action }: Rule): string {
  if (review) return action;
  return action === 'deny' ? 'audit error' : 'audit warning';
}
