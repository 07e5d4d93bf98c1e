import { once } from 'node:events';
import { connect } from 'node:tls';
import { MCO_GROUP } from '../src/kube/kinds.ts';

const CONNECTIONS = 32;

/** Reviews a second, sent straight to a server by a client that does as little as it can. */
export async function reviewsPerSecond(
  port: number,
  ca: string,
  name: string,
  seconds: number,
): Promise<number> {
  const body = JSON.stringify({
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    request: {
      uid: '0b6f8f5c-5d0e-4c39-9f0c-1d2f6a7b8c9d',
      kind: { group: MCO_GROUP, version: 'v1', kind: 'MachineConfig' },
      operation: 'DELETE',
      name,
      userInfo: { username: 'admin', groups: ['system:authenticated'] },
      oldObject: {
        apiVersion: `${MCO_GROUP}/v1`,
        kind: 'MachineConfig',
        metadata: { name },
        spec: {},
      },
      dryRun: true,
    },
  });
  const request = Buffer.from(
    `POST /validate?timeout=5s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
  );

  let answers = 0;
  const end = performance.now() + seconds * 1000;
  const client = async (): Promise<void> => {
    const socket = connect({ host: '127.0.0.1', port, ca }, () => socket.write(request));
    socket.on('data', (answer: Buffer) => {
      if (!answer.includes('"allowed":false')) socket.destroy(new Error('a review was not denied'));
      else if (performance.now() < end) socket.write(request);
      else socket.end();
      answers++;
    });
    await once(socket, 'close');
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, client));
  return answers / seconds;
}
