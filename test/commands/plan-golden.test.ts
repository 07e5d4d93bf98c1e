import { describe, expect, test } from 'vitest';
import { BASE_IMAGE, EXTENSIONS_IMAGE, goldenPlans, RELEASES } from '../support/golden-plans.ts';
import * as o from '../support/objects.ts';
import { planOf } from '../support/plans.ts';
import * as p from '../support/pools.ts';

const controllerConfig = {
  apiVersion: `${o.MCO}/v1`,
  kind: 'ControllerConfig',
  metadata: { name: 'machine-config-controller' },
  spec: { baseOSContainerImage: BASE_IMAGE, baseOSExtensionsContainerImage: EXTENSIONS_IMAGE },
};

describe.each(RELEASES)('plan agrees with MCO on $version', ({ version }) => {
  // The model's own test runs every case on every release.
  const cases = goldenPlans(version).filter(
    ({ otherReleases = {} }) => version === '4.20' || Object.keys(otherReleases ?? {}).length > 0,
  );

  test.each(cases)('$name', async ({ pool, before, after, policy, expected, outcome, ...mco }) => {
    const settings = [controllerConfig, ...(policy ? [p.disruptionPolicy(policy)] : [])];
    const running = [
      p.labelledPool(pool, { spec: mco.renderedBeforeName }),
      o.rendered(mco.renderedBeforeName, undefined, mco.renderedBefore),
      p.withRoles(o.settledNode('a', mco.renderedBeforeName), pool),
    ];
    const withDump = { apply: after, base: before, cluster: [running, settings, before] };
    const alone = { apply: [after, settings], base: [before, settings] };

    for (const input of [withDump, alone]) {
      const { pools, report } = await planOf({ ...input, release: version });
      const planned = pools.find(({ name }) => name === pool);
      expect([...report.failures]).toEqual([]);
      expect(planned.outcome, planned.notChecked.join()).toBe(outcome);
      if (outcome === 'blocked') {
        expect(report.findings.filter(({ rule }) => rule !== 'machineconfig-suspect')).not.toEqual(
          [],
        );
      }
      const names = (type) => planned.changes.filter((c) => c.type === type).map((c) => c.name);
      if (expected.changedFiles) expect(names('file')).toEqual(expected.changedFiles);
      if (expected.changedUnits) expect(names('unit')).toEqual(expected.changedUnits);
    }
  });
});
