export type DataUrl =
  { readonly bytes: () => Buffer } | { readonly problem: string; readonly fix: string };

const ENCODE = 'Encode the file as base64: data:;base64,$(base64 -w0 FILE)';
const NOT_URL_SAFE = /[^!$%&'()*+,\-./0-9:;=?@A-Z_a-z~]/;

/** Reads as strictly as Ignition does, which Node's own decoders do not. It never quotes the URL. */
export function readDataUrl(url: string): DataUrl {
  if (!url.startsWith('data:')) {
    return { problem: 'does not start with "data:"', fix: 'Write "data:" in lower case.' };
  }
  // A quoted parameter may hold a comma.
  const comma = url.replace(/="[^"]*"/, (quoted) => ' '.repeat(quoted.length)).indexOf(',');
  if (comma === -1) return { problem: 'is a data URL with no comma', fix: ENCODE };
  const payload = url.slice(comma + 1);

  if (url.slice(0, comma).endsWith(';base64')) {
    if (/\s/.test(payload)) {
      return { problem: 'has white space or a line break in its base64', fix: ENCODE };
    }
    if (payload.length % 4 !== 0 || !/^[A-Za-z0-9+/]*={0,2}$/.test(payload)) {
      return { problem: 'is not standard base64 with padding', fix: ENCODE };
    }
    return { bytes: () => Buffer.from(payload, 'base64') };
  }

  const unsafe = payload.search(NOT_URL_SAFE);
  if (unsafe !== -1) {
    return {
      problem: `has a character that needs a % escape, at offset ${comma + 1 + unsafe}`,
      fix: ENCODE,
    };
  }
  if (/%(?![\da-f]{2})/i.test(payload)) {
    return { problem: 'has a % that starts no escape', fix: `Write % as %25. ${ENCODE}` };
  }
  const unescape = (_escape: string, hex: string): string => String.fromCharCode(parseInt(hex, 16));
  return { bytes: () => Buffer.from(payload.replace(/%(..)/g, unescape), 'latin1') };
}
