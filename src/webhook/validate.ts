import type { Logger } from 'pino';
import type { Budget } from '../view/live/live-cluster.ts';
import { CANNOT_TELL } from '../engine/decision.ts';
import type { Policy } from '../engine/policy.ts';
import { review } from '../engine/review.ts';
import type { View } from '../view/view.ts';
import { quote } from '../text/escape.ts';
import { toRequest, type Admission } from './admission-request.ts';
import { answerTo, type Answer } from './admission-response.ts';
import type { Reviewed } from './decision-log.ts';

export interface Validator {
  readonly policy: Policy;
  readonly log: Logger;
  viewFor(budget: Budget): View;
  record(reviewed: Reviewed): void;
}

export async function validate(
  admission: Admission,
  budget: Budget,
  validator: Validator,
): Promise<Answer> {
  const { uid, dryRun } = admission;
  const request = toRequest(admission, new Date());
  if (!request) {
    const what = `${admission.operation} of ${quote(admission.kind.kind)}`;
    validator.log.warn({ uid, what }, 'no rule applies');
    return { allowed: true, warnings: [`[${CANNOT_TELL}] poolguard has no rule for a ${what}`] };
  }
  const decision = await review(request, validator.viewFor(budget), validator.policy);
  const seconds = (performance.now() - budget.arrived) / 1000;
  // After the answer has left: the API server need not wait for the bookkeeping.
  setImmediate(() => validator.record({ ...decision, uid, dryRun, seconds }));
  return answerTo(decision);
}
