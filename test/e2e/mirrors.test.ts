import { beforeAll, expect, test } from 'vitest';
import { describeLive, expectOk, useCluster } from '../support/cluster.ts';
import * as o from '../support/objects.ts';

describeLive('immutable mirrors', () => {
  const cluster = useCluster();
  let guard;
  beforeAll(async () => {
    guard = await cluster.guard('--rule', 'nodepool-rollout=off');
  });

  let total = 0;
  async function mirrored({ immutable = true } = {}) {
    const namespace = `team-${++total}`;
    const source = o.configMap('kubelet', { config: o.kubeletPayload(250) }, namespace);
    const pool = o.nodePool('workers', ['kubelet'], { namespace });
    const mirror = o.mirror(source, pool, immutable);
    expectOk(await cluster.kubectl('create', 'namespace', namespace));
    expectOk(await cluster.apply(source));
    await cluster.createAll(pool, mirror);
    await expect.poll(() => guard.metric('poolguard_informer_objects', '"mirrors"')).toBe(total);
    await expect.poll(() => guard.metric('poolguard_informer_objects', '"nodepools"')).toBe(total);
    /** What the API server says when the operator copies `data` into the mirror. */
    const copy = (data) =>
      cluster.call('PUT', mirror, { ...mirror, data }, '?dryRun=All').then(
        () => 'stored',
        (error) => error.message,
      );
    return { namespace, source, pool, copy };
  }

  const payload = o.kubeletPayload(250);
  test.each([
    ['a value', { config: o.kubeletPayload(500) }],
    ['a comment', { config: `${payload}# why\n` }],
    ['white space', { config: payload.replace('maxPods: ', 'maxPods:  ') }],
    ['the trailing newline', { config: payload.trimEnd() }],
    ['an unrelated key', { config: payload, notes: 'x' }],
    ['a key named __proto__', { config: payload, ['__proto__']: 'x' }],
    [
      'a MachineConfig beside it',
      { config: `${payload}---\n${JSON.stringify(o.machineConfig('extra'))}` },
    ],
  ])('an edit of %s is refused, and the API server would refuse its copy', async (_what, data) => {
    const { namespace, source, copy } = await mirrored();
    const { stderr, status } = await cluster.apply({ ...source, data });
    expect(status).toBe(1);
    expect(stderr).toContain('[immutable-mirror]');
    expect(stderr).toContain(`NodePool workers: mirror ${namespace}-example/kubelet-workers`);
    expect(await copy(data)).toContain('field is immutable when `immutable` is set');
  });

  test('an edit with a mutable mirror passes, and so does its copy', async () => {
    const { source, copy } = await mirrored({ immutable: false });
    const data = { config: o.kubeletPayload(500) };
    expect(await cluster.apply({ ...source, data })).toMatchObject({ status: 0, stderr: '' });
    expect(await copy(data)).toBe('stored');
  });

  test('a stuck pool only warns, and the revert heals it', async () => {
    const { source, copy } = await mirrored();
    const withPods = (pods) => ({ ...source, data: { config: o.kubeletPayload(pods) } });
    expectOk(
      await cluster.apply(
        o.annotated(withPods(500), { 'poolguard.dev/allow': 'immutable-mirror' }),
      ),
    );
    expect(expectOk(await cluster.apply(withPods(110))).stderr).toContain(
      'Warning: [immutable-mirror]',
    );
    expect(await cluster.apply(source)).toMatchObject({ status: 0, stderr: '' });
    expect(await copy(source.data)).toBe('stored');
  });

  test('re-creating the source with other data is refused, and the remedy works', async () => {
    const { source, pool } = await mirrored();
    const edited = { ...source, data: { config: o.kubeletPayload(500) } };
    await cluster.remove(source);
    await expect(cluster.create(edited)).rejects.toThrow('[immutable-mirror]');

    await cluster.create(o.withMetadata(edited, { name: 'kubelet-v2' }));
    const swapped = await cluster.patch(pool, { spec: { config: [{ name: 'kubelet-v2' }] } });
    expect(swapped.spec.config).toEqual([{ name: 'kubelet-v2' }]);
  });

  test('a review of 12 MB is answered', async () => {
    const { source } = await mirrored();
    const big = await cluster.create(
      o.configMap('big', { config: '<'.repeat(1_040_000) }, source.metadata.namespace),
    );
    const labelled = await cluster.patch(big, { metadata: { labels: { a: 'b' } } });
    expect(labelled.metadata.labels).toEqual({ a: 'b' });
    await expect
      .poll(() => guard.logged('decision').at(-1))
      .toMatchObject({ name: 'big', operation: 'UPDATE', verdict: 'allowed' });
  });
});
