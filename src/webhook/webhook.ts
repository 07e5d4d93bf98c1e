import type { Server } from 'node:https';
import { setImmediate } from 'node:timers/promises';
import Fastify, {
  type FastifyError,
  type FastifyInstance,
  type FastifyReply,
  type FastifyRequest,
} from 'fastify';
import type { Budget } from '../view/live/live-cluster.ts';
import type { MutationId } from './mutations.ts';
import { BadRequest, budgetFor, readAdmission, type Admission } from './admission-request.ts';
import { admissionReview, type Answer } from './admission-response.ts';
import { BodyReader } from './body-reader.ts';
import { traceOf } from './decision-log.ts';
import { mutate } from './mutate.ts';
import { validate, type Validator } from './validate.ts';

/**
 * Above the 90 s of Go's clients, so that the API server is the one to close. That goes for headers
 * too, since it keeps spare connections on which it has sent nothing yet.
 */
const IDLE_MS = 100_000;
const HANDSHAKE_MS = 15_000;

const FASTIFY_ERRORS: Partial<Record<number, string>> = {
  400: 'the request is malformed',
  415: 'the content type must be application/json',
};

export interface WebhookOptions extends Validator {
  readonly mutations: readonly MutationId[];
  isDraining(): boolean;
}

type HttpRequest = FastifyRequest<{ Querystring: { timeout?: unknown } }>;

/** Builds the HTTPS app. The caller gives it a certificate and makes it listen. */
export function createWebhook(options: WebhookOptions): FastifyInstance<Server> {
  const app = Fastify({
    https: { handshakeTimeout: HANDSHAKE_MS, headersTimeout: IDLE_MS },
    keepAliveTimeout: IDLE_MS,
    requestTimeout: IDLE_MS,
    return503OnClosing: false,
  });

  // The routes read their own bodies, so the only job left to a parser is to name the type.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', (_request, _body, done) => done(null));
  const bodies = new BodyReader();

  // Node would wait for those spare connections, so they are cut once the last review is answered.
  let underWay = 0;
  app.addHook('preClose', (done) => {
    setInterval(() => {
      if (underWay === 0) app.server.closeAllConnections();
    }, 50).unref();
    done();
  });

  // Reviews that arrive together are decided together, while the rules' code is in the CPU's cache.
  let turn: Promise<void> | undefined;
  const nextTurn = (): Promise<void> => (turn ??= setImmediate().then(() => (turn = undefined)));

  const route = (
    path: string,
    decide: (admission: Admission, budget: Budget) => Answer | Promise<Answer>,
  ): void => {
    app.post(path, async (http: HttpRequest, reply: FastifyReply) => {
      const budget = budgetFor(http.query.timeout, performance.now());
      underWay++;
      reply.raw.on('close', () => underWay--);
      const admission = readAdmission(await bodies.read(http.raw, reply.raw));
      await nextTurn();
      const answer = await decide(admission, budget);
      // The API server keeps using open connections to a pod that is no longer ready.
      if (options.isDraining()) reply.header('connection', 'close');
      return admissionReview(admission.uid, answer);
    });
  };
  route('/validate', (admission, budget) => validate(admission, budget, options));
  route('/mutate', (admission) =>
    mutate(admission, options.policy.mode === 'audit' ? [] : options.mutations, options.log),
  );

  app.setErrorHandler((error: FastifyError, request, reply) => {
    const status = error.statusCode ?? 500;
    const message =
      error instanceof BadRequest ? error.message : (FASTIFY_ERRORS[status] ?? 'internal error');
    options.log.warn({ status, bug: status < 500 ? undefined : traceOf(error) }, message);
    // Otherwise the rest of a body that was refused would still be read.
    if (!request.raw.complete) reply.header('connection', 'close');
    return reply.code(status).send({ message });
  });
  return app;
}
