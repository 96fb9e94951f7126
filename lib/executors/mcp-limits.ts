import { LIMITS } from '@/lib/core/limits';

/** A message is parsed whole before its result can be cut. One larger than this counts as a lost answer. */
export const MAX_MESSAGE_BYTES = 8 * LIMITS.resultBytes;

/** For a server to start and greet us, and again for it to list its tools. */
export const SETUP_TIMEOUT_MS = 60_000;
