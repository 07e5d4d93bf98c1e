import yaml from 'js-yaml';

const INTEGER = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;

function toNumber(source: string): number | undefined {
  if (!/^[-+.\d]/.test(source)) return undefined;
  const plain = source.replaceAll('_', '');
  const [, sign, digits] = INTEGER.exec(plain) ?? [];
  if (digits) return Number(digits.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1 : 1);
  return FLOAT.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : undefined;
}

/** `convert` returns undefined for text that is not of the type. */
function scalar(name: string, convert: (source: string) => unknown): yaml.Type {
  return new yaml.Type(`tag:yaml.org,2002:${name}`, {
    kind: 'scalar',
    resolve: (source: string | null) => convert(source ?? '') !== undefined,
    construct: (source: string | null) => convert(source ?? ''),
  });
}

/**
 * Scalars as Kubernetes' YAML library reads them: `yes` is a boolean and `0644` is octal, as in
 * YAML 1.1, but dates and `12:30` stay text, and a tag that it does not know is ignored.
 */
export const KUBERNETES_SCHEMA = yaml.FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar('null', (source) => (/^(~|null|Null|NULL|)$/.test(source) ? null : undefined)),
    scalar('bool', (source) => TRUE.test(source) || (FALSE.test(source) ? false : undefined)),
    scalar('int', toNumber),
    scalar('merge', (source) => (source === '<<' ? source : undefined)),
  ],
  explicit: [
    scalar('float', toNumber),
    scalar('binary', (source) => Buffer.from(source, 'base64').toString()),
    ...(['scalar', 'sequence', 'mapping'] as const).map(
      (kind) => new yaml.Type('', { kind, multi: true }),
    ),
  ],
});
