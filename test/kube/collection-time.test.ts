import { expect, test } from 'vitest';
import { CollectionTime } from '../../src/kube/collection-time.ts';

const withConditions = (...conditions) => ({ status: { conditions } });
const HEARTBEAT = withConditions({
  lastHeartbeatTime: '2024-02-07T16:31:20Z',
  lastTransitionTime: '2024-02-07T16:03:30Z',
});
const TIMESTAMP =
  '2024-02-07 19:11:56.91501602 +0200 CEST m=+1.651641915\n2024-02-07 19:14:13 +0200 CEST m=+138.3\n';

test.each([
  ['the end of the collection', TIMESTAMP, [HEARTBEAT], '2024-02-07T17:14:13.000Z'],
  ['the newest heartbeat', 'not a time', [HEARTBEAT], '2024-02-07T16:31:20.000Z'],
  [
    'a condition that is newer still',
    '',
    [withConditions({ lastTransitionTime: '2024-02-07T16:40:00Z' }), HEARTBEAT],
    '2024-02-07T16:40:00.000Z',
  ],
  [
    "neither a certificate's end nor a wrong clock",
    '',
    [
      { status: { certExpirys: [{ expiry: '2025-02-04T16:00:00Z' }] } },
      withConditions({ lastHeartbeatTime: '2124-02-07T16:31:20Z' }),
      HEARTBEAT,
    ],
    '2024-02-07T16:31:20.000Z',
  ],
  ['unknown', '', [null, { status: 5 }, withConditions(null, { lastHeartbeatTime: 7 })], undefined],
])("a dump's time is %s", (_what, timestamp, objects, expected) => {
  const time = new CollectionTime();
  time.noteTimestampFile(timestamp);
  for (const object of objects) time.noteObject(object);
  expect(time.value?.toISOString()).toBe(expected);
});
