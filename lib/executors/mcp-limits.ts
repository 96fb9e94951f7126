/** For a server to start and greet us, and again for it to list its tools. */
export const SETUP_TIMEOUT_MS = 60_000;

export const CONNECTIONS = {
  /** How soon an idle connection is closed once its credential is replaced or revoked. */
  sweepMs: 2_000,
  /** For the connections of one owner or one run. A shared one stays, since its server may hold state. */
  idleMs: 5 * 60_000,
  idleKept: 100,
  /** A connection that served for this long clears its server's failures. */
  steadyMs: 10_000,
  longestWaitMs: 2_000,
} as const;
