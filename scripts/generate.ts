import { writeFileSync } from 'node:fs';
import { GENERATED } from './generated.ts';

for (const [file, generate] of Object.entries(GENERATED)) writeFileSync(file, await generate());
