import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Indexer } from '../../src/kube/indexer.ts';

test('after any puts and deletes, the index says what a scan would', () => {
  const letter = fc.constantFrom('a', 'b', 'c', 'd');
  const step = fc.record({ name: letter, keys: fc.option(fc.array(letter)) });
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      const indexer = new Indexer((record) => record.keys);
      for (const record of steps) {
        if (record.keys) indexer.put(record);
        else indexer.delete(record);
        for (const key of 'abcd') {
          expect(indexer.byIndex(key)).toEqual(
            indexer.list().filter(({ keys }) => keys.includes(key)),
          );
        }
      }
    }),
    { seed: 1 },
  );
});
