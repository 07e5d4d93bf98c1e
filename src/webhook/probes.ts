import Fastify, { type FastifyInstance } from 'fastify';
import type { Registry } from 'prom-client';

/** The plain HTTP app for the kubelet and Prometheus. `waitingFor` is undefined once ready. */
export function createProbes(
  waitingFor: () => string | undefined,
  metrics: Registry,
): FastifyInstance {
  const app = Fastify({ requestTimeout: 15_000, forceCloseConnections: true });
  app.get('/healthz', () => 'ok\n');
  app.get('/readyz', (_request, reply) => {
    const cause = waitingFor();
    return reply.code(cause ? 503 : 200).send(`${cause ?? 'ok'}\n`);
  });
  app.get('/metrics', async (_request, reply) =>
    reply.type(metrics.contentType).send(await metrics.metrics()),
  );
  return app;
}
