import type { Logger } from 'pino';
import { safeMessageOf } from '../engine/judge.ts';
import { readChange, type Request } from '../engine/review.ts';
import { keyOf } from '../kube/object.ts';
import { shellQuote } from '../text/escape.ts';
import { toRequest, type Admission } from './admission-request.ts';
import type { Answer } from './admission-response.ts';
import { MUTATIONS, type MutationId } from './mutations.ts';

/** Always allows: an object that cannot be read is left as it is. */
export function mutate(admission: Admission, enabled: readonly MutationId[], log: Logger): Answer {
  const { uid, dryRun } = admission;
  const request = toRequest(admission, new Date());
  if (!request) return { allowed: true };
  try {
    const found = findPatch(request, enabled);
    if (!found) return { allowed: true };
    const { mutation, patch } = found;
    log.info({ uid, mutation, object: shellQuote(keyOf(request)), dryRun }, 'mutated');
    return { allowed: true, patchType: 'JSONPatch', patch, auditAnnotations: { mutation } };
  } catch (error) {
    log.warn({ uid, cause: safeMessageOf(error) }, 'not mutated');
    return { allowed: true };
  }
}

/** Each mutation is about another kind, so one at most has a patch. */
function findPatch(
  request: Request,
  enabled: readonly MutationId[],
): { mutation: MutationId; patch: string } | undefined {
  const change = readChange(request);
  for (const mutation of enabled) {
    const operations = MUTATIONS[mutation](change);
    if (operations.length > 0) {
      return { mutation, patch: Buffer.from(JSON.stringify(operations)).toString('base64') };
    }
  }
  return undefined;
}
