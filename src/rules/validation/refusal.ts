import type { Decoding } from '../../kube/conform.ts';
import type { Details, FieldFindings } from './field-findings.ts';

/** What comes of MCO refusing a KubeletConfig or a ContainerRuntimeConfig. */
const EFFECTS = {
  'stops-pools': 'and its pools stop rendering',
  'stops-every-pool': 'and every pool in the cluster stops rendering',
  'stops-nodepool': 'and the NodePool gets no new config',
  'no-pool-yet': 'and a pool that it comes to select will stop rendering',
  ignored: 'and ignores all of it',
};
export type RefusalConsequence = keyof typeof EFFECTS;

/** Words what MCO refuses in one object. That is an error only if it stops something. */
export class Refusals {
  /** For `conform`: MCO refuses an object that it cannot decode. */
  readonly decoding: Decoding = {
    foldCase: true,
    onWrongType: (field, expected) => {
      this.add(field, `is not ${expected}`, 'Quote quantities, and do not quote counts.');
    },
  };

  constructor(
    readonly findings: FieldFindings,
    private readonly kind: string,
    private readonly effect: RefusalConsequence,
  ) {}

  add(field: string, problem: string, remedy: string, details?: Details): void {
    const severity = this.effect.startsWith('stops') ? 'error' : 'warning';
    const consequence = `so MCO refuses the ${this.kind}, ${EFFECTS[this.effect]}`;
    this.findings[severity](field, `${problem}, ${consequence}`, remedy, details);
  }
}
