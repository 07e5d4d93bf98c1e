import { BlockList, isIP } from 'node:net';

const LOOPBACK = ['localhost', '127.0.0.0/8', '::1'];

/** The proxy that kubectl would take from the environment for an HTTPS server, if any. */
export function proxyFor(server: string, env: NodeJS.ProcessEnv): string | undefined {
  const proxy = env.HTTPS_PROXY || env.https_proxy;
  if (!proxy || !server.startsWith('https:') || !URL.canParse(server)) return undefined;

  const url = new URL(server);
  const exempt = (env.NO_PROXY || env.no_proxy || '').toLowerCase().split(',');
  const entries = [...LOOPBACK, ...exempt].map((entry) => entry.trim()).filter(Boolean);
  if (entries.some((entry) => covers(entry, url))) return undefined;

  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  // Not quoted, since it may hold a password.
  if (!URL.canParse(address)) throw new Error('HTTPS_PROXY is not a URL');
  return address;
}

/** An entry is `*`, a CIDR range, or an address or a domain with an optional port. */
function covers(entry: string, { hostname, port }: URL): boolean {
  if (entry === '*') return true;
  const host = unbracketed(hostname);
  const name = unbracketed(entry.replace(new RegExp(`:${port || 443}$`), ''));
  if (isIP(host)) return isInRange(host, name);
  // A domain covers its subdomains. With a leading dot, it covers only those.
  const domain = name.replace(/^\*\./, '.');
  return host === domain || host.endsWith(domain.startsWith('.') ? domain : `.${domain}`);
}

function isInRange(address: string, range: string): boolean {
  const [family, width] = isIP(address) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const [, network = '', bits = width] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  if (isIP(network) !== isIP(address) || Number(bits) > width) return false;
  const addresses = new BlockList();
  addresses.addSubnet(network, Number(bits), family);
  return addresses.check(address, family);
}

function unbracketed(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}
