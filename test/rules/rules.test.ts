import { describe } from 'vitest';
import { RULES } from '../../src/rules/index.ts';
import { testRule } from '../support/rule-table.ts';

// An admission rule without a table fails here.
for (const { id } of RULES.filter((rule) => rule.review)) {
  const { cases } = await import(`./cases/${id}.ts`);
  describe(id, () => testRule(id, cases));
}
