import { since, type ReleaseTest } from '../releases.ts';
import { mirrorRulesOf, type ListedScope, type MirrorRule, type Registries } from './config.ts';
import { pullPolicyOf } from './pull-policy.ts';
import { enclosingSource, mergedMirrors } from './registries-conf.ts';
import { covers, isRepository, isValidScope, isWildcard, isWildcardHost } from './scope.ts';

/**
 * A reason for which MCO gives up on the registry files. Nodes keep the ones that they have, no
 * later change reaches them, and only the controller's log says so.
 */
export interface Freeze {
  readonly cause:
    | 'invalid-scope'
    | 'invalid-source'
    | 'wildcard-source'
    | 'invalid-mirror'
    | 'source-is-mirror'
    | 'conflicting-source-policy'
    | 'under-wildcard-source'
    | 'allowed-and-blocked'
    | 'payload-blocked-twice'
    | 'policy-not-allowed'
    | 'policy-blocked';
  readonly entry: ListedScope;
  /** What the entry is at odds with, if it would be fine alone. */
  readonly other?: ListedScope | undefined;
  /** Set if only some releases give up. */
  readonly rejectedBy?: ReleaseTest | undefined;
}

/** Before it, MCO refused only an empty source or mirror, or one with a `*`. */
const checksFormat = since(416);

export function freezesOf(registries: Registries): Freeze[] {
  const { allowed = [], insecure = [] } = registries.image ?? {};
  const rules = mirrorRulesOf(registries);
  const { blocked } = pullPolicyOf(registries);
  return [
    ...[...allowed, ...blocked, ...insecure]
      .filter(({ scope }) => !isValidScope(scope))
      .map((entry): Freeze => ({ cause: 'invalid-scope', entry })),
    ...rules.flatMap(ruleFreezes),
    ...conflicts(rules),
    ...underWildcards(rules, [...blocked, ...insecure]),
    ...listFreezes(registries),
    ...policyFreezes(registries),
  ];
}

function ruleFreezes({ source, mirrors, neverContactSource }: MirrorRule): Freeze[] {
  const malformed = (cause: Freeze['cause'], entry: ListedScope): Freeze[] => {
    if (isRepository(entry.scope)) return [];
    const always = entry.scope === '' || entry.scope.includes('*');
    return [{ cause, entry, rejectedBy: always ? undefined : checksFormat }];
  };
  const wildcard: Freeze = {
    cause: 'wildcard-source',
    entry: source,
    rejectedBy: (release) => !checksFormat(release),
  };
  return [
    ...(isWildcardHost(source.scope) ? [wildcard] : malformed('invalid-source', source)),
    ...mirrors.flatMap((mirror) => malformed('invalid-mirror', mirror)),
    ...mirrors
      .filter(({ scope }) => neverContactSource && scope === source.scope)
      .map((entry): Freeze => ({ cause: 'source-is-mirror', entry })),
  ];
}

/** One for each rule that forbids a source which another leaves open, and the other way round. */
function conflicts(rules: readonly MirrorRule[]): Freeze[] {
  const sourcesWhere = (never: boolean): Map<string, ListedScope> =>
    new Map(
      rules
        .filter(({ neverContactSource }) => neverContactSource === never)
        .map(({ source }) => [source.scope, source]),
    );
  const [closed, open] = [sourcesWhere(true), sourcesWhere(false)];
  return rules.flatMap(({ source, neverContactSource }): Freeze[] => {
    const other = (neverContactSource ? open : closed).get(source.scope);
    return other ? [{ cause: 'conflicting-source-policy', entry: source, other }] : [];
  });
}

/** MCO would copy the source's mirrors to the entry, and cannot do that from a wildcard. */
function underWildcards(rules: readonly MirrorRule[], entries: readonly ListedScope[]): Freeze[] {
  if (!rules.some(({ source }) => isWildcard(source.scope))) return [];
  const mirrored = mergedMirrors(rules);
  return entries.flatMap((entry): Freeze[] => {
    const enclosing = enclosingSource(mirrored, entry.scope) ?? '';
    if (!isWildcard(enclosing)) return [];
    const other = rules.find(({ source }) => source.scope === enclosing)?.source;
    return [{ cause: 'under-wildcard-source', entry, other }];
  });
}

function listFreezes(registries: Registries): Freeze[] {
  const { rejectsTheRest, rejected, aroundPayload } = pullPolicyOf(registries);
  const [entry] = rejected;
  if (!rejectsTheRest || !entry) return [];
  const [allowed] = registries.image?.allowed ?? [];
  if (allowed) return [{ cause: 'allowed-and-blocked', entry, other: allowed }];
  return [
    { cause: 'payload-blocked-twice', entry: aroundPayload[1] ?? entry, other: aroundPayload[0] },
  ];
}

function policyFreezes(registries: Registries): Freeze[] {
  const { accepted, rejected, aroundPayload } = pullPolicyOf(registries);
  const [allowList] = [...(registries.image?.allowed ?? []), ...aroundPayload];
  return (registries.policyScopes ?? []).flatMap((other): Freeze[] => {
    const entry = rejected.find(({ scope }) => covers(scope, other.scope));
    if (entry) return [{ cause: 'policy-blocked', entry, other }];
    if (!allowList || accepted.some((scope) => covers(scope, other.scope))) return [];
    return [{ cause: 'policy-not-allowed', entry: allowList, other }];
  });
}
