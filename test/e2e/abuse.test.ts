import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';
import tls from 'node:tls';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { memoryMiB } from '../../bench/measure.ts';
import { inParallel } from '../../sandbox/store.ts';
import { unregisterWebhook } from '../../sandbox/webhooks.ts';
import { describeLive, useCluster } from '../support/cluster.ts';
import * as o from '../support/objects.ts';
import { post, reviewOf } from '../support/reviews.ts';
import { parseAll } from '../support/upstream.ts';

const SEED = Number(process.env.POOLGUARD_TEST_SEED ?? 1);
const REVIEWS = process.env.POOLGUARD_TEST_LONG === 'true' ? 100_000 : 10_000;

function expectWithinLimit({ child }) {
  const [{ resources }] = parseAll(readFileSync('deploy/chart/values.yaml', 'utf8'));
  if (process.platform === 'linux') {
    expect(memoryMiB(child.pid).peak).toBeLessThan(parseInt(resources.limits.memory));
  }
}

describeLive('bad clients', () => {
  const cluster = useCluster();
  const config = o.machineConfig('50-a', {
    ...o.withFiles(o.file('/usr/bin/a', { mode: 644 })),
    kernelArguments: ['hunter2'],
  });
  const held = o.rendered('rendered-worker-held', undefined, config.spec);
  const source = o.payload('mine', config, o.kubeletPayload(1));
  let guard, server;

  beforeAll(async () => {
    await cluster.createAll(
      source,
      o.nodePool('workers', ['mine']),
      o.settledNode('a', held.metadata.name),
    );
    guard = await cluster.guard('--mutation', 'mutable-mirrors,finalizer', '--mode', 'enforce');
    server = { port: guard.port, ca: cluster.plane.authority.cert };
  });
  const expectServing = async () =>
    expect((await post(server, reviewOf('DELETE', held))).response.status.code).toBe(403);

  /** Replaces the value at a random place in a review, or spoils the text itself. */
  function mutated([review, steps, value, cut]) {
    const copy = structuredClone(review);
    let [parent, key] = [copy, 'request'];
    for (const step of steps) {
      const keys = typeof parent[key] === 'object' ? Object.keys(parent[key] ?? {}) : [];
      // Leans towards the objects, which come last.
      if (keys.length > 0) {
        [parent, key] = [
          parent[key],
          keys.at(-1 - (step % (step % 3 ? Math.min(2, keys.length) : keys.length))),
        ];
      }
    }
    parent[key] = value;
    const text = JSON.stringify(copy);
    return cut === null ? text : text.slice(0, cut) + text.slice(cut + 3);
  }

  test('malformed and mutated reviews get a verdict or a 4xx, and no contents are logged', async () => {
    const reviews = [
      reviewOf('DELETE', held),
      reviewOf('DELETE', o.pool('worker', { spec: held.metadata.name })),
      reviewOf('CREATE', config),
      reviewOf('UPDATE', config, o.machineConfig('50-a')),
      reviewOf('UPDATE', o.payload('mine', `${source.data.config}# why\n`), source),
      reviewOf('CREATE', o.nodePool('gpus', ['mine'], { tuning: ['mine'] })),
      reviewOf(
        'CREATE',
        o.kubeletConfig({
          systemReserved: { memory: '1GB' },
          evictionSoft: { 'memory.available': '1%' },
        }),
      ),
      reviewOf(
        'UPDATE',
        o.settledNode('a', 'rendered-other'),
        o.settledNode('a', held.metadata.name),
      ),
    ].map(({ request, ...rest }) => ({ ...rest, request: { ...request, dryRun: true } }));
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.string({ unit: 'binary' }),
      fc.constantFrom(undefined, '', '..', '__proto__', 'constructor'),
    );
    const bodies = fc.sample(
      fc
        .tuple(
          fc.constantFrom(...reviews),
          fc.array(fc.nat(1000), { minLength: 2, maxLength: 8 }),
          value,
          fc.oneof({ weight: 6, arbitrary: fc.constant(null) }, fc.nat(600)),
        )
        .map(mutated),
      { seed: SEED, numRuns: REVIEWS },
    );

    const agent = new https.Agent({ keepAlive: true });
    const statuses = new Map();
    await inParallel(bodies.length, async (index) => {
      const answer = await post({ ...server, agent }, bodies[index], {
        path: index % 10 ? '/validate' : '/mutate',
      });
      statuses.set(answer.status, (statuses.get(answer.status) ?? 0) + 1);
      expect(answer.text, bodies[index]).not.toMatch(/hunter2|internal error/);
      if (answer.status === 200) expect(answer.response.allowed).toBeTypeOf('boolean');
    });
    agent.destroy();

    expect([...statuses.keys()].sort()).toEqual([200, 400]);
    expect(statuses.get(200)).toBeGreaterThan(REVIEWS / 3);
    expect(guard.output).not.toContain('hunter2');
    await expectServing();
  });

  test('slow clients are cut off, and hold up nobody', async () => {
    const head =
      'POST /validate HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nContent-Length: 16000000\r\n\r\n';
    const starts = Array(100).fill(`${head}{"hunter2`);
    const sockets = [...starts, head + ' '.repeat(3_000_000), head + ' '.repeat(3_000_000)].map(
      (start) => {
        const socket = tls.connect({ host: '127.0.0.1', ...server }, () => socket.write(start));
        return socket.on('error', () => undefined).resume();
      },
    );
    const closed = Promise.all(
      sockets.map((socket) => new Promise((resolve) => socket.on('close', resolve))),
    );
    await Promise.all(sockets.map((socket) => once(socket, 'secureConnect')));
    await expectServing();
    expect(sockets.filter((socket) => socket.readableEnded || socket.destroyed)).toEqual([]);
    await closed;
    expect(guard.output).not.toContain('hunter2');
  });

  test("many 16 MiB bodies at once stay under the chart's memory limit", async () => {
    const big = o.configMap('mine', { config: 'x'.repeat(2 ** 23 - 1000) });
    const real = Buffer.from(
      JSON.stringify(reviewOf('UPDATE', { ...big, data: { config: `${big.data.config}y` } }, big)),
    );
    const dense = Buffer.from(`[${'{},'.repeat(2 ** 24 / 3 - 2)}{}]`);
    const deep = Buffer.from('['.repeat(2 ** 24));
    const bodies = Array(8).fill([real, real, dense, deep]).flat();
    const [answers] = await Promise.all([
      Promise.all(bodies.map((body) => post(server, body))),
      expectServing(),
    ]);
    expect(answers.map(({ status }) => status)).toEqual(
      bodies.map((body) => (body === real ? 200 : 413)),
    );

    expectWithinLimit(guard);
    await expectServing();
  });

  test('in a burst of costly writes, each is denied or said to be unchecked, and a delete is decided', async () => {
    const bomb = `data:;base64,${gzipSync(Buffer.alloc(15 * 2 ** 20)).toString('base64')}`;
    const costly = o.withFiles(
      o.file('/etc/a', { mode: 644, contents: { source: bomb, compression: 'gzip' } }),
    );
    const send = (review) => post(server, review, { path: '/validate?timeout=2s' });
    const writes = Array.from({ length: 200 }, (_, index) =>
      send(reviewOf('CREATE', o.machineConfig(`50-${index}`, costly))),
    );
    await expectServing();
    for (const { response } of await Promise.all(writes)) {
      expect(response.status?.message ?? response.warnings.join()).toMatch(
        response.allowed ? /\[cannot-tell\]/ : /\[machineconfig-invalid\]/,
      );
    }
    expectWithinLimit(guard);
  });

  test('a start among large ConfigMaps that pose as mirrors stays under it too', async () => {
    const labels = (...keys) =>
      Object.fromEntries(keys.map((key) => [`${o.HYPERSHIFT}/${key}`, '']));
    await unregisterWebhook(cluster.plane);
    await guard.stop();
    await inParallel(160, (index) =>
      cluster.create(
        o.withMetadata(o.configMap(`large-${index}`, { filler: 'x'.repeat(750_000) }), {
          labels: labels('mirrored-config', 'nto-generated-machine-config', 'kubeletconfig-config'),
          annotations: { filler: 'x'.repeat(250_000) },
        }),
      ),
    );
    const started = await cluster.guard();
    for (const resource of ['"mirrors"', '"generated-kubeletconfigs"']) {
      await expect.poll(() => started.metric('poolguard_informer_objects', resource)).toBe(160);
    }
    expectWithinLimit(started);
  });
});
