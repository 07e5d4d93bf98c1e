import { machineConfigs } from '../kinds/machine-configs.ts';
import { nodes, type Node } from '../kinds/nodes.ts';
import { pools } from '../kinds/pools.ts';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { onNode, unfetchedConfig } from '../mco/degradation.ts';
import { isBuiltInPool, poolInName } from '../mco/names.ts';
import { NODE_COPY } from '../mco/restoration.ts';
import { shellQuote } from '../text/escape.ts';
import { listing, named } from '../text/phrases.ts';
import {
  describeReferrers,
  isConfigMissing,
  readReferences,
  REFERRER_KINDS,
  type Referrers,
} from '../view/referrers.ts';
import type { View } from '../view/view.ts';
import { asCannotTell, cannotTell, error, type Finding } from './finding.ts';
import type { Rule } from './rule.ts';

/** What a hosted cluster's Nodes hold in place of a name. A dump may mix them with the others. */
const PAYLOAD_HASH = /^[0-9a-f]{8,}$/;

export const renderedConfigMissing: Rule = {
  id: 'rendered-config-missing',
  action: 'deny',
  docs: {
    summary: 'A live reference to a MachineConfig that does not exist',
    prevents:
      "The damage often shows late: at a daemon's next start, when a machine joins, or in the " +
      'next upgrade. One missing config is one finding, however many nodes need it. A mismatch ' +
      'at bootstrap looks the same, and is told apart.',
    example: 'poolguard audit --from examples/incidents/rendered-config-deleted',
    wayOut:
      'Run the command in the finding, which restores the config from a node that holds a copy.',
  },
  on: [],
  reads: [...REFERRER_KINDS, machineConfigs],

  async audit(view) {
    // Asked first, so that a dump without them says so even if it shows no reference.
    await view.list(machineConfigs);
    const references = await readReferences(view);
    const all = (await unlessCannotTell(view.list(nodes)))?.list() ?? [];
    const names = new Set([
      ...references.configs(),
      ...all.flatMap((node) => unfetchedConfig(node) ?? []),
    ]);

    const damage: Finding[] = references.cannotTell.map(({ message }) => ({
      ...cannotTell(message),
      object: { kind: 'MachineConfig', name: '' },
    }));
    for (const name of [...names].filter((each) => !PAYLOAD_HASH.test(each)).sort()) {
      const findings = await examine(view, name, references.referrersOf(name), all).catch(
        asCannotTell,
      );
      damage.push(
        ...findings.map((finding) => ({ ...finding, object: { kind: 'MachineConfig', name } })),
      );
    }
    return damage;
  },
};

async function examine(
  view: View,
  name: string,
  referrers: Referrers[],
  all: readonly Node[],
): Promise<Finding[]> {
  if (!(await isConfigMissing(view, name))) return [];
  const degraded = all.filter((node) => unfetchedConfig(node) === name);
  const needs = describeReferrers(referrers);
  if (degraded.length > 0) needs.push(`${named('Node', degraded)}: Degraded for want of it`);
  const copies = nodesWithCopy(name, all, degraded);

  if (copies[0] && (await isFromBootstrap(view, name))) {
    const cause =
      'was rendered at bootstrap, and the cluster renders something else. Nobody deleted it';
    const diff = onNode(copies[0].name, 'cat /etc/machine-config-daemon/bootstrapconfigdiff');
    return [
      error(
        listing(`${shellQuote(name)} ${cause}. It is needed by:`, needs),
        `Mend the install manifest that differs, and install again. To see the difference: ${diff}`,
      ),
    ];
  }
  return [
    error(
      listing(`${shellQuote(name)} is gone, and is needed by:`, needs),
      remedyFor(name, copies),
    ),
  ];
}

/** No rollout has ever finished, and the nodes came up on a config that their pool does not name. */
async function isFromBootstrap(view: View, config: string): Promise<boolean> {
  const all = await unlessCannotTell(view.list(pools));
  const pool = all?.get({ name: poolInName(config) ?? '' });
  if (!pool || !isBuiltInPool(pool.name) || pool.specConfig === config) return false;
  // A worker pool that was deleted and made again has an empty status too, but the masters' is not.
  return !pool.statusConfig && !all?.get({ name: 'master' })?.statusConfig;
}

/** A node keeps the last config that it wrote, which during an update may be either of the two. */
function nodesWithCopy(name: string, all: readonly Node[], degraded: Node[]): Node[] {
  const settled = all.filter(
    ({ currentConfig, desiredConfig }) => currentConfig === name && desiredConfig === name,
  );
  if (settled.length > 0) return settled;
  return [
    ...new Set([
      ...all.filter((node) => node.currentConfig === name),
      ...degraded,
      ...all.filter((node) => node.desiredConfig === name),
    ]),
  ];
}

function remedyFor(name: string, copies: Node[]): string {
  const [first] = copies;
  if (!first) {
    return (
      "No node has a copy. MCO renders a pool's target again by itself, once its inputs are valid. " +
      'Any other config has to come from a backup or an older must-gather: poolguard restore -f FILE'
    );
  }
  const sure = first.currentConfig === name && first.desiredConfig === name;
  return (
    `A copy ${sure ? 'is' : 'may be'} on ${named('Node', copies)}. This restores it (leave out --confirm to see the plan first):\n` +
    `${onNode(first.name, `cat ${NODE_COPY}`)} | poolguard restore -f - --confirm`
  );
}
