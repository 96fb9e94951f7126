import type { MessagePort } from 'node:worker_threads';
import type { SharedStore } from '@/lib/db/share';
import type { LentServers } from '@/lib/executors/lent';
import type { RunRef } from '@/lib/log/read';
import type { Gate } from '@/lib/runtime/gate';

/** What the staff thread is started with. */
export interface StaffOptions {
  node: Pick<Gate, 'publicUrl' | 'dataDir' | 'startedAt' | 'sampleData'>;
  localUrl: string;
  operatorToken: string;
  /** The console is compiled as it is asked for, and follows edits. */
  fromSources: boolean;
  /** A thread cannot see that for itself. */
  onTerminal: boolean;
}

export type JudgingCalls = LentServers & { dispatch(ref: RunRef, stepId: string): void };

export interface StaffCalls {
  /** Answered once it serves. It calls `JudgingCalls` on the first port. */
  open(
    options: StaffOptions,
    judging: MessagePort,
    way: SharedStore['way'],
    hints: MessagePort,
  ): Promise<void>;
  /** Takes one HTTP connection. */
  connect(port: MessagePort): Promise<void>;
  /** Stops its sweeps, and lets what is in flight record its outcome. */
  settle(): Promise<void>;
  closeStore(): Promise<void>;
}
