import pino from 'pino';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../../sandbox/processes.ts';
import { inParallel } from '../../sandbox/store.ts';
import { mirrors } from '../../src/kinds/config-maps.ts';
import { nodes } from '../../src/kinds/nodes.ts';
import { ApiClient } from '../../src/kube/client/api-client.ts';
import { loadKubeConfig } from '../../src/kube/client/kubeconfig.ts';
import { Informer, INFORMER_TIMING } from '../../src/view/live/informer.ts';
import { describeLive, useCluster } from '../support/cluster.ts';
import { FaultProxy } from '../support/fault-proxy.ts';
import * as o from '../support/objects.ts';

describeLive('the informer', () => {
  const cluster = useCluster({ definitions: () => [] });
  let proxy;
  beforeAll(async () => {
    // With no watch cache, a watch is at the mercy of etcd's compaction.
    await cluster.plane.stopApiServer();
    await cluster.plane.startApiServer({ 'watch-cache': false, 'etcd-compaction-interval': '5s' });
    proxy = await FaultProxy.start(cluster.plane);
  });
  afterAll(() => proxy?.stop());

  async function run(resource, timing) {
    const { plane } = cluster;
    const api = new ApiClient(
      loadKubeConfig({
        kubeconfig: plane.writeKubeconfig({ token: plane.adminToken }, proxy.port),
      }),
    );
    const informer = new Informer(api, resource, pino({ level: 'silent' }), {
      ...INFORMER_TIMING,
      ...timing,
    });
    const stop = new AbortController();
    expect(() => informer.store).toThrow('not been read yet');
    proxy.requests = [];
    const running = informer.run(stop.signal);
    onTestFinished(() => {
      stop.abort();
      return running;
    });
    await waitFor('it has synced', () => informer.store);
    return informer;
  }
  const lists = () => proxy.requests.filter((path) => !path.includes('watch=true'));

  test('it lists in pages, follows changes, and keeps no body', async () => {
    const mirror = (index) =>
      o.mirror(o.configMap(`source-${index}`, { config: 'hunter2' }), o.nodePool('workers'));
    await inParallel(260, (index) => cluster.create(mirror(index)));
    await cluster.create(o.configMap('ordinary', {}));
    const informer = await run(mirrors);
    expect(informer.store.size).toBe(260);
    expect(lists().at(-1)).toContain('continue=');

    await cluster.remove(mirror(0));
    await cluster.patch(mirror(1), { metadata: { labels: null } });
    await expect.poll(() => informer.store.size).toBe(258);
    expect(JSON.stringify(informer.store.list())).not.toContain('hunter2');
  });

  test('a list or a watch that is told to come back in a second is no failure', async () => {
    proxy.turnAway = 2;
    const informer = await run(nodes, { watchSeconds: 2 });
    await cluster.create(o.node('first'));
    await expect.poll(() => informer.store.get({ name: 'first' })).toBeDefined();

    proxy.turnAway = 2;
    await expect.poll(() => proxy.turnAway).toBe(0);
    await cluster.create(o.node('second'));
    await expect.poll(() => informer.store.get({ name: 'second' })).toBeDefined();
    expect(informer.state).toMatchObject({ health: 'synced', failures: 0 });
  });

  test('after a compaction it meets a 410, and lists again without ever being blind', async () => {
    const informer = await run(nodes, { watchSeconds: 2 });
    let writes = 0;
    await expect
      .poll(async () => {
        await cluster.create(o.configMap(`noise-${writes++}`, {}));
        return lists().length;
      })
      .toBeGreaterThan(1);
    await cluster.create(o.node('after'));
    await expect.poll(() => informer.store.get({ name: 'after' })).toBeDefined();
    expect(informer.state).toMatchObject({ health: 'synced', failures: 0 });
  });

  test('a periodic relist corrects the cache, and counts what it corrected', async () => {
    const informer = await run(nodes, { watchSeconds: 1, relistMs: 1 });
    informer.store.put({ name: 'phantom' });
    await expect.poll(() => informer.state.drift).toBe(1);
    expect(informer.store.get({ name: 'phantom' })).toBeUndefined();
  });
});
