// Holders are indexed by the field that holds a config, and by that config's name.

export function referenceKey(field: string, config: string): string {
  return `${field}=${config}`;
}

export function referenceKeys(field: string, config: string): string[] {
  return config ? [referenceKey(field, config)] : [];
}

export function configInKey(key: string): string {
  return key.slice(key.indexOf('=') + 1);
}
