import https from 'node:https';

export function admissionReview(request) {
  return {
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    request: { uid: 'review-1', userInfo: { username: 'admin' }, ...request },
  };
}

export function reviewOf(operation, subject, oldObject) {
  const [version, group = ''] = subject.apiVersion.split('/').reverse();
  const { name, namespace } = subject.metadata;
  const objects =
    operation === 'DELETE' ? { object: null, oldObject: subject } : { object: subject, oldObject };
  return admissionReview({
    operation,
    kind: { group, version, kind: subject.kind },
    name,
    namespace,
    ...objects,
  });
}

/** Sends a body straight to poolguard, as no API server would. */
export function post({ port, ca, agent = false }, body, { path = '/validate', headers } = {}) {
  const bytes = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
  return new Promise((resolve, reject) => {
    const options = { host: '127.0.0.1', port, ca, agent, path, method: 'POST' };
    const request = https.request({
      ...options,
      headers: { 'content-type': 'application/json', ...headers },
    });
    request.on('error', reject).end(bytes);
    request.on('response', async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({
        status: response.statusCode,
        headers: response.headers,
        text,
        ...JSON.parse(text || '{}'),
      });
    });
  });
}
