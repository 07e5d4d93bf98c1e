import { expect, test } from 'vitest';
import { Snapshot } from '../../src/view/snapshot.ts';
import { review } from '../../src/engine/review.ts';
import { kindOf } from '../../src/kube/kinds.ts';
import { readObject } from '../../src/kube/object.ts';
import { RULES } from '../../src/rules/index.ts';

export const NOW = new Date('2026-06-01T12:00:00Z');
export const PERSON = { username: 'admin', groups: ['system:authenticated'] };

/**
 * Puts one write through the engine. The write is `create: object`, `update: [old, new]` or
 * `delete: object`; `cluster` is what else is stored; `unreadable` names kinds that give a 403.
 */
export function decide(write, policy = {}) {
  const [oldObject, object] = write.update ?? [write.delete, write.create];
  const subject = object ?? oldObject;
  const stored = [...(write.cluster ?? []), ...(oldObject ? [oldObject] : [])];
  const view = new Snapshot(
    stored.map((entry) => readObject(entry)),
    ({ kind }) => (write.unreadable?.includes(kind) ? `${kind}s cannot be read` : undefined),
  );
  const request = {
    operation: write.update ? 'UPDATE' : write.create ? 'CREATE' : 'DELETE',
    kind: kindOf(subject),
    name: subject.metadata.name,
    namespace: subject.metadata.namespace,
    user: write.user ?? PERSON,
    cascade: write.cascade,
    time: NOW,
    object,
    oldObject,
  };
  const defaults = { rules: RULES, mode: 'enforce', actions: new Map(), platformUsers: [] };
  return review(request, view, { ...defaults, ...policy });
}

/**
 * Runs one rule over its cases. Beside the write, a case has a `name`, the `verdict`, and text
 * that the answer `says` or `omits`. It may be `undecided` only if it says so.
 */
export function testRule(id, cases) {
  const rules = RULES.filter((rule) => rule.id === id);
  test.each(cases)('$verdict: $name', async (row) => {
    expect(rules).toHaveLength(1);
    const { verdict, results } = await decide(row, { rules });
    const text = results.map(({ message, remedy }) => `${message}\n${remedy}`).join('\n');

    expect(results.filter((result) => result.bug)).toEqual([]);
    expect(verdict, text).toBe(row.verdict);
    expect(
      results.some((result) => result.undecided),
      text,
    ).toBe(row.undecided ?? false);
    for (const phrase of row.says ?? []) expect(text).toContain(phrase);
    // The builders put this word wherever a real object would hold a secret.
    for (const phrase of [...(row.omits ?? []), 'hunter2']) expect(text).not.toContain(phrase);
  });
}
