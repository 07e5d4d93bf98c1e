import * as yaml from 'js-yaml';

const INTEGER = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

function resolveNumber(source: string): number | typeof yaml.NOT_RESOLVED {
  const plain = source.replaceAll('_', '');
  const [, sign, digits] = INTEGER.exec(plain) ?? [];
  if (digits) return Number(digits.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1 : 1);
  return FLOAT.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : yaml.NOT_RESOLVED;
}

const loadOnly = { identify: () => false };
const numbers = ['int', 'float'].map((name) =>
  yaml.defineScalarTag(`tag:yaml.org,2002:${name}`, {
    ...loadOnly,
    implicit: name === 'int',
    implicitFirstChars: '+-.0123456789'.split(''),
    resolve: resolveNumber,
  }),
);

const anyTag = { ...loadOnly, matchByTagPrefix: true };
const unknownTags = [
  yaml.defineScalarTag('', { ...anyTag, resolve: (source) => source }),
  { ...yaml.seqTag, ...anyTag, tagName: '' },
  { ...yaml.mapTag, ...anyTag, tagName: '' },
];

/**
 * Scalars as Kubernetes' YAML library reads them: `yes` is a boolean and `0644` is octal, as in
 * YAML 1.1, but dates and `12:30` stay text, and a tag that it does not know is ignored.
 */
export const KUBERNETES_SCHEMA = yaml.FAILSAFE_SCHEMA.withTags(
  yaml.nullYaml11Tag,
  yaml.boolYaml11Tag,
  yaml.mergeTag,
  numbers,
  unknownTags,
);
