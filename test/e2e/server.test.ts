import { beforeAll, describe, expect, test } from 'vitest';
import { installCrds } from '../../sandbox/crds.ts';
import { describeLive, expectOk, useCluster } from '../support/cluster.ts';
import * as o from '../support/objects.ts';
import { admissionReview, post, reviewOf } from '../support/reviews.ts';
import { crds } from '../support/upstream.ts';

describeLive('the server', () => {
  const cluster = useCluster({ definitions: () => [] });
  const held = o.rendered('rendered-worker-held');
  const unused = o.rendered('rendered-worker-unused');
  let guard;
  const send = (body, options, to = guard) =>
    post({ port: to.port, ca: cluster.plane.authority.cert }, body, options);
  beforeAll(async () => {
    guard = await cluster.guard();
  });

  test('a cluster with no CRDs holds no references, and may gain them later', async () => {
    expect((await send(reviewOf('DELETE', held))).response).toMatchObject({
      uid: 'review-1',
      allowed: true,
    });
    expect(await cluster.apply(o.configMap('plain', { config: 'x' }, 'default'))).toMatchObject({
      status: 0,
      stderr: '',
    });

    await installCrds(cluster.plane.api, crds());
    await cluster.createAll(held, unused, o.pool('worker', { spec: held.metadata.name }));
    expect((await cluster.probeDelete(held)).status).toBe(403);
    await expect
      .poll(() => guard.metric('poolguard_informer_objects', '"machineconfigpools"'))
      .toBe(1);
  });

  describe('bad input', () => {
    const good = reviewOf('DELETE', held);
    test.each([
      ['malformed JSON', '{"secret": hunter2', {}, 400, 'not valid JSON'],
      ['an empty body', '', {}, 400, 'not valid JSON'],
      ['JSON that is no object', 'null', {}, 400, 'the body is missing or wrong'],
      ['another content type', good, { 'content-type': 'text/plain' }, 415, 'application/json'],
      [
        'another review version',
        { ...good, apiVersion: 'admission.k8s.io/v1beta1' },
        {},
        400,
        'apiVersion',
      ],
      ['no uid', admissionReview({ ...good.request, uid: undefined }), {}, 400, 'request.uid'],
      ['an oversized body', '', { 'content-length': 2 ** 24 + 1 }, 413, '16 MiB'],
    ])('%s', async (_what, body, headers, status, says) => {
      const answer = await send(body, { headers });
      expect(answer).toMatchObject({ status, message: expect.stringContaining(says) });
      expect(answer.text + guard.output).not.toContain('hunter2');
    });

    test('an unknown kind passes with a warning', async () => {
      const { response } = await send(
        reviewOf('DELETE', { ...o.nodePool('a'), apiVersion: 'karpenter.sh/v1' }),
      );
      expect(response).toMatchObject({
        allowed: true,
        warnings: [expect.stringContaining('[cannot-tell]')],
      });
    });

    test.each([[null], ['text'], [{ metadata: { annotations: 5 } }], [{}]])(
      'a delete of the shape %j cannot be told',
      async (oldObject) => {
        const { response } = await send(admissionReview({ ...good.request, oldObject }));
        expect(response).toMatchObject({
          allowed: false,
          status: { code: 429, message: expect.stringContaining('[cannot-tell]') },
        });
      },
    );
  });

  test('with no rights it is ready, refuses what cannot be undone, and passes the rest', async () => {
    expectOk(await cluster.kubectl('create', 'serviceaccount', 'powerless'));
    const token = expectOk(await cluster.kubectl('create', 'token', 'powerless')).stdout;
    const blind = await cluster.guard('--kubeconfig', cluster.plane.writeKubeconfig({ token }));
    expect(await blind.metric('poolguard_informer_healthy')).toBe(0);

    const refused = await cluster.probeDelete(unused);
    expect(refused).toMatchObject({
      status: 429,
      message: expect.stringMatching(/\[cannot-tell\].*403 Forbidden/),
    });
    const passed = expectOk(await cluster.apply(o.configMap('plain', { config: 'y' }, 'default')));
    expect(passed.stderr).toMatch(/^Warning: \[cannot-tell\].*NodePools cannot be read.*\n$/);

    expectOk(await cluster.kubectl(.../anyway: oc (.*)/.exec(refused.message)[1].split(' ')));
    expect(await cluster.probeDelete(unused)).toEqual({ status: 200 });
  });

  test('a flag beats its variable, and a later flag an earlier one', async () => {
    const { certDir, kubeconfig } = cluster.plane;
    const env = {
      POOLGUARD_CERT_DIR: certDir,
      KUBECONFIG: kubeconfig,
      POOLGUARD_MODE: 'audit',
      POOLGUARD_PORT: 'tcp://a-service-link:443',
    };
    const verdict = async (...flags) =>
      (await send(reviewOf('DELETE', held), {}, await cluster.serve(flags, env))).response
        .auditAnnotations.verdict;
    expect(await verdict()).toBe('would-deny');
    expect(await verdict('--mode', 'enforce')).toBe('denied');
    expect(
      await verdict(
        '--mode=enforce',
        '--rule',
        'rendered-config-in-use=off',
        '--rule',
        'rendered-config-in-use=warn',
      ),
    ).toBe('warned');
  });

  test('Events tell of denials, would-be denials and overrides, never of dry runs, and are rationed', async () => {
    const { certDir, kubeconfig } = cluster.plane;
    const [enforcing, auditing] = await Promise.all(
      ['enforce', 'audit'].map((mode) =>
        cluster.serve(['--mode', mode, '--cert-dir', certDir, '--kubeconfig', kubeconfig]),
      ),
    );
    const write = (to, name, { dryRun, annotations } = {}) => {
      const review = reviewOf(
        'CREATE',
        o.withMetadata(o.kubeletConfig({ maxPods: -1 }), { name, annotations }),
      );
      return send(admissionReview({ ...review.request, dryRun }), {}, to);
    };
    const events = async () => {
      const { items } = await cluster.plane.api.json(
        '/api/v1/events?fieldSelector=involvedObject.kind=KubeletConfig',
      );
      return items.map(({ reason, involvedObject }) => `${involvedObject.name} ${reason}`).sort();
    };

    await write(enforcing, 'dry', { dryRun: true });
    await write(auditing, 'audited');
    await write(enforcing, 'allowed', {
      annotations: { 'poolguard.dev/allow': 'kubelet-config-invalid' },
    });
    const flood = Array.from({ length: 40 }, (_, index) => `flood-${10 + index}`);
    for (const name of [flood[0], ...flood]) await write(enforcing, name);
    await write(auditing, 'last');
    await expect
      .poll(events)
      .toEqual([
        'allowed Overridden',
        'audited WouldDeny',
        ...flood.slice(0, 29).map((name) => `${name} Denied`),
        'last WouldDeny',
      ]);
  });

  test('audit mode lets a held config go, and says so on one line', async () => {
    const auditor = await cluster.guard('--mode', 'audit');
    const { stderr } = expectOk(await cluster.kubectl('delete', 'mc', held.metadata.name));
    expect(stderr).toMatch(
      /^Warning: \[rendered-config-in-use\] would be denied: .*MachineConfigPool worker.*\n$/,
    );
    expect(
      await auditor.metric('poolguard_decisions_total', 'rendered-config-in-use', 'would-deny'),
    ).toBe(1);
  });
});
