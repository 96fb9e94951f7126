/** The bounds of a tool's `max_result_chars`, and what an MCP client gets from a tool that sets none. */
export const RESULT_CHARS = { least: 1_000, most: 10_000_000, forModels: 100_000 } as const;
