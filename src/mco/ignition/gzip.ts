import { gunzipSync } from 'node:zlib';
import { isRecord } from '../../kube/shape.ts';

export const MAX_INFLATED_MIB = 16;

/** Tests gzip data under one allowance for all the files of an object, so a bomb costs little. */
export class GzipTester {
  #allowance = MAX_INFLATED_MIB * 2 ** 20;

  test(bytes: Buffer): 'good' | 'bad' | 'too-large' {
    if (this.#allowance <= 0) return 'too-large';
    try {
      this.#allowance -= gunzipSync(bytes, { maxOutputLength: this.#allowance }).length;
      return 'good';
    } catch (error) {
      const tooLarge = isRecord(error) && error.code === 'ERR_BUFFER_TOO_LARGE';
      // Broken data may have inflated a long way first: by 1032 times its size at most.
      this.#allowance -= tooLarge ? this.#allowance : bytes.length * 1032;
      return tooLarge ? 'too-large' : 'bad';
    }
  }
}
