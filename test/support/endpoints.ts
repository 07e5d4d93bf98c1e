import { once } from 'node:events';
import net from 'node:net';

/** Stands in for a Service's endpoints: new connections go to the replicas in turn; open ones stay. */
export class Endpoints {
  replicas = [];
  #turn = 0;
  #sockets = new Set();

  static async start() {
    const endpoints = new Endpoints();
    endpoints.server = net.createServer((client) => endpoints.#accept(client));
    await once(endpoints.server.listen(0, '127.0.0.1'), 'listening');
    endpoints.port = endpoints.server.address().port;
    return endpoints;
  }

  /** Makes the API server shake hands afresh. */
  dropConnections() {
    for (const socket of this.#sockets) socket.destroy();
  }

  stop() {
    this.dropConnections();
    this.server.close();
  }

  #accept(client) {
    const replica = this.replicas[this.#turn++ % this.replicas.length];
    if (!replica) return client.destroy();
    const backend = net.connect(replica.port, '127.0.0.1');
    for (const [from, to] of [
      [client, backend],
      [backend, client],
    ]) {
      this.#sockets.add(from);
      from
        .setNoDelay()
        .on('error', () => to.destroy())
        .on('close', () => this.#sockets.delete(from));
      from.pipe(to);
    }
  }
}
