import { expect, test } from 'vitest';
import { checkPassword, generatePassword, hashPassword, password } from './passwords';

test('a hash is salted, and accepts only its own password', async () => {
  const [one, other] = await Promise.all([hashPassword('correct horse'), hashPassword('correct horse')]);
  expect(one).not.toBe(other);
  expect(await checkPassword('correct horse', one)).toBe(true);
  expect(await checkPassword('correct horsE', one)).toBe(false);
});

test('a letter matches however the keyboard composed it', async () => {
  expect(await checkPassword('cafe\u0301 au lait', await hashPassword('caf\u00e9 au lait'))).toBe(true);
});

test('an account with no password accepts none', async () => {
  expect(await checkPassword('', null)).toBe(false);
});

test('a password has 10 to 1,024 characters, and a generated one fits', () => {
  const fits = (length: number) => password.safeParse('x'.repeat(length)).success;
  expect([9, 10, 1024, 1025].map(fits)).toEqual([false, true, true, false]);
  expect(password.safeParse(generatePassword()).success).toBe(true);
});
