import { expect, test } from 'vitest';
import { relyingParty } from './relying-party';

test.each([
  ['http://127.0.0.1:7420', { origin: 'http://localhost:7420', rp_id: 'localhost' }],
  ['http://[::1]:7420', { origin: 'http://localhost:7420', rp_id: 'localhost' }],
  ['https://gate.example.com', { origin: 'https://gate.example.com', rp_id: 'gate.example.com' }],
  ['http://gate.example.com', undefined],
  ['https://192.0.2.7', undefined],
  ['https://[2001:db8::1]', undefined],
])('passkeys of a gate at %s work at %j', (publicUrl, party) => {
  expect(relyingParty(publicUrl)).toEqual(party);
});
