import type { Logger } from 'pino';
import { explain, readChange } from '../engine/review.ts';
import { keyOf } from '../kube/object.ts';
import { MUTATIONS, type MutationId } from '../mutations/mutations.ts';
import { word } from '../text/escape.ts';
import { toRequest, type Admission } from './admission-request.ts';
import type { Answer } from './admission-response.ts';

/** Always allows: an object that cannot be read is left as it is. */
export function mutate(admission: Admission, enabled: readonly MutationId[], log: Logger): Answer {
  const { uid, dryRun } = admission;
  const request = toRequest(admission, new Date());
  try {
    const change = request && readChange(request);
    for (const mutation of enabled) {
      const patch = change ? MUTATIONS[mutation](change) : [];
      if (!request || patch.length === 0) continue;
      log.info({ uid, mutation, object: word(keyOf(request)), dryRun }, 'mutated');
      return {
        allowed: true,
        patchType: 'JSONPatch',
        patch: Buffer.from(JSON.stringify(patch)).toString('base64'),
        auditAnnotations: { mutation },
      };
    }
  } catch (error) {
    log.warn({ uid, cause: explain(error).message }, 'not mutated');
  }
  return { allowed: true };
}
