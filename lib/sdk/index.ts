export type { Json, JsonObject } from '@/lib/core/json';
export type { CallCode, CallStatus, RunStatus } from '@/lib/core/vocabulary';
export type { AgentTool, Question } from '@/lib/core/wire';
export type { IncidentParts } from '@/lib/core/wire-incidents';
export { Trisluice, type RunOptions, type TrisluiceOptions } from './client';
export { TrisluiceError, UnknownOutcome, type TrisluiceErrorCode } from './errors';
export { explain } from './explain';
export type { Run } from './run';
export type {
  AskOptions,
  Call,
  CallOptions,
  GatedTool,
  LocalTool,
  OnQuestion,
  RecordOptions,
  ToolContext,
  WaitOptions,
} from './types';
