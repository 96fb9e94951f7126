import { expect, expectAccessible, screenshots, signIn } from '../../support/browser';
import { startPushService } from '../../support/push-service';
import { test } from '../../support/review-desk';

/** A real browser would subscribe at its maker's service. This has it ask the test instead. */
function subscribeAtStandIn() {
  const held = (json) =>
    json && { ...json, toJSON: () => json, unsubscribe: async () => !localStorage.clear() };
  Object.defineProperty(Notification, 'permission', { get: () => 'granted' });
  Notification.requestPermission = async () => 'granted';
  PushManager.prototype.getSubscription = async () => held(JSON.parse(localStorage.getItem('push')));
  PushManager.prototype.subscribe = async function ({ applicationServerKey }) {
    localStorage.setItem('push', JSON.stringify(await window.standIn(applicationServerKey)));
    return this.getSubscription();
  };
}

test('the console can be installed, and a push opens the card', async ({ page, server, desk }) => {
  const service = await startPushService();
  let device;
  await page.exposeFunction('standIn', (key) => (device = service.subscribe(key)).subscription);
  await page.addInitScript(subscribeAtStandIn);
  await signIn(page, desk.approver, '/account');

  const devtools = await page.context().newCDPSession(page);
  const { errors, data } = await devtools.send('Page.getAppManifest');
  const { display, icons } = JSON.parse(data);
  expect([errors, display]).toEqual([[], 'standalone']);
  for (const { src, sizes } of icons) {
    const png = await (await page.request.get(src)).body();
    expect(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`).toBe(sizes);
  }

  const toggle = page.getByRole('switch', { name: 'Notify me on this device' });
  const started = page.context().waitForEvent('serviceworker');
  await toggle.click();
  await expect(toggle).toBeChecked();
  await expectAccessible(page);
  await toggle.scrollIntoViewIfNeeded();
  await screenshots(page, 'push');
  const { link } = await desk.transfer();
  await expect.poll(() => device.pushes).toMatchObject([{ path: link }]);

  // A headless browser has no screen to show a notification on, and so none to tap.
  const worker = await started;
  const seen = await worker.evaluate(async (pushed) => {
    const seen = {};
    self.registration.showNotification = async (title, options) => void (seen.shown = { title, ...options });
    const opened = new Promise((resolve) => (self.clients.openWindow = resolve));
    const fire = (event, more) => self.dispatchEvent(Object.assign(event, { waitUntil() {} }, more));
    fire(new PushEvent('push', { data: JSON.stringify(pushed) }));
    fire(new Event('notificationclick'), { notification: { ...seen.shown, close() {} } });
    return { title: seen.shown.title, opened: await opened, caches: await caches.keys() };
  }, device.pushes[0]);
  expect(seen).toEqual({
    title: 'High risk: a request waits for you',
    opened: server.url + link,
    caches: [],
  });

  await toggle.click();
  await expect(toggle).not.toBeChecked();
  service.close();
});
