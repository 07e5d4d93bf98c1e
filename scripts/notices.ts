interface Licensed {
  readonly licenses?: readonly {
    readonly expression?: string;
    readonly license?: { id?: string; name?: string; text?: { content: string } };
  }[];
}

interface Component extends Licensed {
  readonly group?: string;
  readonly name: string;
  readonly version: string;
  readonly evidence?: Licensed;
}

/** The licence texts that a CycloneDX SBOM holds in base64, laid out for a person to read. */
export function noticesFrom(sbom: string): string {
  const { components } = JSON.parse(sbom) as { components: Component[] };
  const notices = components.map(({ group, name, version, licenses = [], evidence }) => {
    const declared = licenses.map(
      ({ expression, license }) => expression ?? license?.id ?? license?.name,
    );
    const texts = (evidence?.licenses ?? []).map(({ license }) =>
      Buffer.from(license?.text?.content ?? '', 'base64')
        .toString()
        .trim(),
    );
    return [
      `${group ? `${group}/` : ''}${name} ${version} (${declared.join(', ')})`,
      ...texts,
    ].join('\n\n');
  });
  return `${['poolguard.cjs holds these packages.', ...new Set(notices)].join(`\n\n${'-'.repeat(80)}\n`)}\n`;
}
