import { keyOf } from '../kube/object.ts';
import type { Result } from '../engine/decision.ts';
import { ALLOW } from '../engine/override.ts';

/** The field names are the JSON output's, and stay. */
export interface Reported {
  readonly rule: string;
  readonly severity: 'error' | 'warning' | 'info';
  readonly object: { readonly kind: string; readonly namespace: string; readonly name: string };
  readonly message: string;
  readonly remedy: string;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
}

export type Subject = Pick<Reported, 'object' | 'file' | 'line'>;

/** What `audit` and `check` found, and what they could not look at. */
export class Report {
  readonly #findings = new Map<string, Reported>();
  readonly #gaps = new Map<string, Set<string>>();

  /** Errors first. */
  get findings(): Reported[] {
    return [...this.#findings.values()].sort(
      (a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'),
    );
  }

  get notChecked(): string[] {
    return [...this.#gaps].map(([cause, rules]) =>
      rules.size > 0 ? `${cause} (${[...rules].join(', ')})` : cause,
    );
  }

  hasGap(rule: string): boolean {
    return [...this.#gaps.values()].some((rules) => rules.has(rule));
  }

  add(finding: Reported): void {
    const { rule, object, message, file, line } = finding;
    this.#findings.set(
      JSON.stringify([rule, object.kind, keyOf(object), message, file, line]),
      finding,
    );
  }

  addGap(cause: string, rule?: string): void {
    const rules = this.#gaps.get(cause) ?? new Set();
    this.#gaps.set(cause, rule ? rules.add(rule) : rules);
  }

  addResult({ rule, outcome, undecided, message, remedy }: Result, subject: Subject): void {
    const severity = outcome === 'denied' ? 'error' : 'warning';
    if (!undecided) {
      const preface = outcome === 'overridden' ? `allowed by ${ALLOW}: ` : '';
      this.add({ rule, severity, ...subject, message: preface + message, remedy });
      return;
    }
    this.addGap(message, rule);
    if (severity === 'warning') return;
    const refusal = `[cannot-tell] This delete cannot be undone, and could not be checked: ${message}.`;
    this.add({
      rule,
      severity,
      ...subject,
      message: refusal,
      remedy: 'Check it against the cluster, with --live.',
    });
  }
}
