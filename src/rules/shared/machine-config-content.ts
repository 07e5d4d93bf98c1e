import { INPUTS, machineConfigs } from '../../kinds/machine-configs.ts';
import { pools, type Pool } from '../../kinds/pools.ts';
import { unlessCannotTell } from '../../kube/cannot-tell.ts';
import type { KubeObject } from '../../kube/object.ts';
import { selects } from '../../kube/selector.ts';
import {
  Annotation,
  isBuiltInPool,
  isMcoInputName,
  isRenderedConfig,
  ROLE_LABEL,
} from '../../mco/names.ts';
import type { View } from '../../view/view.ts';
import { excused, type Finding } from '../finding.ts';
import { versionsOf } from '../../view/versions.ts';
import { type Context, type ReviewContext } from '../rule.ts';
import { excuseExisting, FieldFindings } from '../validation/field-findings.ts';
import type { ContentRule } from './content-rule.ts';

const NOT_SELECTED = 'It does no harm while no pool selects this MachineConfig.';

/** A MachineConfig and where it takes effect. */
export interface ConfigInPools {
  readonly object: KubeObject;
  /** Undefined if pools cannot be read. */
  readonly pools: readonly Pool[] | undefined;
  /** A pool selects it, or one that is created later will. */
  readonly active: boolean;
  /** Holds it and the other MachineConfigs. */
  readonly view: View;
  readonly context: Context;
}

type Validate = (placed: ConfigInPools, found: FieldFindings) => void | Promise<void>;

/** Applies a validator to the MachineConfigs that people write. */
export function machineConfigObjects(
  validate: Validate,
  { evenIfInactive = false } = {},
): Required<NonNullable<ContentRule['objects']>> {
  const findingsOf = async (placed: ConfigInPools): Promise<Finding[]> => {
    // A rendered config is MCO's output, and re-creating one is a repair.
    if (isRenderedConfig(placed.object.metadata)) return [];
    const found = new FieldFindings({ versions: await versionsOf(placed.view, placed.context) });
    await validate(placed, found);
    return found.all;
  };
  const weighed = ({ active }: ConfigInPools, findings: Finding[]): Finding[] =>
    findings.map((finding) =>
      active || evenIfInactive || finding.severity !== 'error'
        ? finding
        : excused(finding, NOT_SELECTED),
    );

  return {
    kinds: [machineConfigs],
    stored: async (view) =>
      (await view.list(machineConfigs))
        .byIndex(INPUTS)
        .filter(
          ({ name, annotations }) =>
            !(Annotation.controllerVersion in annotations && isMcoInputName(name)),
        ),

    async inspect(object, view, context) {
      const placed = await place(object, view, context);
      return weighed(placed, await findingsOf(placed));
    },

    async review(context: ReviewContext) {
      const { object, oldObject } = context.change;
      const now = await place(object, context.afterAll, context);
      const found = await findingsOf(now);
      if (found.length === 0 || !oldObject) return weighed(now, found);
      const old = await place(oldObject, context.before, context);
      const known = reachesFurther(now, old, context) ? [] : await findingsOf(old);
      return weighed(now, excuseExisting(known, found));
    },
  };
}

async function place(object: KubeObject, view: View, context: Context): Promise<ConfigInPools> {
  const { labels } = object.metadata;
  const selecting = (await unlessCannotTell(view.list(pools)))
    ?.list()
    .filter((pool) => !pool.terminating && selects(pool.machineConfigSelector, labels));
  const active = ROLE_LABEL in labels || Boolean(selecting?.length);
  return { object, view, context, pools: selecting, active };
}

/** A relabel can carry a stored fault into a pool that did not have it. */
function reachesFurther(now: ConfigInPools, old: ConfigInPools, { source }: Context): boolean {
  const had = old.pools?.map(({ name }) => name) ?? [];
  const [role, oldRole] = [now, old].map(({ object }) => object.metadata.labels[ROLE_LABEL]);
  return (
    (now.active && !old.active) ||
    (now.pools?.some(({ name }) => !had.includes(name)) ?? false) ||
    // These pools exist whether or not the manifests show them.
    (source === 'manifests' && role !== oldRole && isBuiltInPool(role ?? ''))
  );
}
