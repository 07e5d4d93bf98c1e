import { beforeAll, expect, test } from 'vitest';
import {
  decodeMetadataList,
  METADATA_LIST,
  PROTOBUF,
} from '../../src/kube/client/metadata-list.ts';
import { acceptFor, pathOf } from '../../src/kube/client/paths.ts';
import { Kinds } from '../../src/kube/kinds.ts';
import { readObject } from '../../src/kube/object.ts';
import { nodes } from '../../src/mco/nodes.ts';
import { describeLive, useCluster } from '../support/cluster.ts';
import * as o from '../support/objects.ts';

describeLive('a list of metadata in binary form', () => {
  const cluster = useCluster();
  const binary = async (path, accept = acceptFor(nodes, METADATA_LIST, [PROTOBUF])) =>
    Buffer.concat(await (await cluster.plane.api.stream(path, { accept })).toArray());
  const metadataIn = ({ items }) => [...items].map((item) => readObject(item).metadata);

  const everyAnnotation = {
    currentConfig: 'rendered-infra-1',
    desiredConfig: 'rendered-infra-2',
    firstPivotConfig: 'rendered-infra-0',
    customPoolLabelsApplied: '',
    state: 'Degraded',
  };

  beforeAll(async () => {
    const owner = await cluster.create(o.pool('worker'));
    const metadata = {
      labels: { empty: '', constructor: 'a' },
      annotations: { text: 'größer → 🙂\n', empty: '' },
    };
    await cluster.createAll(
      o.terminating(o.withMetadata(o.rendered('rendered-worker-1', owner), metadata)),
      o.machineConfig('50-a'),
      o.settledNode('a', 'rendered-worker-1'),
      o.annotated(o.node('b', { ...everyAnnotation, reason: 'größer' }), {
        'machineconfiguration.openshift.io/statE': 'a near miss',
        'machineconfiguration.openshift.io/stat': 'a prefix',
      }),
      o.configMap('namespaced', {}),
    );
  });

  test.each([Kinds.MachineConfig, Kinds.Node, Kinds.ConfigMap, Kinds.NodePool])(
    '$plural read as they do from JSON',
    async (kind) => {
      expect(metadataIn(decodeMetadataList(await binary(pathOf(kind))))).toEqual(
        metadataIn(await cluster.plane.api.json(pathOf(kind))),
      );
    },
  );

  test('a Node reduces to the same record when all else is stepped over', async () => {
    const recordsIn = ({ items }) => [...items].map((item) => nodes.reduce(readObject(item)));
    const bytes = await binary(pathOf(Kinds.Node));
    const skimmed = () => decodeMetadataList(bytes, nodes.onlyAnnotations);
    expect(recordsIn(skimmed())).toEqual(
      recordsIn(await cluster.plane.api.json(pathOf(Kinds.Node))),
    );
    expect(JSON.stringify(metadataIn(skimmed()))).not.toMatch(/near miss|prefix/);
  });

  test('one page leads to the next', async () => {
    const page = async (token) =>
      decodeMetadataList(await binary(`${pathOf(Kinds.Node)}?limit=1&continue=${token}`));
    const first = await page('');
    const last = await page(first.metadata.continue);
    expect([first, last].flatMap(metadataIn).map(({ name }) => name)).toEqual(['a', 'b']);
    expect(last.metadata.continue).toBe('');
  });

  test('one that is cut short, or of another kind, never reads as fewer objects', async () => {
    const countIn = (bytes) => {
      try {
        return metadataIn(decodeMetadataList(bytes)).length;
      } catch (error) {
        return error.message;
      }
    };
    const refusal = 'the answer is not a list of metadata';
    const whole = await binary(pathOf(Kinds.Node));
    const cuts = Array.from({ length: whole.length + 1 }, (_, end) => whole.subarray(0, end));
    expect(new Set(cuts.map(countIn))).toEqual(new Set([refusal, 2]));
    for (const accept of [PROTOBUF, 'application/json']) {
      expect(countIn(await binary(pathOf(Kinds.Node), accept))).toBe(refusal);
    }
  });
});
