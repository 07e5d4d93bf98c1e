export type DataUrlFlaw =
  'prefix' | 'no-comma' | 'media-type' | 'base64-space' | 'base64' | 'character' | 'escape';

export type DataUrl =
  | { readonly bytes: () => Buffer }
  | {
      readonly flaw: DataUrlFlaw;
      /** Of the character that needs an escape. */ readonly offset?: number;
    };

const TOKEN = "[!#$%&'*+.^_`{|}~\\dA-Za-z-]";
// Go's library looks only at how a type begins.
const MEDIA_TYPE = new RegExp(
  `^data:(?:(?:text|image|audio|video|application|message|multipart|[xX]-)${TOKEN}*/${TOKEN}*)?`,
);
const PARAMETER = new RegExp(
  `;${TOKEN}+=(?:(${TOKEN}+)|"(?:[ !#-[\\]-~]|\\\\[abfnrtv\\\\"]){0,4096}")`,
  'y',
);
const NOT_URL_SAFE = /[^!$%&'()*+,\-./0-9:;=?@A-Z_a-z~]/;
const BAD_ESCAPE = /%(?![\da-f]{2})/i;

/**
 * Reads as strictly as Ignition does, which Node's own decoders do not. Go's dataurl library alone
 * would take line breaks in base64, but Ignition has refused such a URL before it gets there.
 */
export function readDataUrl(url: string): DataUrl {
  if (!url.startsWith('data:')) return { flaw: 'prefix' };
  const end = endOfParameters(url);
  if (url.startsWith(';base64,', end)) return readBase64(url.slice(end + ';base64,'.length));
  if (url[end] !== ',') return { flaw: url.includes(',') ? 'media-type' : 'no-comma' };

  const payload = url.slice(end + 1);
  const unsafe = payload.search(NOT_URL_SAFE);
  if (unsafe !== -1) return { flaw: 'character', offset: end + 1 + unsafe };
  if (BAD_ESCAPE.test(payload)) return { flaw: 'escape' };
  return { bytes: () => unescapeBuffer(payload) };
}

function endOfParameters(url: string): number {
  let end = MEDIA_TYPE.exec(url)?.[0].length ?? 0;
  for (;;) {
    PARAMETER.lastIndex = end;
    const parameter = PARAMETER.exec(url);
    if (!parameter || BAD_ESCAPE.test(parameter[1] ?? '')) return end;
    end += parameter[0].length;
  }
}

function readBase64(payload: string): DataUrl {
  if (payload.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(payload)) {
    return { bytes: () => Buffer.from(payload, 'base64') };
  }
  return { flaw: /\s/.test(payload) ? 'base64-space' : 'base64' };
}

function unescapeBuffer(payload: string): Buffer {
  const unescape = (_escape: string, hex: string): string => String.fromCharCode(parseInt(hex, 16));
  return Buffer.from(payload.replace(/%(..)/g, unescape), 'latin1');
}
