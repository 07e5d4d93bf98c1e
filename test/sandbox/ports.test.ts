import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { reservePort } from '../../sandbox/ports.ts';
import { LOOPBACK, run } from '../../sandbox/processes.ts';

async function listen(port) {
  const server = createServer().listen(port, LOOPBACK);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return server.address().port;
}

test('a server can listen on a reserved port', async () => {
  const port = await reservePort();
  expect(await listen(port)).toBe(port);
});

test('a port that a server listens on is passed over', async () => {
  const taken = await listen(0);
  expect(await reservePort(taken)).toBeGreaterThan(taken);
});

test('an idle port is not reserved again, by this process or another', async () => {
  const port = await reservePort();
  expect(await reservePort(port)).toBeGreaterThan(port);

  const script = `import('./sandbox/ports.ts').then((m) => m.reservePort(${port})).then(String).then(console.log)`;
  const { stdout, stderr } = await run(process.execPath, ['--import', 'tsx', '--eval', script]);
  expect(Number(stdout), stderr).toBeGreaterThan(port);
});

test.runIf(process.platform === 'linux')('the kernel never hands out a reserved port', async () => {
  const lowest = parseInt(readFileSync('/proc/sys/net/ipv4/ip_local_port_range', 'utf8'));
  expect(await reservePort()).toBeLessThan(lowest);
});
