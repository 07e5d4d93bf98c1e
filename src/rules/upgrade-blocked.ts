import { clusterOperators } from '../kinds/cluster-operators.ts';
import { clusterVersions } from '../kinds/cluster-versions.ts';
import { pools } from '../kinds/pools.ts';
import { CannotTell, unlessCannotTell } from '../kube/cannot-tell.ts';
import { isTrue, type Condition } from '../kube/shape.ts';
import { parseRelease } from '../mco/releases.ts';
import type { Rollout } from '../mco/rollout.ts';
import { shellQuote } from '../text/escape.ts';
import type { View } from '../view/view.ts';
import { unpause } from './audit/oc-commands.ts';
import { says } from './audit/quote-reason.ts';
import { readRollouts } from './audit/rollouts.ts';
import { noRoomForNext } from './audit/stalled-nodes.ts';
import { about, asCannotTell, error, warning, type Finding } from './finding.ts';
import type { Rule } from './rule.ts';

const MCO = { name: 'machine-config' };
const REQUIRED_LABEL = 'operator.machineconfiguration.openshift.io/required-for-upgrade';

export const upgradeBlocked: Rule = {
  id: 'upgrade-blocked',
  action: 'deny',
  docs: {
    summary: 'In `audit --upgrade-to`, what will stop or break that upgrade',
    prevents:
      'An upgrade that stops halfway, or leaves nodes behind: stored content that the new release ' +
      'refuses, a degraded or paused pool, a pool whose `maxUnavailable` is used up, and ' +
      "MCO's own `Upgradeable=False`.",
    example: 'poolguard audit --upgrade-to 4.20',
    wayOut: 'Take the step in each finding, until the last line says "ready".',
  },
  on: [],
  reads: [],

  async audit(view, { now, upgradeTo }) {
    if (upgradeTo === undefined) return [];
    const rollouts = (await readRollouts(view, now)).filter(({ pool }) => !pool.terminating);
    return [
      ...rollouts.flatMap((rollout) => about(pools, rollout.pool, examine(rollout))),
      ...(await operatorVerdict(view, upgradeTo, rollouts.some(isDegraded)).catch(asCannotTell)),
    ];
  },
};

function isDegraded({ pool, degraded }: Rollout): boolean {
  const types = ['Degraded', 'NodeDegraded', 'RenderDegraded'];
  return degraded.length > 0 || types.some((type) => isTrue(pool.conditions, type));
}

function examine(rollout: Rollout): Finding[] {
  const { pool, total } = rollout;
  const name = shellQuote(pool.name);
  const findings: Finding[] = [];
  if (isDegraded(rollout)) {
    findings.push(
      error(
        `${name} is Degraded. While any pool is, MCO reports Upgradeable=False, and an upgrade cannot finish.`,
        `Mend its cause first, then wait for it: oc wait mcp ${name} --for=condition=Degraded=False --timeout=1h`,
      ),
    );
  }
  const required = pool.name === 'master' || REQUIRED_LABEL in pool.labels;
  if (pool.paused && (required || total > 0 || pool.machineCount === undefined)) {
    const effect = required
      ? 'the upgrade cannot finish without it'
      : 'the upgrade would finish without its nodes, which stay on the old release';
    const unless = required ? 'Unpause it' : 'Unless that is the plan, unpause it';
    findings.push(error(`${name} is paused, and ${effect}.`, `${unless}: ${unpause(pool)}`));
  }
  return [
    ...findings,
    ...noRoomForNext(rollout).map(({ message, remedy }) => error(message, remedy)),
  ];
}

async function operatorVerdict(
  view: View,
  target: string,
  poolIsDegraded: boolean,
): Promise<Finding[]> {
  const operator = (await view.list(clusterOperators)).get(MCO);
  if (!operator) throw new CannotTell('ClusterOperator machine-config was not found');
  const refusal = operator.conditions.find(
    ({ type, status }) => type === 'Upgradeable' && status === 'False',
  );
  if (!refusal || (refusal.reason === 'DegradedPool' && poolIsDegraded)) return [];

  const remedy = 'Clear what it names. For all that holds the upgrade up: oc adm upgrade';
  return about(clusterOperators, MCO, [
    (await staysInRelease(view, target))
      ? warning(describe(refusal, 'That holds up only an upgrade to the next release.'), remedy)
      : error(describe(refusal, 'The upgrade will not start.'), remedy),
  ]);
}

function describe({ reason, message }: Condition, effect: string): string {
  return `MCO reports Upgradeable=False (${shellQuote(reason)}). ${effect}${says('MCO', message)}`;
}

async function staysInRelease(view: View, target: string): Promise<boolean> {
  const [current] = (await unlessCannotTell(view.list(clusterVersions)))?.list()[0]?.versions ?? [];
  return current !== undefined && parseRelease(current)?.number === parseRelease(target)?.number;
}
