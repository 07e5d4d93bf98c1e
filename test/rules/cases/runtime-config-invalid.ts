import * as o from '../../support/objects.ts';
import * as p from '../../support/pool-objects.ts';
import { poolScopedCases } from '../../support/pool-scoped-cases.ts';

const pair = (bad, good, ...says) => [
  { verdict: 'denied', name: JSON.stringify(bad), create: p.runtimeConfig(bad), says },
  { verdict: 'allowed', name: JSON.stringify(good), create: p.runtimeConfig(good) },
];
const first = (values) => p.numbered(p.runtimeConfig(values), 'first', '');
const store = (path) => p.runtimeConfig({ additionalImageStores: [{ path }] });

export const cases = [
  ...pair(
    { pidsLimit: -1 },
    { pidsLimit: 0 },
    'pidsLimit ("-1")',
    'stop rendering',
    'podPidsLimit',
  ),
  ...pair({ pidsLimit: 19 }, { pidsLimit: 20 }),
  ...pair({ pidsLimit: '2048' }, { pidsLimit: 2048 }),
  ...pair({ logSizeMax: '8Ki' }, { logSizeMax: 8193 }),
  ...pair({ logSizeMax: '50m' }, { logSizeMax: '-1' }),
  ...pair({ overlaySize: '-1G' }, { overlaySize: '0' }),
  ...pair({ overlaySize: '10GB' }, { overlaySize: '10G' }),
  ...pair({ logLevel: 'warning' }, { logLevel: 'warn' }, 'Use one of'),
  ...pair({ defaultRuntime: 'kata' }, { defaultRuntime: 'crun' }),
  ...[
    ['denied', '4.22.0', 'var/images'],
    ['denied', '4.22.0', '/var//images'],
    ['allowed', '4.22.0', '/var/images'],
    ['allowed', '4.21.0', 'var/images'],
  ].map(([verdict, version, path]) => ({
    verdict,
    name: `a store at ${path} on ${version}`,
    cluster: [o.clusterVersion(version)],
    create: store(path),
  })),
  ...poolScopedCases(p.runtimeConfig, { pidsLimit: -1 }, { pidsLimit: 2048 }),
  ...p.neverInTheWayOfSpec(p.runtimeConfig({ pidsLimit: -1 }), p.runtimeConfig({})),
  {
    verdict: 'warned',
    name: 'one of two faults is mended',
    update: [
      p.runtimeConfig({ pidsLimit: -1, logLevel: 'all' }),
      p.runtimeConfig({ pidsLimit: -1 }),
    ],
  },
  {
    verdict: 'allowed',
    name: 'different settings combine',
    cluster: [first({ pidsLimit: 2048, overlaySize: '10G' })],
    create: p.runtimeConfig({ logLevel: 'debug', overlaySize: '0' }),
  },
  {
    verdict: 'warned',
    name: 'the same setting does not',
    cluster: [first({ pidsLimit: 2048 })],
    create: p.runtimeConfig({ pidsLimit: 4096 }),
    says: ['ContainerRuntimeConfig first', 'pidsLimit'],
  },
  {
    verdict: 'warned',
    name: 'nor do the storage settings',
    cluster: [first({ overlaySize: '10G' })],
    create: store('/var/images'),
    says: ['overlaySize'],
  },
];
