import { CannotTell } from '../kube/cannot-tell.ts';
import { Kinds } from '../kube/kinds.ts';
import { readObject } from '../kube/object.ts';
import type { View } from '../view/view.ts';
import { isRendered } from '../mco/names.ts';
import type { Change, Finding, Rule } from '../rules/rule.ts';
import { CANNOT_TELL, OUTCOMES } from './decision.ts';
import type { Decision, Outcome, Request, Result } from './decision.ts';
import { allows, readOverride, type Override } from './override.ts';
import { actionOf, isPlatform, type Policy } from './policy.ts';

/** What one rule made of a request: its findings, or what it threw. */
type Attempt = { rule: Rule; findings: Finding[] } | { rule: Rule; error: unknown };

/** Runs the rules over one write. It never rejects: a failure becomes a "cannot tell". */
export async function review(request: Request, view: View, policy: Policy): Promise<Decision> {
  const rules = policy.rules.filter((rule) => applies(rule, request, policy));
  let override: Override = { ids: [] };
  let attempts: Attempt[];
  try {
    const change = readChange(request);
    override = readOverride(change.object.metadata.annotations, request.time);
    attempts = await Promise.all(rules.map((rule) => attempt(rule, change, view)));
  } catch (error) {
    attempts = rules.map((rule) => ({ rule, error }));
  }

  const results = judge(attempts, request, override, policy);
  const gravest = OUTCOMES.find((outcome) => results.some((result) => result.outcome === outcome));
  return { request, override, results, verdict: gravest ?? 'allowed' };
}

function applies(rule: Rule, request: Request, policy: Policy): boolean {
  return (
    rule.matches.some(
      ({ kind, operations }) => kind === request.kind && operations.includes(request.operation),
    ) &&
    actionOf(policy, rule) !== 'off' &&
    (rule.guardsDelete ?? !isPlatform(policy, request.user))
  );
}

export function readChange(request: Request): Change {
  const { operation, kind, object, oldObject, cascade, time, mayQuote } = request;
  const subject = readObject(operation === 'DELETE' ? oldObject : object);
  // Without a name, a search for references would find none.
  if (operation === 'DELETE' && !subject.metadata.name) {
    throw new CannotTell('the object has no name');
  }
  const replaced = operation === 'UPDATE' ? readObject(oldObject, 'the stored object') : undefined;
  return { operation, kind, cascade, time, mayQuote, object: subject, oldObject: replaced };
}

async function attempt(rule: Rule, change: Change, view: View): Promise<Attempt> {
  try {
    return { rule, findings: (await rule.review?.(change, view)) ?? [] };
  } catch (error) {
    return { rule, error };
  }
}

function judge(
  attempts: Attempt[],
  request: Request,
  override: Override,
  policy: Policy,
): Result[] {
  const refusal = (overridden: boolean): Outcome => {
    if (overridden) return 'overridden';
    return policy.mode === 'audit' ? 'would-deny' : 'denied';
  };
  const denies = (rule: Rule): boolean => actionOf(policy, rule) === 'deny';
  // The delete rules make the same reads, so the first that failed speaks for the rest, and the
  // override that lifts its denial lifts the refusal too.
  const failedGuard = attempts.find(
    (entry) => 'error' in entry && entry.rule.guardsDelete && denies(entry.rule),
  );

  return attempts.flatMap((entry): Result[] => {
    const { rule } = entry;
    const overridden = allows(override, rule.id);
    if ('findings' in entry) {
      return entry.findings.map(({ level, aftermath, overrides = {}, ...wording }) => {
        const lifted = overridden || allows(readOverride(overrides, request.time), rule.id);
        const outcome = level === 'violation' && denies(rule) ? refusal(lifted) : 'warned';
        const remedy = (outcome === 'overridden' && aftermath) || wording.remedy;
        return { ...wording, rule: rule.id, outcome, undecided: level === 'gap', remedy };
      });
    }
    const refuses = entry === failedGuard && isIrreversible(request);
    const outcome = refuses ? refusal(overridden || allows(override, CANNOT_TELL)) : 'warned';
    return [{ rule: rule.id, outcome, undecided: true, remedy: '', ...explain(entry.error) }];
  });
}

/** A bug's own message could quote the object, so it stays out of the answer. */
export function explain(error: unknown): { message: string; bug?: unknown } {
  if (error instanceof CannotTell) return { message: error.message };
  return { message: 'poolguard hit an internal error', bug: error };
}

export function isIrreversible({ operation, kind, name }: Request): boolean {
  if (operation !== 'DELETE') return false;
  return (
    kind === Kinds.MachineConfigPool ||
    (kind === Kinds.MachineConfig && (!name || isRendered(name)))
  );
}
