const MIB = 1024 * 1024;

/** The bounds on input that are not one field's own. Each is set above real use, and docs/reference/limits.md states it. */
export const LIMITS = {
  bodyBytes: 4 * MIB,
  nestingDepth: 64,
  configBytes: 2 * MIB,
  configAliases: 10_000,
  /** Of a client's file or an OpenAPI document, and of the schemas that one of its tools may refer to. */
  importBytes: 64 * MIB,
  apiSchemaChars: 50_000,
  /** A larger result is stored cut, and the record says so. */
  resultBytes: 16 * MIB,
  /** Through the model proxy, where a request holds images. A longer stream is passed on whole, and stored cut. */
  modelRequestBytes: 64 * MIB,
  modelAnswerBytes: 64 * MIB,
  /** The parts that one request is stored as. What lies beyond them is one part. */
  requestParts: 10_000,
  /** A server's message is parsed whole before its result can be cut. A longer one counts as a lost answer. */
  mcpMessageBytes: 128 * MIB,
  /** How long progress or a question can keep a call to an MCP server alive, unless its tool sets `max_seconds`. */
  mcpCallSeconds: 3_600,
  /** The questions that a server may ask in one call. */
  mcpCallQuestions: 20,
  /** The streams on which one key may hear of changes, on one node. */
  mcpStreams: 100,
  /** What one MCP server or command may put in a node's log in an hour, and in one entry or error. */
  diagnosticBytes: MIB,
  diagnosticChars: 16_384,
  redirects: 5,
  /** Of a command's arguments together. Linux takes no longer single one. */
  argumentBytes: 128 * 1024 - 1,
  /** The work of judging one call. `lib/domain/policy/budget.ts` counts it. */
  judgingSteps: 5_000_000,
  /** Of a blocked call's parameters, as JSON. Of larger ones the log keeps an excerpt. */
  blockedCallChars: 65_536,
  /** Of one shell line. */
  shellChars: 200_000,
  shellCommands: 300,
  shellNesting: 40,
  /** Of one text of SQL: its length, its statements, the depth of its tree, its effects, and the names in each. */
  sqlChars: 200_000,
  sqlStatements: 100,
  sqlNesting: 600,
  sqlEffects: 500,
  sqlNames: 200,
  /** What one statement, or one preview, may fetch from a database. */
  sqlFetchBytes: 64 * MIB,
  /** The rows of a write that are compared one by one. More are compared by a checksum. */
  sqlComparedRows: 20_000,
  /** The rows of a write that are all shown and can be put back, and their text. */
  sqlKeptRows: 1_000,
  sqlKeptChars: 2_000_000,
  idChars: 128,
  /** Of a tenant, context, server, environment, credential or channel. */
  nameChars: 64,
  toolNameChars: 128,
  /** What a list is searched or filtered by. */
  searchChars: 500,
  /** What an erasure looks for in every run. */
  erasedTextChars: 200,
  /** A longer business reference is cut. */
  referenceChars: 200,
  /** Goals, reasons, questions and answers. */
  textChars: 20_000,
  /** The versions that an agent reports for a run. */
  envChars: 4_000,
  evidenceSteps: 100,
  openStepsPerRun: 1_000,
  /** One agent's requests and questions that wait for a person, in all its runs. */
  waitingPerAgent: 1_000,
  /** All the runs that descend from one. */
  childRuns: 1_000,
  /** What a fork may copy. */
  forkSteps: 10_000,
  forkBytes: 64 * MIB,
  /** An observation's window, its reads, and its samples on either side of the call. */
  observeSeconds: 86_400,
  observedReads: 12,
  observationSamples: 60,
  /** Of each of an incident's lists: records of evidence, and writes. */
  incidentItems: 50,
  /** The content of one run. A verifier reads the file as one string. */
  bundleBytes: 192 * MIB,
  /** The same run's requests, each joined from its parts. A verifier hashes them all. */
  bundleJoinedBytes: 2_048 * MIB,
  /** An implicit run rolls over here, which leaves room in a bundle for the answers that it still awaits. */
  implicitRunBytes: 64 * MIB,
  /** Of one suite, and of one report. */
  suiteCases: 2_000,
  /** Of a call's values, or of a goal: what a search looks in. */
  searchedChars: 20_000,
  /** The old runs that are looked at one by one, to say what retention would remove. The rest are only counted. */
  forecastRuns: 1_000,
  batchRequests: 50,
  /** The stages of one approval policy's `escalate`. */
  escalations: 10,
  /** Of one request: its comments, and its approvers' questions to the agent. */
  requestComments: 100,
  requestQuestions: 20,
  /** How far ahead an absence may end. */
  awayDays: 366,
  /** One grant's time, also when it is for a run, and the calls that it frees. */
  grantMinutes: 480,
  grantUses: 100,
  channels: 50,
  /** In one message of a webhook that follows the feed. */
  webhookEvents: 100,
  /** Of a call's parameters, and of its result, in a span that may hold them. */
  spanContentChars: 8_000,
  /** Of a tenant. Each owner's counts as one. */
  credentials: 2_000,
  credentialDestinations: 100,
  passwordAttempts: 10,
  passkeysPerPerson: 10,
  pushDevices: 10,
  /** Of a request to the gate's OAuth endpoints, and of an answer from another's. */
  oauthMessageBytes: 65_536,
  /** An app's client id holds its registration. The consent page's address must fit in the cookie of a single sign-on. */
  appClientChars: 1_500,
  appsPerPerson: 50,
  waitSeconds: 300,
  pageItems: 500,
} as const;

/** The bounds of a tool's `max_result_chars`, and what an MCP client gets from a tool that sets none. */
export const RESULT_CHARS = { least: 1_000, most: 10_000_000, forModels: 100_000 } as const;
