/* global self, URL */

// It handles no `fetch` and opens no cache, so nothing that the console shows is kept on the device.

self.addEventListener('install', () => self.skipWaiting());
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

self.addEventListener('push', (event) => {
  const { title, body, path } = event.data.json();
  // Later news of a request takes the place of the earlier.
  const options = { body, tag: path, renotify: true, icon: '/icons/192.png', data: { path } };
  event.waitUntil(self.registration.showNotification(title, options));
});

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data.path));
});

/** A window that shows another page may hold a half-typed edit, so it is left as it is. */
async function show(path) {
  const url = new URL(path, self.location.origin);
  if (url.origin !== self.location.origin) return undefined;
  const windows = await self.clients.matchAll({ type: 'window' });
  const open = windows.find((window) => window.url === url.href);
  return open ? open.focus() : self.clients.openWindow(url.href);
}
