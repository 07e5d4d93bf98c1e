import type { Kind } from '../kube/kinds.ts';
import type { KubeObject, Named } from '../kube/object.ts';
import type { Change, Finding, Operation } from '../rules/rule.ts';
import type { Override } from './override.ts';
import type { User } from './policy.ts';

export const CANNOT_TELL = 'cannot-tell';

/** A write as it arrives. Its objects have not been checked yet. */
export interface Request extends Named {
  readonly operation: Operation;
  readonly kind: Kind;
  readonly user: User;
  readonly object: unknown;
  readonly oldObject: unknown;
  readonly cascade?: Change['cascade'];
  readonly mayQuote?: Change['mayQuote'];
  readonly time: Date;
}

/** A request that the command line makes up, as a person's. For a DELETE, `object` is the stored one. */
export function ownRequest(
  operation: Operation,
  kind: Kind,
  object: KubeObject,
  time: Date,
): Request {
  const { name, namespace } = object.metadata;
  return {
    operation,
    kind,
    name,
    namespace,
    object,
    oldObject: object,
    user: { username: '', groups: [] },
    time,
  };
}

/** From the gravest down. `would-deny` is a denial in audit mode. */
export const OUTCOMES = ['denied', 'would-deny', 'overridden', 'warned'] as const;
export type Outcome = (typeof OUTCOMES)[number];
export type Verdict = Outcome | 'allowed';

/** A finding, after the mode, the rule's action and the override have had their say. */
export interface Result extends Pick<Finding, 'message' | 'remedy' | 'field' | 'configMap'> {
  readonly rule: string;
  readonly outcome: Outcome;
  /** The rule could not tell, and the message says why. */
  readonly undecided: boolean;
  /** What a rule threw, if that was a bug. It is for the log alone. */
  readonly bug?: unknown;
}

export interface Decision {
  readonly request: Request;
  readonly verdict: Verdict;
  readonly results: readonly Result[];
  readonly override: Override;
}
