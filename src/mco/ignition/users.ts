import { invalid, type Fault } from '../fault.ts';
import { duplicateFaults } from './duplicates.ts';
import { CONFIG, entriesOf, type ReadIgnition } from './old-read.ts';

export function userFaults({ config, major }: ReadIgnition): Fault[] {
  const users = entriesOf(config.passwd?.users, `${CONFIG}.passwd.users`);
  if (major === 2) {
    return users
      .filter(([{ name }]) => name !== 'core')
      .map(([{ name }, field]) =>
        invalid(`${field}.name`, 'is not core', 'MCO manages only the user core.', { value: name }),
      );
  }
  return [
    ...duplicateFaults(users.map(([{ name }, field]) => [name, `${field}.name`])),
    ...users.flatMap(([{ sshAuthorizedKeys = [] }, field]) =>
      duplicateFaults(
        sshAuthorizedKeys.map((key, index) => [key, `${field}.sshAuthorizedKeys[${index}]`]),
        true,
      ),
    ),
  ];
}
