import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Indexer } from '../../src/kube/indexer.ts';

test('after any puts and deletes, the index says what a scan would', () => {
  const letter = fc.constantFrom('a', 'b', 'c', 'd');
  const step = fc.record({ name: letter, keys: fc.option(fc.array(letter)) });
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      const table = new Indexer({ indexKeys: (record) => record.keys });
      for (const record of steps) {
        if (record.keys) table.put(record);
        else table.delete(record);
        for (const key of 'abcd') {
          expect(table.find(key)).toEqual(table.all().filter(({ keys }) => keys.includes(key)));
        }
      }
    }),
    { seed: 1 },
  );
});
