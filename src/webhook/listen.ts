import type { AddressInfo, Server } from 'node:net';
import { isRecord } from '../kube/shape.ts';
import { messageOf } from '../text/escape.ts';

interface App {
  readonly server: Server;
  listen(options: { host: string; port: number }): Promise<unknown>;
}

/** With no host, listens on every address, of both families where IPv6 is on. Returns the port. */
export async function listen(app: App, host: string | undefined, port: number): Promise<number> {
  try {
    await app.listen({ host: host ?? '::', port });
  } catch (error) {
    const noIPv6 =
      isRecord(error) && ['EAFNOSUPPORT', 'EADDRNOTAVAIL'].includes(String(error.code));
    if (host === undefined && noIPv6) return listen(app, '0.0.0.0', port);
    throw new Error(`cannot use port ${port}: ${messageOf(error)}`, { cause: error });
  }
  return (app.server.address() as AddressInfo).port;
}
