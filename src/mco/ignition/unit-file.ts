export interface UnitFlaw {
  readonly flaw: 'unclosed-section' | 'text-after-section' | 'no-equals' | 'long-line';
  readonly line: number;
}

export const MAX_LINE_BYTES = 2048;
/** The size of Go's read buffer. */
const BUFFER_BYTES = 4096;
const WIDE_SPACE = /[\u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/g;
const BLANK = /^[ \t-\r]*$/;

/** Where go-systemd, with which Ignition validates, fails on a unit. systemd itself is more lenient. */
export function findUnitFlaw(contents: string): UnitFlaw | undefined {
  const lexer = new Lexer(contents);
  for (let step: Step | undefined = betweenLines; step;) {
    const start = lexer.position;
    const next: ReturnType<Step> = lexer.seesLongLine() ? 'long-line' : step(lexer);
    if (typeof next === 'string') return { flaw: next, line: lexer.lineOf(start) };
    step = next;
  }
  return undefined;
}

type Step = (lexer: Lexer) => Step | UnitFlaw['flaw'] | undefined;

/** Before the first section, all but a comment is skipped. */
const betweenLines: Step = (lexer) => {
  const next = lexer.peek();
  if (next === undefined) return undefined;
  if (lexer.inSection && !'[#;'.includes(next) && !BLANK.test(next)) return optionName;
  lexer.position++;
  if (next === '[') return sectionName;
  return '#;'.includes(next) ? comment : betweenLines;
};

const sectionName: Step = (lexer) =>
  lexer.readThrough(']').endsWith(']') ? sectionEnd : 'unclosed-section';

const sectionEnd: Step = (lexer) => {
  lexer.inSection = true;
  return BLANK.test(lexer.readThrough('\n')) ? betweenLines : 'text-after-section';
};

const comment: Step = (lexer) => {
  while (/\\ ?\n$/.test(lexer.readThrough('\n')));
  return betweenLines;
};

const optionName: Step = (lexer) => {
  for (let next = lexer.peek(); next && !'\r\n'.includes(next); next = lexer.peek()) {
    lexer.position++;
    if (next === '=') return optionValue;
  }
  return 'no-equals';
};

const optionValue: Step = (lexer) =>
  lexer.readThrough('\n').endsWith('\\\n') ? optionValue : betweenLines;

/** Follows how Go's buffer fills, because a long line is refused only if enough of it is in there. */
class Lexer {
  position = 0;
  inSection = false;
  /** One character a byte. */
  readonly #text: string;
  #buffered = 0;
  #nextBreak = -1;

  constructor(contents: string) {
    const plain = contents.replace(WIDE_SPACE, (space) => '\t'.repeat(Buffer.byteLength(space)));
    this.#text = Buffer.from(plain).toString('latin1');
  }

  peek(): string | undefined {
    if (this.position >= this.#buffered) this.#fill(this.position);
    return this.#text[this.position];
  }

  readThrough(delimiter: string): string {
    const start = this.position;
    this.position = this.#text.indexOf(delimiter, start) + 1 || this.#text.length;
    for (let from = start; this.#buffered < this.position; from += BUFFER_BYTES) this.#fill(from);
    return this.#text.slice(start, this.position);
  }

  seesLongLine(): boolean {
    if (this.#buffered - this.position < MAX_LINE_BYTES) return false;
    if (this.#nextBreak < this.position) {
      this.#nextBreak = this.position + this.#text.slice(this.position).search(/[\r\n]|$/);
    }
    return this.#nextBreak - this.position >= MAX_LINE_BYTES;
  }

  lineOf(position: number): number {
    return this.#text.slice(0, position).split('\n').length;
  }

  #fill(from: number): void {
    this.#buffered = Math.min(this.#text.length, from + BUFFER_BYTES);
  }
}
