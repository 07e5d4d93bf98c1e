import { conform } from '../kube/conform.ts';
import { ROLE_LABEL } from '../mco/names.ts';
import { configPayloadFaults, tuningPayloadFaults } from './payload-faults.ts';
import { configKindOf, METADATA, PERFORMANCE_PROFILE, TUNED } from './payload-kinds.ts';
import type { PayloadDocument } from './payload.ts';
import { documentsOf, type PoolConfig } from './pool-config.ts';
import { digestOf } from './source.ts';

/** Whether going from one config to another changes the hash by which the operator rolls nodes. */
export function rollsNodes(before: PoolConfig, after: PoolConfig): 'will' | 'may' | 'no' {
  const [gap] = [...before.gaps, ...after.gaps];
  if (gap) throw gap;
  if (stopsOperator(after)) return 'no';
  // The nodes run whatever came before the broken config, which is no longer known.
  if (stopsOperator(before)) return 'may';
  const differs = (pick: (config: PoolConfig) => string[]): boolean =>
    pick(before).sort().join() !== pick(after).sort().join();

  if (differs(({ config }) => config.flatMap((source) => source.config.documents.map(hashedForm))))
    return 'will';
  if (differs((config) => documentsOf(config, PERFORMANCE_PROFILE).map(specDigest))) return 'will';
  return differs((config) => documentsOf(config, TUNED).filter(makesMachineConfig).map(specDigest))
    ? 'may'
    : 'no';
}

function stopsOperator({ missing, config, tuningConfig }: PoolConfig): boolean {
  const faults = [
    ...config.flatMap(configPayloadFaults),
    ...tuningConfig.flatMap(tuningPayloadFaults),
  ];
  return missing.length > 0 || faults.some(({ type }) => type === 'invalid');
}

function hashedForm(document: PayloadDocument): string {
  const known = configKindOf(document);
  if (!known || known.hashedAsText)
    return digestOf(document.text.replaceAll('\r\n', '\n').replace(/(?<!\n)$/, '\n'));
  const layout = { metadata: METADATA, spec: known.spec };
  const { metadata, spec } =
    conform(document.content, layout, '', { onWrongType: () => undefined }) ?? {};
  // The operator sets the role itself.
  const labels = { ...metadata?.labels, [ROLE_LABEL]: '' };
  return digestOf([document.kind, { annotations: {}, ...metadata, labels }, spec]);
}

function specDigest({ content }: PayloadDocument): string {
  return digestOf(content.spec ?? null);
}

/** A Tuned reaches the machine config only through the kernel arguments of this section. */
function makesMachineConfig({ text }: PayloadDocument): boolean {
  return text.includes('[bootloader]');
}
