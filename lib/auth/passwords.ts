import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';

export const PASSWORD_CHARS = { min: 10, max: 1024 } as const;

export const password = z
  .string()
  .min(PASSWORD_CHARS.min, `must have at least ${PASSWORD_CHARS.min} characters`)
  .max(PASSWORD_CHARS.max, `must have at most ${PASSWORD_CHARS.max} characters`);

interface Recipe {
  N: number;
  r: number;
  p: number;
  salt: Buffer;
}

const KEY_BYTES = 32;

function newRecipe(): Recipe {
  return { N: 2 ** 15, r: 8, p: 3, salt: randomBytes(16) };
}

function derive(plain: string, { N, r, p, salt }: Recipe): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Keyboards and input methods compose the same letters in different ways.
    scrypt(plain.normalize('NFKC'), salt, KEY_BYTES, { N, r, p, maxmem: 256 * N * r }, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

/** The hash carries its own cost, so the cost of new hashes can be raised. */
export async function hashPassword(plain: string): Promise<string> {
  const recipe = newRecipe();
  const key = await derive(plain, recipe);
  const { N, r, p, salt } = recipe;
  return ['scrypt', N, r, p, salt.toString('base64url'), key.toString('base64url')].join('$');
}

/** With no hash it does the same work, so that its time does not tell who has an account. */
export async function checkPassword(plain: string, stored: string | null | undefined): Promise<boolean> {
  const [, N, r, p, salt, key] = stored?.split('$') ?? [];
  if (!salt || !key) {
    await derive(plain, newRecipe());
    return false;
  }
  const recipe = { N: Number(N), r: Number(r), p: Number(p), salt: Buffer.from(salt, 'base64url') };
  return timingSafeEqual(await derive(plain, recipe), Buffer.from(key, 'base64url'));
}

export function generatePassword(): string {
  return randomBytes(15).toString('base64url');
}
