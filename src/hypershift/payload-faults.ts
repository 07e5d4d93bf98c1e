import { conform } from '../kube/conform.ts';
import { memoize } from '../kube/memoize.ts';
import { capped, invalid, notingIn, suspect, type Fault } from '../mco/fault.ts';
import { cpuSetFaults } from './cpu-sets.ts';
import {
  configKindOf,
  IMAGE_POLICY_V1,
  METADATA,
  PERFORMANCE_PROFILE,
  supportedForm,
  TUNED,
} from './payload-kinds.ts';
import { isKind, type Payload, type PayloadDocument } from './payload.ts';
import { locate, type PoolFault } from './pool-config.ts';
import type { Source } from './source.ts';

const ACCEPTED = {
  config:
    'spec.config takes MachineConfig, KubeletConfig, ContainerRuntimeConfig, ImageContentSourcePolicy, ImageDigestMirrorSet and ClusterImagePolicy.',
  tuning: 'spec.tuningConfig takes Tuned and PerformanceProfile.',
};

/** What the operator refuses in a ConfigMap that `spec.config` references. */
export const configPayloadFaults = memoize((source: Source): PoolFault[] =>
  capped([
    ...locate(syntaxFaults(source.config), source, 'config'),
    ...source.config.documents.flatMap((document) =>
      locate(configDocumentFaults(document), source, 'config', document.line),
    ),
  ]),
);

/** What the operator refuses in a ConfigMap that `spec.tuningConfig` references. */
export const tuningPayloadFaults = memoize((source: Source): PoolFault[] => {
  const faults = [
    ...syntaxFaults(source.tuning),
    ...source.tuning.documents.flatMap(tuningDocumentFaults),
  ];
  if (faults.length === 0 && source.tuning.documents.length === 0) {
    faults.push(
      invalid(
        '',
        'is missing or empty',
        `Put the manifest under the key "tuning". ${ACCEPTED.tuning}`,
      ),
    );
  }
  return locate(faults, source, 'tuning');
});

function syntaxFaults({ syntaxErrors }: Payload): Fault[] {
  return syntaxErrors.map(({ message }) =>
    invalid('', `cannot be read: its ${message}`, 'Mend the YAML there.'),
  );
}

function configDocumentFaults(document: PayloadDocument): Fault[] {
  const known = configKindOf(document);
  if (!known) return [unknownKind(document, 'config')];
  const faults: Fault[] = [];
  conform(document.content, { metadata: METADATA, spec: known.spec }, '', notingIn(faults));
  if (isKind(document, IMAGE_POLICY_V1)) {
    faults.push(
      suspect(
        'apiVersion',
        'needs an operator of 4.23 or 5.0',
        'On an older one, use config.openshift.io/v1alpha1.',
      ),
    );
  }
  return faults;
}

function tuningDocumentFaults(document: PayloadDocument): Fault[] {
  if (isKind(document, PERFORMANCE_PROFILE)) return cpuSetFaults(document.content);
  return isKind(document, TUNED) ? [] : [unknownKind(document, 'tuning')];
}

function unknownKind(
  { kind, apiVersion, content }: PayloadDocument,
  key: 'config' | 'tuning',
): Fault {
  if (Object.keys(content).length === 0) {
    const fix =
      'Each part between "---" lines needs a manifest: put a comment below the "---", not above it.';
    return invalid('', 'has a part that holds no manifest', fix);
  }
  if (!kind || !apiVersion) return invalid(kind ? 'apiVersion' : 'kind', 'is missing', 'Add it.');
  const form = supportedForm(kind);
  // Anything can stand where a kind should, so only what looks like one is quoted.
  const value = /^[A-Z][A-Za-z]{0,62}$/.test(kind) ? kind : undefined;
  if (form?.key === key) {
    return invalid(
      'apiVersion',
      'is not one that HyperShift takes for this kind',
      'Use the current one.',
      { value, hint: `Write ${form.apiVersion}.` },
    );
  }
  const hint = form && `It belongs under the key "${form.key}". ${ACCEPTED[form.key]}`;
  return invalid('kind', 'is not one that HyperShift takes here', ACCEPTED[key], { value, hint });
}
