import { CannotTell } from '../kube/cannot-tell.ts';
import { isRecord } from '../kube/shape.ts';
import { parseDocument, splitDocuments, YamlSyntaxError, type Chunk } from '../kube/yaml.ts';

export const MAX_DOCUMENTS = 200;
export const MAX_PUNCTUATION = 100_000;

/** One manifest inside a ConfigMap value. */
export interface PayloadDocument extends Chunk {
  readonly apiVersion: string;
  readonly kind: string;
  /** Empty when the document is not a mapping. */
  readonly content: Readonly<Record<string, unknown>>;
}

export interface Payload {
  readonly documents: readonly PayloadDocument[];
  readonly syntaxErrors: readonly YamlSyntaxError[];
}

/** Splits and reads a ConfigMap value as the operator does. Past a limit, it cannot tell. */
export function readPayload(text: string): Payload {
  refuseDenseText(text);
  const documents: PayloadDocument[] = [];
  const syntaxErrors: YamlSyntaxError[] = [];
  const noting = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      if (!(error instanceof YamlSyntaxError)) throw error;
      syntaxErrors.push(error);
    }
  };
  noting(() => {
    for (const chunk of splitDocuments(text)) {
      if (documents.length + syntaxErrors.length === MAX_DOCUMENTS) {
        throw new CannotTell(`the payload holds more than ${MAX_DOCUMENTS} documents`);
      }
      noting(() => documents.push(readDocument(chunk)));
    }
  });
  return { documents, syntaxErrors };
}

function readDocument(chunk: Chunk): PayloadDocument {
  const value = parseDocument(chunk);
  const content = isRecord(value) ? value : {};
  const { apiVersion, kind } = content;
  return {
    ...chunk,
    content,
    apiVersion: typeof apiVersion === 'string' ? apiVersion : '',
    kind: typeof kind === 'string' ? kind : '',
  };
}

/** Every YAML value needs one of these marks, so counting them bounds the parser's work. */
function refuseDenseText(text: string): void {
  const marks = /[,[{]|[-:?]\s/g;
  for (let seen = 1; marks.test(text); seen++) {
    if (seen > MAX_PUNCTUATION) {
      throw new CannotTell(`the payload holds more than ${MAX_PUNCTUATION} YAML separators`);
    }
  }
}
