const MIB = 1024 * 1024;

/** Every stated bound on input. Each is set above real use. */
export const LIMITS = {
  bodyBytes: 4 * MIB,
  nestingDepth: 64,
  configBytes: 2 * MIB,
  /** A larger result is stored cut, and the record says so. */
  resultBytes: 16 * MIB,
  /** Goals, reasons, questions and answers. */
  textChars: 20_000,
  /** The versions that an agent reports for a run. */
  envChars: 4_000,
  evidenceSteps: 100,
  openStepsPerRun: 1_000,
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
  waitSeconds: 300,
  pageItems: 500,
} as const;
