import { CANNOT_TELL, type JudgedFinding } from '../../engine/judge.ts';
import { keyOf } from '../../kube/object.ts';
import type { ObjectReference } from '../../rules/finding.ts';

/**
 * These say what is wrong with an object, and not that a pool has stopped for it, which matters
 * more. So they are told inside the finding about the stall.
 */
const DETAILS = ['kubelet-config-invalid', 'runtime-config-invalid'];
/** These only warn, or may, and so cannot stand in for a stall either. */
const WARNING_DETAILS = ['nodepool-config-missing', 'machineconfig-irreconcilable'];

/**
 * A stalled pool and the fault that stalls it are found by different rules. Keeps the finding that
 * lies nearer the root, unless that would turn an error into a warning.
 */
export function onePerCause(findings: readonly JudgedFinding[]): JudgedFinding[] {
  const absorbed = new Set<JudgedFinding>();
  const kept = findings.flatMap((stall) => {
    const related = stall.causes ? relatedTo(stall, findings) : [];
    const details = related.filter((other) => isDetailOf(stall, other));
    if (related.some((other) => other.severity === 'error' && !details.includes(other))) return [];
    if (details.length === 0) return [stall];

    for (const detail of details) absorbed.add(detail);
    const lines = (part: 'message' | 'remedy'): string[] => [
      ...new Set(details.map((detail) => detail[part])),
    ];
    const message = [stall.message, ...lines('message')].join('\n');
    return [{ ...stall, message, remedy: [...lines('remedy'), stall.remedy].join('\n') }];
  });
  return kept.filter((finding) => !absorbed.has(finding));
}

export function isAbout(
  { object, affects = [] }: JudgedFinding,
  ids: ReadonlySet<string>,
): boolean {
  return [object, ...affects].some((each) => each && ids.has(idOf(each)));
}

export function idOf(object: ObjectReference): string {
  return `${object.kind} ${keyOf(object)}`;
}

function relatedTo(stall: JudgedFinding, findings: readonly JudgedFinding[]): JudgedFinding[] {
  const causes = new Set(stall.causes?.map(idOf));
  return findings.filter(
    (other) =>
      ![stall.rule, 'upgrade-blocked'].includes(other.rule) &&
      other.severity !== CANNOT_TELL &&
      isAbout(other, causes),
  );
}

function isDetailOf(stall: JudgedFinding, { rule, severity }: JudgedFinding): boolean {
  if (DETAILS.includes(rule)) return stall.rule === 'pool-stalled' || severity === 'warning';
  return severity === 'warning' && WARNING_DETAILS.includes(rule);
}
