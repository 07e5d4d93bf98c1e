export type Sign = -1 | 0 | 1;

const QUANTITY = /^([-+]?)(\d*(?:\.\d*)?)(?:[KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?$/;
const DURATION_PART = /(\d+(?:\.\d*)?|\.\d+)(?:ns|us|\u00b5s|\u03bcs|ms|s|m|h)/gy;

/** The sign of a Kubernetes quantity such as `500Mi`, or undefined if the text is none. */
export function quantitySign(text: string): Sign | undefined {
  const [whole, sign = '', digits = ''] = QUANTITY.exec(text) ?? [];
  return whole ? signOf(sign, digits) : undefined;
}

/** The sign of a Go duration such as `1m30s`, or undefined if the text is none. */
export function durationSign(text: string): Sign | undefined {
  const parts = text.replace(/^[-+]/, '');
  const valid = parts === '0' || (parts !== '' && parts.replace(DURATION_PART, '') === '');
  return valid ? signOf(text.charAt(0), parts) : undefined;
}

function signOf(sign: string, digits: string): Sign {
  if (!/[1-9]/.test(digits)) return 0;
  return sign === '-' ? -1 : 1;
}
