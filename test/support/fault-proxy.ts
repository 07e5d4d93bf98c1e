import { once } from 'node:events';
import tls from 'node:tls';

/**
 * Stands between poolguard and the real API server, and spoils connections on request. It passes
 * bytes on unchanged, and ends TLS only so that it can tell a watch from a list.
 */
export class FaultProxy {
  /** `none`, `late-watches`, `frozen-watches`, `frozen`, `slow`, `reset` or `throttled`. */
  fault = 'none';
  /** So many of the next requests get a 429, as from a watch cache that is still filling. */
  turnAway = 0;
  /** Whether the API server has ended a watch with a 410. */
  sawGone = false;
  requests = [];
  #links = new Set();

  static async start(plane) {
    const proxy = new FaultProxy();
    proxy.server = tls.createServer(plane.serving, (client) => proxy.#accept(client, plane));
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    proxy.port = proxy.server.address().port;
    return proxy;
  }

  /** A connection that a fault has frozen stays so, as one does behind a dead load balancer. */
  set(fault) {
    this.fault = fault;
    if (fault === 'reset' || fault === 'throttled') this.cut();
  }

  cut() {
    for (const cut of this.#links) cut();
  }

  stop() {
    this.cut();
    this.server.close();
  }

  #accept(client, plane) {
    const upstream = tls.connect({ host: '127.0.0.1', port: plane.port, ca: plane.authority.cert });
    let watching = false;
    let frozen = false;
    let delivered = Promise.resolve();
    const cut = () => {
      this.#links.delete(cut);
      client.destroy();
      upstream.destroy();
    };
    const deliver = (step) => {
      frozen ||= this.fault === 'frozen' || (this.fault === 'frozen-watches' && watching);
      if (frozen) return;
      const late = this.fault === 'slow' || (this.fault === 'late-watches' && watching);
      const delay = late && new Promise((done) => setTimeout(done, 400));
      delivered = delivered.then(() => delay).then(step);
    };
    this.#links.add(cut);
    client.setNoDelay().on('error', cut).on('close', cut);
    upstream
      .setNoDelay()
      .on('error', () => deliver(cut))
      .on('close', () => deliver(cut));
    upstream.on('data', (bytes) => {
      this.sawGone ||= watching && bytes.includes('"code":410');
      deliver(() => client.write(bytes));
    });
    client.on('data', (bytes) => {
      const path = /^[A-Z]+ (\S+) HTTP/.exec(bytes.toString('latin1', 0, 2048))?.[1];
      if (path) {
        this.requests.push(path);
        watching = path.includes('watch=true');
      }
      if (this.fault === 'reset') cut();
      else if (this.fault !== 'throttled' && this.turnAway === 0) upstream.write(bytes);
      else if (path) {
        this.turnAway = Math.max(0, this.turnAway - 1);
        client.write(
          'HTTP/1.1 429 Too Many Requests\r\nRetry-After: 1\r\nContent-Length: 0\r\n\r\n',
        );
      }
    });
  }
}
