import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { SharedRead } from '../../src/view/live/shared-read.ts';

beforeAll(() => void vi.useFakeTimers({ toFake: ['setTimeout'] }));
afterAll(() => void vi.useRealTimers());
const afterTheRest = () => vi.advanceTimersByTimeAsync(250);

function harness() {
  const reads = [];
  const shared = new SharedRead(
    (signal) =>
      new Promise((resolve, reject) => {
        reads.push({ resolve, reject });
        signal.addEventListener('abort', () => reject(new Error('aborted')));
      }),
  );
  const ask = (arrived = performance.now(), signal = new AbortController().signal) =>
    shared.since(arrived, signal);
  return { reads, ask };
}

test('callers that arrive during a read share the next one, never that one', async () => {
  const { reads, ask } = harness();
  const answers = [ask(), ask(), ask()];
  reads[0].resolve('old');
  await afterTheRest();
  reads[1].resolve('new');
  expect(await Promise.all(answers)).toEqual(['old', 'new', 'new']);
  expect(reads).toHaveLength(2);
});

test('a caller that arrived before a read began joins it', async () => {
  const { reads, ask } = harness();
  const arrived = performance.now() - 1;
  const answers = [ask(), ask(arrived)];
  reads[0].resolve('one');
  expect(await Promise.all(answers)).toEqual(['one', 'one']);
});

test('in a burst, callers gather between reads; a lone one never waits', async () => {
  const { reads, ask } = harness();
  const [first, second] = [ask(), ask()];
  reads[0].resolve('old');
  await first;
  const third = ask();
  expect(reads).toHaveLength(1);
  await afterTheRest();
  reads[1].resolve('new');
  expect(await Promise.all([second, third])).toEqual(['new', 'new']);

  void ask();
  expect(reads).toHaveLength(3);
});

test('a failed read fails only its own callers', async () => {
  const { reads, ask } = harness();
  const [first, second] = [ask(), ask()];
  reads[0].reject(new Error('reset'));
  await expect(first).rejects.toThrow('reset');
  await afterTheRest();
  reads[1].resolve('fine');
  expect(await second).toBe('fine');
});

test('a read that hangs is dropped when its last caller gives up', async () => {
  const { reads, ask } = harness();
  const patience = new AbortController();
  const [first, second] = [ask(undefined, patience.signal), ask()];
  patience.abort();
  await expect(first).rejects.toThrow('timed out');
  await afterTheRest();
  reads[1].resolve('fresh');
  expect(await second).toBe('fresh');
});
