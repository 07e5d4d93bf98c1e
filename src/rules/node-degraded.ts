import { machineConfigs } from '../kinds/machine-configs.ts';
import { nodes, type Node } from '../kinds/nodes.ts';
import { unlessCannotTell } from '../kube/cannot-tell.ts';
import { diagnose, isDegraded, unfetchedConfig } from '../mco/degradation.ts';
import { named } from '../text/phrases.ts';
import { isConfigMissing } from '../view/referrers.ts';
import { error } from './finding.ts';
import type { Rule } from './rule.ts';

export const nodeDegraded: Rule = {
  id: 'node-degraded',
  action: 'deny',
  docs: {
    summary: 'A Degraded or Unreconcilable node, with its likely cause and next step',
    prevents:
      'Guesswork: the force file, the usual first try, helps with only one of the causes. Nodes ' +
      'with the same cause are one finding. Those that lack a config are left to `rendered-config-missing`.',
    example: 'poolguard audit --from examples/incidents/os-image-not-booted',
    wayOut: 'Take the step in the finding.',
  },
  on: [],
  reads: [nodes, machineConfigs],

  async audit(view) {
    const groups = new Map<string, [Node, ...Node[]]>();
    for (const node of (await view.list(nodes)).list().filter(isDegraded)) {
      const config = unfetchedConfig(node);
      if (config && (await unlessCannotTell(isConfigMissing(view, config)))) continue;
      const verdict = `${node.state}: ${diagnose(node.reason).cause}`;
      const group = groups.get(verdict);
      if (group) group.push(node);
      else groups.set(verdict, [node]);
    }
    return [...groups].map(([verdict, group]) => {
      const [{ name, reason, currentConfig }] = group;
      const message = `${named('Node', group)} ${group.length === 1 ? 'is' : 'are each'} ${verdict}.`;
      return {
        ...error(message, diagnose(reason).nextStep(name, currentConfig)),
        object: { kind: 'Node', name },
      };
    });
  },
};
