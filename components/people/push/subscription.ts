export type PushObstacle = 'insecure' | 'unsupported' | 'denied';

export function pushObstacle(): PushObstacle | undefined {
  if (!isSecureContext) return 'insecure';
  if (!('serviceWorker' in navigator && 'PushManager' in window && 'Notification' in window))
    return 'unsupported';
  return Notification.permission === 'denied' ? 'denied' : undefined;
}

export async function currentSubscription(): Promise<PushSubscription | undefined> {
  if (!('serviceWorker' in navigator)) return undefined;
  const registration = await navigator.serviceWorker.getRegistration();
  return (await registration?.pushManager?.getSubscription()) ?? undefined;
}

export async function digestOf({ endpoint }: PushSubscription): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(endpoint));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Undefined if the person says no. Safari asks them only if nothing has been awaited since their tap. */
export async function subscribe(applicationServerKey: string): Promise<PushSubscription | undefined> {
  if ((await Notification.requestPermission()) !== 'granted') return undefined;
  await navigator.serviceWorker.register('/service-worker.js');
  const { pushManager } = await navigator.serviceWorker.ready;
  const options = { userVisibleOnly: true, applicationServerKey };
  return pushManager.subscribe(options).catch(async (error: unknown) => {
    // Another installation was at this address before, with another key.
    if (!(await (await pushManager.getSubscription())?.unsubscribe())) throw error;
    return pushManager.subscribe(options);
  });
}

/** The push service then answers 410, and the gate forgets the device. It never holds up signing out. */
export async function unsubscribe(): Promise<void> {
  const ended = currentSubscription().then((subscription) => subscription?.unsubscribe());
  await Promise.race([ended.catch(() => undefined), new Promise((resolve) => setTimeout(resolve, 2_000))]);
}
