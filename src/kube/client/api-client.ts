import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isRecord } from '../shape.ts';
import { messageOf } from '../../text/escape.ts';
import type { ClientConfig } from './kubeconfig.ts';
import { pause } from './timing.ts';

/** The API server answered, and not with success. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

export function isConnectionError(error: unknown): error is { code: string } {
  return isRecord(error) && typeof error.code === 'string';
}

export interface Call {
  readonly method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  readonly accept?: string;
  /** Sent as JSON. With PATCH, an array is a JSON Patch and an object is a merge patch. */
  readonly body?: unknown;
  readonly signal?: AbortSignal;
}

const DEFAULT_TIMEOUT_MS = 30_000;
/**
 * How long a read goes on obeying Retry-After. A healthy API server sends that too, with a 429,
 * while the watch cache fills after a restart or on the first use of a CRD.
 */
const RETRY_PATIENCE_MS = 3000;
/** No signal closes a connection to a proxy that has yet to open its tunnel. */
const TUNNEL_TIMEOUT_MS = 10_000;

/** HTTP to the API server, over connections that are kept alive. Every call has a deadline. */
export class ApiClient {
  readonly #agent: http.Agent;

  #closed = false;

  constructor(
    private readonly config: ClientConfig,
    maxSockets = Infinity,
  ) {
    this.#agent = new this.#transport.Agent({ keepAlive: true, maxSockets });
  }

  /** A client with connections of its own, so that its calls never wait for those of this one. */
  withOwnConnections(maxSockets: number): ApiClient {
    return new ApiClient(this.config, maxSockets);
  }

  get server(): string {
    return this.config.getCurrentCluster()?.server.replace(/\/$/, '') ?? '';
  }

  get proxied(): boolean {
    return Boolean(this.config.getCurrentCluster()?.proxyUrl);
  }

  /** Runs the kubeconfig's login plugin, if any. That may wait for a person, so it has no deadline. */
  async logIn(): Promise<void> {
    await this.config.plugin?.credential();
  }

  async json(path: string, call: Call = {}): Promise<unknown> {
    return parseJson(await readBody(await this.stream(path, call)));
  }

  /** Resolves once a successful response has begun. */
  async stream(path: string, call: Call = {}): Promise<IncomingMessage> {
    const signal = call.signal ?? AbortSignal.timeout(DEFAULT_TIMEOUT_MS);
    let patienceMs = (call.method ?? 'GET') === 'GET' ? RETRY_PATIENCE_MS : 0;
    for (;;) {
      const response = await this.#send(path, { ...call, signal });
      const status = response.statusCode ?? 0;
      if (status >= 200 && status < 300) return response;
      if (status === 401) this.config.plugin?.expire();

      const retryAfterMs = 1000 * parseInt(response.headers['retry-after'] ?? '') || 0;
      const message = statusMessage(status, await readBody(response));
      patienceMs -= retryAfterMs;
      if (retryAfterMs <= 0 || patienceMs < 0) throw new ApiError(status, message, retryAfterMs);
      await pause(retryAfterMs, signal);
    }
  }

  close(): void {
    this.#closed = true;
    this.#agent.destroy();
  }

  get #transport(): typeof http | typeof https {
    return this.server.startsWith('http:') ? http : https;
  }

  async #send(path: string, call: Call): Promise<IncomingMessage> {
    const options = await this.#options(call);
    if (this.#closed) throw new Error('the client is closed');
    const request = this.#transport.request(this.server + path, options);
    request.on('error', () => {
      // Whatever broke this connection has probably broken the idle ones too.
      if (!request.socket) return;
      for (const socket of Object.values(this.#agent.freeSockets).flat()) socket?.destroy();
    });
    const body = call.body === undefined ? undefined : JSON.stringify(call.body);
    // Node leaves the length out for a DELETE.
    if (body) request.setHeader('Content-Length', Buffer.byteLength(body));
    request.end(body);
    try {
      // The request itself would report its signal only once it has been given a socket.
      const [response] = (await once(request, 'response', call)) as [IncomingMessage];
      return response;
    } catch (error) {
      // The server may have closed an idle connection just as it was reused.
      const isStale = request.reusedSocket && !call.signal?.aborted;
      if (isStale && options.method === 'GET') return this.#send(path, call);
      throw error;
    }
  }

  async #options({ method = 'GET', accept, body, signal }: Call): Promise<https.RequestOptions> {
    const headers: Record<string, string> = {
      Accept: accept ?? 'application/json',
      'User-Agent': 'poolguard',
    };
    if (body !== undefined) headers['Content-Type'] = contentType(method, body);
    const options: https.RequestOptions = { method, headers, signal };
    if (this.proxied) options.timeout = TUNNEL_TIMEOUT_MS;
    // Applied to each request, so that a rotated token or CA is picked up.
    await this.config.applyToHTTPSOptions(options);
    // A token file that was written by hand ends in a newline.
    if (headers.Authorization) headers.Authorization = headers.Authorization.trim();
    return this.proxied ? options : { ...options, agent: this.#agent };
  }
}

function contentType(method: string, body: unknown): string {
  if (method !== 'PATCH') return 'application/json';
  return Array.isArray(body) ? 'application/json-patch+json' : 'application/merge-patch+json';
}

async function readBody(response: IncomingMessage): Promise<string> {
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) text += chunk as string;
  return text;
}

/** JSON.parse would quote the text in its error. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error('the answer is not JSON');
  }
}

function statusMessage(status: number, body: string): string {
  const summary = `${status} ${http.STATUS_CODES[status] ?? ''}`;
  try {
    const answer = parseJson(body);
    return isRecord(answer) && typeof answer.message === 'string'
      ? `${summary}: ${answer.message}`
      : summary;
  } catch {
    return summary;
  }
}

/** A failed call in a few words, with no address in them. */
export function describeFailure(error: unknown): string {
  if (error instanceof ApiError) {
    return `the API server answered ${error.status} ${http.STATUS_CODES[error.status] ?? ''}`;
  }
  if (!isConnectionError(error)) return messageOf(error);
  if (error.code === 'ABORT_ERR') return 'the API server did not answer in time';
  return `the connection to the API server failed (${error.code})`;
}
