// The least that any webhook can cost: it parses the review, and answers at once.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';

interface Review {
  request: { uid: string; name: string };
}

const [certDir = '', port = ''] = process.argv.slice(2);
const pair = {
  cert: readFileSync(join(certDir, 'tls.crt')),
  key: readFileSync(join(certDir, 'tls.key')),
};

const server = createServer({ ...pair, keepAliveTimeout: 120_000 }, (request, reply) => {
  const chunks: Buffer[] = [];
  request.on('data', (chunk: Buffer) => chunks.push(chunk));
  request.on('end', () => {
    const { uid, name } = (JSON.parse(Buffer.concat(chunks).toString()) as Review).request;
    const response = name.includes('held')
      ? { uid, allowed: false, status: { code: 403, message: 'held' } }
      : { uid, allowed: true };
    reply.setHeader('content-type', 'application/json');
    reply.end(
      JSON.stringify({ apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', response }),
    );
  });
});
server.listen(Number(port), '127.0.0.1', () => console.log('listening'));
