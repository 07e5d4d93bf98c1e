import { posix } from 'node:path';
import { groupBy, type Group } from '../../kube/group-by.ts';
import { mapFields } from './decode.ts';
import type { Ignition, IgnitionFile, IgnitionNode, IgnitionUnit, IgnitionUser } from './layout.ts';
import type { Spec2, Spec2File, Spec2Unit, Spec2User } from './spec-2-layout.ts';

/**
 * Spec 2 allows duplicates, which MCO removes before it converts. It walks each list from the end,
 * so the last entry wins and the order is reversed.
 */
export function withoutDuplicates(config: Spec2): Spec2 {
  const { storage, systemd, passwd } = config;
  const files = groupBy((storage?.files ?? []).toReversed(), ({ path = '' }) => path);
  const units = groupBy((systemd?.units ?? []).toReversed(), nameOf);
  const users = groupBy((passwd?.users ?? []).toReversed(), nameOf);
  return {
    ...config,
    storage: { ...storage, files: files.map(([last]) => last) },
    systemd: { units: units.map(mergeUnits) },
    passwd: { ...passwd, users: users.map(mergeUsers) },
  };
}

function nameOf({ name = '' }: { name?: string | undefined }): string {
  return name;
}

function mergeUnits([last, ...earlier]: Group<Spec2Unit>): Spec2Unit {
  const own = last.dropins ?? [];
  const taken = new Set(own.map(({ name }) => name));
  const others = earlier.flatMap(({ dropins = [] }) =>
    dropins.filter(({ name }) => !taken.has(name)),
  );
  return {
    ...last,
    dropins: [...own, ...groupBy(others, nameOf).map(([first]) => first)],
  };
}

function mergeUsers(users: Group<Spec2User>): Spec2User {
  const keys = users.flatMap(({ sshAuthorizedKeys = [] }) => sshAuthorizedKeys);
  return { ...users[0], sshAuthorizedKeys: [...new Set(keys)] };
}

/** Translates entry by entry, so each keeps its index. Only the filesystem named root is left out. */
export function toSpec3({ ignition, passwd, systemd, storage }: Spec2, minor: number): Ignition {
  const { append, replace } = ignition?.config ?? {};
  // Before 2.2 an absent mode is 0, and in 2.0 so is an absent owner.
  const mode = (given: number | undefined): number | undefined =>
    given ?? (minor < 2 ? 0 : undefined);
  const owners = (file: Spec2File): Spec2File =>
    minor > 0 ? file : { ...file, user: { id: 0, ...file.user }, group: { id: 0, ...file.group } };
  return {
    ignition: {
      ...ignition,
      config: { merge: append?.map(withSource), replace: replace && withSource(replace) },
    },
    passwd: {
      users: passwd?.users?.map(toUser),
      groups: passwd?.groups?.map((group) => withoutZeros(group, 'gid')),
    },
    systemd: { units: systemd?.units?.map(toUnit) },
    storage: {
      files: storage?.files?.map((file) => ({ ...toFile(owners(file)), mode: mode(file.mode) })),
      directories: storage?.directories?.map((entry) => ({
        ...toNode(entry),
        mode: mode(entry.mode),
      })),
      links: storage?.links?.map(({ target, hard, ...entry }) => ({
        ...toNode(entry),
        ...withoutZeros({ target, hard }),
      })),
      disks: storage?.disks?.map(({ partitions, ...disk }) => ({
        ...withoutZeros(disk),
        partitions: partitions?.map(({ label, number, typeGuid, guid }) =>
          withoutZeros({ label, number, typeGuid, guid }),
        ),
      })),
      filesystems: storage?.filesystems
        ?.filter(({ name }) => name !== 'root')
        .map(({ mount }) => withoutZeros({ ...mount, create: undefined }, 'label', 'uuid')),
      raid: storage?.raid?.map((raid) => withoutZeros(raid)),
    },
  };
}

/** Spec 2 cannot tell false, 0 or "" from an absent value, except in the fields that are `kept`. */
function withoutZeros<T extends object>(fields: T, ...kept: (keyof T)[]): Partial<T> {
  const isSet = (value: unknown, key: string): boolean =>
    Boolean(value) || kept.includes(key as keyof T);
  return mapFields(fields, (value, key) => (isSet(value, key) ? value : undefined)) as Partial<T>;
}

function withSource<T extends { source?: string | undefined }>(resource: T): T {
  return { ...resource, source: resource.source ?? '' };
}

function toNode({
  filesystem,
  path = '',
  overwrite,
  user = {},
  group = {},
}: Spec2File): IgnitionNode {
  const joined = posix.join(filesystem === 'root' ? '/' : '', path);
  return {
    path: path && joined.replace(/(?<=.)\/$/, ''),
    overwrite,
    user: withoutZeros(user, 'id'),
    group: withoutZeros(group, 'id'),
  };
}

function toFile(file: Spec2File): IgnitionFile {
  const contents = withSource(withoutZeros(file.contents ?? {}));
  return file.append
    ? { ...toNode(file), overwrite: false, append: [contents] }
    : { ...toNode(file), overwrite: file.overwrite ?? true, contents };
}

function toUnit({ enable, enabled, dropins, ...unit }: Spec2Unit): IgnitionUnit {
  return {
    ...withoutZeros(unit),
    enabled: enabled ?? (enable || undefined),
    dropins: dropins?.map((dropin) => withoutZeros(dropin)),
  };
}

function toUser(user: Spec2User): IgnitionUser {
  return withoutZeros({ ...user, create: undefined }, 'passwordHash', 'uid');
}
