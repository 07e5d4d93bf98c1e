import { test } from 'vitest';
import { expectOneLineFailure, poolguard } from '../support/cluster.ts';

test.each([
  [['--rule', 'no-such-rule=warn'], {}, 'no rule "no-such-rule"'],
  [['--rule', 'pool-in-use=maybe'], {}, 'pool-in-use=deny'],
  [['--rule', 'pool-in-use'], {}, 'pool-in-use=deny'],
  [['--mode', 'loud'], {}, 'enforce, audit'],
  [['--port', '70000'], {}, '0 to 65535'],
  [['--namespace', 'a/b'], {}, 'not a valid namespace'],
  [['--prot', '1'], {}, "unknown option '--prot'"],
  [['--mode', '\u001b[2J'], {}, '\\u{1b}'],
  [[], { POOLGUARD_RULE: 'pool-in-use=warn,typo=off' }, 'no rule "typo"'],
  [[], {}, 'no cluster to talk to'],
  [['--kubeconfig', 'missing'], {}, 'cannot read the kubeconfig missing'],
])('serve %j %j stops with one line', async (flags, env, says) => {
  expectOneLineFailure(await poolguard(['serve', '--host', '127.0.0.1', ...flags], { env }), says);
});
