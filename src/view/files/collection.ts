import { Kinds, type Kind } from '../../kube/kinds.ts';
import type { KubeObject, Named } from '../../kube/object.ts';
import { isRendered } from '../../mco/names.ts';
import { clusterVersions } from '../../mco/releases.ts';

/** The last 4.x release without each kind. */
const ABSENT_UNTIL = new Map([
  [Kinds.MachineConfigNode, 14],
  [Kinds.MachineOSBuild, 15],
]);
/** These only ever grant an exception, so without them the rules judge as on most clusters. */
const OPTIONAL = [Kinds.HostedCluster, Kinds.MachineConfiguration];

/** Tracks what a dump is known to hold: absent from a dump is not absent from the cluster. */
export class Collection {
  readonly #kinds = new Set<Kind>(OPTIONAL);
  readonly #configMapNamespaces = new Set<string>();
  #hasGuestNodes = false;
  readonly #losses: { kind: Kind; path: string; single: boolean }[] = [];

  noteObject(kind: Kind, object: KubeObject): void {
    // Input configs alone are what a filtered dump or a Git repository holds.
    if (kind !== Kinds.MachineConfig || isRendered(object.metadata.name)) this.#kinds.add(kind);
    if (kind === Kinds.ConfigMap) this.#configMapNamespaces.add(object.metadata.namespace);
    if (kind !== Kinds.ClusterVersion) return;
    const minors = clusterVersions
      .reduce(object)
      .versions.map((version) => Number(/^4\.(\d+)/.exec(version)?.[1]));
    for (const [later, last] of ABSENT_UNTIL) {
      if (minors.length > 0 && minors.every((minor) => minor <= last)) this.#kinds.add(later);
    }
  }

  /** A hosted cluster's Nodes are worth a look, but say nothing of this cluster's own. */
  noteGuestNode(): void {
    this.#hasGuestNodes = true;
  }

  /** Even an empty list shows that its kind was collected. */
  noteList(kind: Kind): void {
    if (kind !== Kinds.MachineConfig) this.#kinds.add(kind);
  }

  /** A file that could not be read may have held any kind that its place or its text suggests. */
  noteLoss(path: string, placed: Kind | undefined, text: string | undefined): void {
    const mentioned = ({ kind }: Kind): boolean =>
      text === undefined || new RegExp(`kind"?: *"?${kind}(List)?\\b`).test(text);
    for (const kind of placed ? [placed] : Object.values(Kinds).filter(mentioned)) {
      this.#losses.push({ kind, path, single: path.includes(`/${kind.plural}/`) });
    }
  }

  gapIn(kind: Kind, extent: 'some' | 'all' | Named): string | undefined {
    if (extent === 'some' && kind === Kinds.Node && this.#hasGuestNodes) return undefined;
    if (!this.#kinds.has(kind)) return `${kind.kind}s were not collected`;
    if (extent === 'some') return undefined;
    if (
      extent !== 'all' &&
      kind === Kinds.ConfigMap &&
      !this.#configMapNamespaces.has(extent.namespace ?? '')
    ) {
      return `the ConfigMaps of namespace ${extent.namespace ?? ''} were not collected`;
    }
    const lost = this.#losses.some(
      (loss) =>
        loss.kind === kind &&
        (extent === 'all' || !loss.single || loss.path.includes(`/${extent.name}.`)),
    );
    return lost ? `some ${kind.kind}s are in a file that could not be read` : undefined;
  }
}
