import { MACHINE_CONFIG } from '../../hypershift/payload-kinds.ts';
import { isKind, type PayloadDocument } from '../../hypershift/payload.ts';
import type { NodePoolConfig, SourceConfigMap } from '../../hypershift/source.ts';
import { memoize } from '../../kube/memoize.ts';
import { isRecord } from '../../kube/shape.ts';
import { digestConfig, type DigestedConfig } from '../../mco/digest.ts';
import type { Finding } from '../finding.ts';
import type { Context } from '../rule.ts';
import {
  configsIn,
  faultsOfMerge,
  fieldOf,
  refuseMergedFault,
  showsOnlyInMerge,
} from '../validation/machine-config/merged.ts';
import { badSourcesOf, refuseBadSources } from '../validation/machine-config/sources.ts';
import { inSource, targetOf } from './payloads.ts';

interface Input {
  readonly source: SourceConfigMap;
  readonly document: PayloadDocument;
  readonly digested: DigestedConfig;
}

const inputsIn = memoize((source: SourceConfigMap): Input[] =>
  source.config.documents
    .filter((document) => isKind(document, MACHINE_CONFIG))
    .map((document, index) => {
      const { metadata, spec } = document.content;
      const given = isRecord(metadata) && typeof metadata.name === 'string' ? metadata.name : '';
      // Documents may share a name or have none. The suffix tells them apart, and keeps their order.
      const name = [given, source.name, String(index).padStart(3, '0')].join(' ');
      return { source, document, digested: digestConfig({ metadata: { name }, spec }) };
    }),
);

/** What is wrong once a NodePool's MachineConfigs are merged. MCO's own cannot be seen from here. */
export function checkMergedPayloads(config: NodePoolConfig, context: Context): Finding[] {
  const inputs = [...new Set(config.config)].flatMap((source) => inputsIn(source));
  const merged = faultsOfMerge(
    inputs.map(({ digested }) => digested),
    targetOf(config, context).versions,
  )
    // A NodePool's rendered config is never stored in etcd.
    .filter(({ type }) => type !== 'too-large');
  return inputs.flatMap(({ source, document: { content, line }, digested }) => {
    const target = targetOf(config, context, source);
    return inSource(source, { key: 'config', line }, target, (found) => {
      refuseBadSources(badSourcesOf(content), { ...target, merged, complete: false }, found);
      for (const fault of merged) {
        if (!configsIn(fault).includes(digested.name) || !showsOnlyInMerge(fault, content)) {
          continue;
        }
        const field = fieldOf(content, fault);
        // Only its own paths are quoted: the others may be in another ConfigMap.
        refuseMergedFault(
          { type: fault.type, from: [], path: field ? fault.path : '' },
          { field },
          found,
        );
      }
    });
  });
}
