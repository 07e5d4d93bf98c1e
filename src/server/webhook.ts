import type { Server } from 'node:https';
import Fastify, { type FastifyError, type FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import type { Budget } from '../cluster/live-cluster.ts';
import { CANNOT_TELL } from '../engine/decision.ts';
import type { Policy } from '../engine/policy.ts';
import { review } from '../engine/review.ts';
import type { ClusterView } from '../kube/view.ts';
import type { MutationId } from '../mutations/mutations.ts';
import { quote } from '../text/escape.ts';
import { BadRequest, budgetFor, readAdmission, toRequest } from './admission-request.ts';
import { admissionReview, answerTo } from './admission-response.ts';
import { traceOf, type Reviewed } from './decision-log.ts';
import { mutate } from './mutate.ts';

/** A review holds two objects of up to 1 MiB, in which each `<` has grown to six bytes. */
export const MAX_BODY_BYTES = 16 * 1024 * 1024;
/** Above the 90 s of Go's clients, so that the API server is the one to close. */
const KEEP_ALIVE_MS = 120_000;
/** OpenShift waits 13 s at most for a webhook, so nobody wants a slower request answered. */
const REQUEST_TIMEOUT_MS = 15_000;

const CLIENT_ERRORS: Partial<Record<number, string>> = {
  413: `the body is larger than ${MAX_BODY_BYTES / 2 ** 20} MiB`,
  415: 'the content type must be application/json',
};

export interface WebhookOptions {
  readonly policy: Policy;
  readonly mutations: readonly MutationId[];
  readonly log: Logger;
  viewFor(budget: Budget): ClusterView;
  record(reviewed: Reviewed): void;
  isDraining(): boolean;
}

export type Webhook = FastifyInstance<Server>;

/** Builds the HTTPS app. The caller gives it a certificate and makes it listen. */
export function createWebhook(options: WebhookOptions): Webhook {
  const app = Fastify({
    https: { connectionsCheckingInterval: 1000, handshakeTimeout: REQUEST_TIMEOUT_MS },
    bodyLimit: MAX_BODY_BYTES,
    keepAliveTimeout: KEEP_ALIVE_MS,
    requestTimeout: REQUEST_TIMEOUT_MS,
    return503OnClosing: false,
  });
  app.server.headersTimeout = REQUEST_TIMEOUT_MS;

  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_request, body, done) => {
    try {
      // Plain JSON.parse: "__proto__" is a legal ConfigMap key, and here it stays a mere key.
      done(null, JSON.parse(body.toString()));
    } catch {
      done(new BadRequest('the body is not valid JSON'));
    }
  });

  app.setErrorHandler((error: FastifyError, _request, reply) => {
    const status = error.statusCode ?? 500;
    const known = error instanceof BadRequest ? error.message : CLIENT_ERRORS[status];
    const message = known ?? (status < 500 ? 'the request is incomplete' : 'internal error');
    options.log.warn({ status, bug: status < 500 ? undefined : traceOf(error) }, message);
    return reply.code(status).send({ message });
  });

  // The API server keeps using open connections to a pod that is no longer ready.
  app.addHook('onSend', (_request, reply, _payload, done) => {
    if (options.isDraining()) reply.header('connection', 'close');
    done();
  });

  app.decorateRequest('arrived', 0);
  app.addHook('onRequest', (request, _reply, done) => {
    request.setDecorator('arrived', performance.now());
    done();
  });

  app.post<{ Querystring: { timeout?: unknown } }>('/validate', async (http) => {
    const admission = readAdmission(http.body);
    const { uid, dryRun } = admission;
    const request = toRequest(admission, new Date());
    if (!request) {
      const what = `${admission.operation} of ${quote(admission.kind.kind)}`;
      options.log.warn({ uid, what }, 'no rule applies');
      const warnings = [`[${CANNOT_TELL}] poolguard has no rule for a ${what}`];
      return admissionReview(uid, { allowed: true, warnings });
    }
    const arrived = http.getDecorator<number>('arrived');
    const view = options.viewFor(budgetFor(http.query.timeout, arrived));
    const decision = await review(request, view, options.policy);
    options.record({ ...decision, uid, dryRun, seconds: (performance.now() - arrived) / 1000 });
    return admissionReview(uid, answerTo(decision));
  });

  app.post('/mutate', (http) => {
    const admission = readAdmission(http.body);
    const mutations = options.policy.mode === 'audit' ? [] : options.mutations;
    return admissionReview(admission.uid, mutate(admission, mutations, options.log));
  });

  return app;
}
