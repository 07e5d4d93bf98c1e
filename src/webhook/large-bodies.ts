import type { Server } from 'node:https';
import type { FastifyInstance } from 'fastify';
import { BadRequest } from './admission-request.ts';

/** Above the largest rendered config, so that a delete never waits its turn. */
const LARGE_BYTES = 2 * 2 ** 20;
/** Parsed, each `{}` takes twenty times its text. No real object comes near this. */
const MAX_VALUES = 1_000_000;
/** OpenShift waits 13 s at most for a webhook, so nobody wants a slower request answered. */
const TIMEOUT_MS = 15_000;

/** Bounds the memory that request bodies take: large ones are read one at a time, and never slowly. */
export function limitLargeBodies(app: FastifyInstance<Server>): void {
  let lastAnswered: Promise<unknown> = Promise.resolve();
  app.addHook('onRequest', (request, reply, done) => {
    const timer = setTimeout(() => {
      if (!request.raw.complete) request.raw.destroy();
    }, TIMEOUT_MS);
    const answered = new Promise((resolve) => reply.raw.once('close', resolve));
    void answered.then(() => clearTimeout(timer));

    if (Number(request.headers['content-length']) <= LARGE_BYTES) done();
    else lastAnswered = lastAnswered.then(() => done()).then(() => answered);
  });

  // "__proto__" is a legal key in a ConfigMap, and JSON.parse leaves it a mere key.
  const parseJson = app.getDefaultJsonParser('ignore', 'ignore');
  app.removeAllContentTypeParsers();
  app.addContentTypeParser(
    'application/json',
    { parseAs: 'string' },
    (request, body: string, done) => {
      if (body.length <= LARGE_BYTES || countValues(body) <= MAX_VALUES)
        void parseJson(request, body, done);
      else done(new BadRequest(`the body holds more than ${MAX_VALUES} values`, 413));
    },
  );
}

function countValues(json: string): number {
  let values = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const char = json.charAt(at);
    if (char === '\\') at++;
    else if (char === '"') inString = !inString;
    else if (!inString && (char === ',' || char === '[' || char === '{')) values++;
  }
  return values;
}
