import { writeFileSync } from 'node:fs';
import {
  issueAuthority,
  issueServing,
  serviceNames,
  validFor,
} from '../src/controllers/certificates/issue.ts';

const hosts = ['localhost', '127.0.0.1', ...serviceNames('poolguard')];
const authority = await issueAuthority(validFor(90));
const serving = await issueServing(authority, hosts, validFor(90));

writeFileSync('certs/ca.crt', authority.cert);
writeFileSync('certs/tls.crt', serving.cert);
writeFileSync('certs/tls.key', serving.key, { mode: 0o600 });
console.log(`Wrote certs/ca.crt, tls.crt and tls.key, valid for 90 days for ${hosts.join(', ')}`);
