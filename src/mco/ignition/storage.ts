import { invalid, suspect, type Fault } from '../fault.ts';
import { NEWEST_IGNITION_3_MINOR } from '../releases.ts';
import { contentFaults } from './contents.ts';
import { duplicateFaults } from './duplicates.ts';
import type { GzipTester } from './gzip.ts';
import type { IgnitionFile } from './old-layout.ts';
import { locationFaults, pathSyntaxFaults } from './paths.ts';
import { CONFIG, entriesOf, type ReadIgnition } from './old-read.ts';

const STOCK_ACCOUNTS = [
  'root',
  'core',
  'wheel',
  'adm',
  'chrony',
  'openvswitch',
  'hugetlbfs',
  'nobody',
];
const MAX_PARENTS = 16;

export function storageFaults({ config, major, minor }: ReadIgnition, gzip: GzipTester): Fault[] {
  const files = entriesOf(config.storage?.files, `${CONFIG}.storage.files`);
  const directories = entriesOf(config.storage?.directories, `${CONFIG}.storage.directories`);
  const all = [
    ...files,
    ...directories,
    ...entriesOf(config.storage?.links, `${CONFIG}.storage.links`),
  ];
  const filePaths = new Set(files.map(([{ path }]) => path));
  // A spec that is newer than any we know may allow setuid and sticky bits.
  const maxFileMode = major === 3 && minor > NEWEST_IGNITION_3_MINOR ? 0o7777 : 0o777;

  return [
    ...all.flatMap(([entry, field]) => [
      ...pathSyntaxFaults(entry.path, `${field}.path`, major),
      ...ownerFaults(entry, field),
    ]),
    ...(major === 2
      ? []
      : duplicateFaults(all.map(([{ path }, field]) => [path, `${field}.path`]))),
    ...directories.flatMap(([directory, field]) => modeFaults(directory, field, 0o7777)),
    ...files.flatMap(([file, field]) => [
      ...modeFaults(file, field, maxFileMode),
      ...contentFaults(file, field, major, gzip),
      ...(file.path?.startsWith('/')
        ? [
            ...locationFaults(file.path, `${field}.path`),
            ...parentFaults(file.path, field, filePaths),
          ]
        : []),
    ]),
  ];
}

function modeFaults({ mode = 0, path }: IgnitionFile, field: string, max: number): Fault[] {
  if (mode >= 0 && mode <= max) return [];
  const digits = String(mode);
  const hint = /^[0-7]{3}$/.test(digits)
    ? `mode ${digits} is decimal: write 0${digits} or ${parseInt(digits, 8)}.`
    : undefined;
  const fix = `Write it in octal, such as 0644.${max === 0o777 ? ' MCO refuses setuid, setgid and sticky bits.' : ''}`;
  return [
    invalid(`${field}.mode`, `is outside 0 to 0${max.toString(8)}`, fix, { value: path, hint }),
  ];
}

function ownerFaults(entry: IgnitionFile, field: string): Fault[] {
  return (['user', 'group'] as const).flatMap((key) => {
    const { id, name } = entry[key] ?? {};
    if (!name) return [];
    if (id !== undefined) {
      return [
        invalid(`${field}.${key}`, 'has both an id and a name', 'Keep one of them.', {
          value: entry.path,
        }),
      ];
    }
    if (STOCK_ACCOUNTS.includes(name)) return [];
    return [
      suspect(
        `${field}.${key}.name`,
        'may not exist on the node',
        'Use a numeric id, unless it does.',
        name,
      ),
    ];
  });
}

function parentFaults(
  path: string,
  field: string,
  files: ReadonlySet<string | undefined>,
): Fault[] {
  const segments = path.split('/', MAX_PARENTS);
  if (!segments.some((_, depth) => depth > 1 && files.has(segments.slice(0, depth).join('/')))) {
    return [];
  }
  const fix = 'Remove that entry: parent directories are made as needed.';
  return [suspect(`${field}.path`, 'lies under a path that is written as a file', fix, path)];
}
