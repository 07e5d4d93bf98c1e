import { USUAL_PAYLOAD, type ListedScope, type Registries } from './config.ts';
import { digestMirrorsOf, pullPolicyOf, registryTablesOf, rejection } from './pull-policy.ts';
import { closest, repositoryOf } from './scope.ts';

const USUAL_COMPONENTS = 'quay.io/openshift-release-dev/ocp-v4.0-art-dev';

/** A repository that the cluster cannot run or upgrade without. */
export interface OwnRepository {
  readonly name: string;
  readonly holds: 'release' | 'components';
  /** The cluster did not say, so this is where OpenShift's usually are. */
  readonly assumed: boolean;
}

export interface RefusedRepository extends OwnRepository {
  /** The blocked entry that covers it. With none, it is missing from what is allowed. */
  readonly by?: ListedScope | undefined;
  /** A mirror of it is let through. That is unlikely to help: a node judges the image's own name. */
  readonly mirrorAccepted: boolean;
}

/** @param componentImages From the ControllerConfig. */
export function ownRepositories(
  payload: string | undefined,
  componentImages: readonly string[],
): OwnRepository[] {
  const release = repositoryOf(payload ?? USUAL_PAYLOAD);
  const known = componentImages.filter(Boolean).map(repositoryOf);
  const assumed = known.length === 0;
  const components = new Set(assumed ? [USUAL_COMPONENTS] : known);
  return [
    { name: release, holds: 'release', assumed: payload === undefined },
    ...[...components].map((name) => ({ name, holds: 'components' as const, assumed })),
  ];
}

/** Those whose images policy.json would reject. Images that a node already has hide it for a while. */
export function refusedRepositories(
  registries: Registries,
  repositories: readonly OwnRepository[],
): RefusedRepository[] {
  const policy = pullPolicyOf(registries);
  return repositories.flatMap((repository) => {
    const rejected = rejection(policy, repository.name);
    if (!rejected) return [];
    const mirrors = digestMirrorsOf(registryTablesOf(registries), repository.name);
    const mirrorAccepted = mirrors.some((mirror) => !rejection(policy, mirror));
    return [{ ...repository, ...rejected, mirrorAccepted }];
  });
}

/** The source that forbids a pull from this repository, if no mirror serves it by digest instead. */
export function closedSourceOf(registries: Registries, repository: string): string | undefined {
  const conf = registryTablesOf(registries);
  const registry = closest(conf, ({ scope }) => scope, repository);
  const closed = registry?.blocked && digestMirrorsOf(conf, repository).length === 0;
  return closed ? registry.scope : undefined;
}
