'use server';

import { addDevice, removeDevices } from '@/lib/services/people/devices';
import { act } from '@/lib/web/act';

export async function addDeviceAction(subscription: unknown) {
  return act((gate, person) => addDevice(gate, person, subscription));
}

export async function removeDevicesAction(which: unknown) {
  return act((gate, person) => removeDevices(gate, person, which));
}
