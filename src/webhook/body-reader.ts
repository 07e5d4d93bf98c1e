import type { IncomingMessage, ServerResponse } from 'node:http';
import { StringDecoder } from 'node:string_decoder';
import { BadRequest } from './admission-request.ts';

const MIB = 2 ** 20;
/** A review holds two objects of up to 1 MiB, in which each `<` has grown to six bytes. */
const MAX_BYTES = 16 * MIB;
/** Above the largest rendered config, so that a delete never waits its turn. */
const LARGE_BYTES = 2 * MIB;
/** Parsed, each `{}` takes twenty times its text. No real object comes near this. */
const MAX_VALUES = 1_000_000;

/** OpenShift waits 13 s at most for a webhook, so nobody wants a slower request answered. */
const TIMEOUT_MS = 15_000;

/** Reads JSON bodies. Large ones go one at a time, which is what bounds the process's memory. */
export class BodyReader {
  #lastLarge: Promise<unknown> = Promise.resolve();

  async read(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (Number(request.headers['content-length']) > MAX_BYTES) throw tooLarge();
    const body = await this.#collect(request, response);
    if (body.length > LARGE_BYTES && countValues(body) > MAX_VALUES) {
      throw new BadRequest(`the body holds more than ${MAX_VALUES} values`, 413);
    }
    try {
      // Plain JSON.parse: "__proto__" is a legal ConfigMap key, and here it stays a mere key.
      return JSON.parse(body);
    } catch {
      throw new BadRequest('the body is not valid JSON');
    }
  }

  #collect(request: IncomingMessage, response: ServerResponse): Promise<string> {
    return new Promise((resolve, reject) => {
      // Decoded as it comes: V8 gives memory back after a burst, and the buffers' allocator does not.
      const decoder = new StringDecoder();
      let text = '';
      let size = 0;
      const timer = setTimeout(
        () => reject(new BadRequest('the body came too slowly', 408)),
        TIMEOUT_MS,
      );
      request.on('close', () => clearTimeout(timer));
      request.on('data', (chunk: Buffer) => {
        // By the bytes that have come, so that a client that only promises many holds no turn.
        if (size <= LARGE_BYTES && size + chunk.length > LARGE_BYTES) {
          this.#waitForTurn(request, response);
        }
        size += chunk.length;
        if (size > MAX_BYTES) reject(tooLarge());
        else text += decoder.write(chunk);
      });
      request.on('end', () => resolve(text + decoder.end()));
      request.on('error', () => reject(new BadRequest('the body is incomplete')));
    });
  }

  #waitForTurn(request: IncomingMessage, response: ServerResponse): void {
    request.pause();
    const answered = new Promise((resolve) => response.once('close', resolve));
    this.#lastLarge = this.#lastLarge.then(() => request.resume()).then(() => answered);
  }
}

function tooLarge(): BadRequest {
  return new BadRequest(`the body is larger than ${MAX_BYTES / MIB} MiB`, 413);
}

function countValues(json: string): number {
  let values = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const char = json.charAt(at);
    if (char === '\\') at++;
    else if (char === '"') inString = !inString;
    else if (!inString && (char === ',' || char === '[' || char === '{')) values++;
  }
  return values;
}
