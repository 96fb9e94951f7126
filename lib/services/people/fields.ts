import { z } from 'zod';

// Looser than the standard on purpose: `admin@localhost` is a fair name on a private installation.
export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@\p{C}]+@[^\s@\p{C}]+$/u, 'must be an email address');

export const group = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^\P{C}*$/u, 'must not hold control characters');

export const ByEmail = z.strictObject({ email });
