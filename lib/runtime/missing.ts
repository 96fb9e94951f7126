/** Thrown through `decide` by a fact that has not been fetched yet. */
export class Missing {
  constructor(
    readonly fetch: () => Promise<void>,
    /** It is a request to a target, during which other commands on the run must not be kept waiting. */
    readonly remote = false,
  ) {}
}
