import { expect, test } from 'vitest';
import { reachOfPush } from './address';

test.each([
  ['https://fcm.googleapis.com/fcm/send/a', {}],
  ['https://updates.push.services.mozilla.com/wpush/v2/a', {}],
  ['https://web.push.apple.com/a', {}],
  ['https://wns2-par02p.notify.windows.com/w/?token=a', {}],
  ['https://push.corp.example/a', { allow_private: true }],
  ['http://fcm.googleapis.com:443/a', undefined],
  ['https://fcm.googleapis.com:8443/a', undefined],
  ['https://fcm.googleapis.com.example/a', undefined],
  ['https://192.0.2.7/a', undefined],
])('the reach of %s is %j', (url, reach) => {
  expect(reachOfPush(url, ['push.corp.example'])).toEqual(reach);
});
