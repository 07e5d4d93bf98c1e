import { invalid, type Fault } from '../fault.ts';
import { since } from '../releases.ts';
import { duplicateFaults } from './duplicates.ts';
import { CONFIG, entriesOf, type ReadIgnition } from './old-read.ts';

const UNIT_NAME =
  /\.(service|socket|device|mount|automount|swap|target|path|timer|snapshot|slice|scope)$/;

export function systemdFaults({ config, major }: ReadIgnition): Fault[] {
  const files = new Set(major === 3 ? config.storage?.files?.map((file) => file?.path) : []);
  const clash = (path: string, contents: string | undefined, field: string): Fault[] =>
    contents && files.has(path)
      ? [
          invalid(field, 'is also written under storage.files', 'Keep one of them.', {
            value: path,
            rejectedBy: since(413),
          }),
        ]
      : [];
  const duplicates = (entries: [{ name?: string }, string][]): Fault[] =>
    major === 2 ? [] : duplicateFaults(entries.map(([{ name }, field]) => [name, `${field}.name`]));

  const units = entriesOf(config.systemd?.units, `${CONFIG}.systemd.units`);
  const faults = duplicates(units);
  for (const [{ name = '', contents, dropins }, field] of units) {
    const path = `/etc/systemd/system/${name}`;
    if (!UNIT_NAME.test(name)) {
      faults.push(
        invalid(
          `${field}.name`,
          "does not end in a unit's type",
          'Add .service, or the type that it is.',
          { value: name },
        ),
      );
    }
    const entries = entriesOf(dropins, `${field}.dropins`);
    faults.push(...clash(path, contents, field), ...duplicates(entries));
    for (const [{ name: value = '', contents: text }, at] of entries) {
      if (!value.endsWith('.conf')) {
        faults.push(invalid(`${at}.name`, 'does not end in .conf', 'Add .conf.', { value }));
      }
      faults.push(...clash(`${path}.d/${value}`, text, at));
    }
  }
  return faults;
}
