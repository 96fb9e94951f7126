export interface StreamRecord<Part> {
  parts: Part[];
}

interface Streaming<Part> {
  open(): Promise<ReadableStream<Part>>;
  /** Runs `ask` and records its answer, or gives the one that is recorded. */
  record(ask: () => Promise<StreamRecord<Part>>): Promise<StreamRecord<Part>>;
  /** From the first such part on, nothing is passed on until the whole answer is recorded. */
  mustWait(part: Part): boolean;
  stored(part: Part): Part;
  revived(part: Part): Part;
}

/** Passes a model's stream on as it comes, and records it whole. Rejects if the stream fails before its first part. */
export function recordStream<Part>({
  open,
  record,
  mustWait,
  stored,
  revived,
}: Streaming<Part>): Promise<ReadableStream<Part>> {
  const { readable, writable } = new TransformStream<Part, Part>(undefined, { highWaterMark: Infinity });
  const writer = writable.getWriter();
  // A reader that leaves early does not stop the answer from being recorded.
  const ignore = () => undefined;
  let passed = 0;

  return new Promise((resolve, reject) => {
    const pass = (part: Part) => {
      passed += 1;
      writer.write(revived(part)).catch(ignore);
      resolve(readable);
    };
    const ask = async () => {
      const parts: Part[] = [];
      for await (const part of (await open()) as unknown as AsyncIterable<Part>) {
        const kept = stored(part);
        if (passed === parts.length && !mustWait(kept)) pass(kept);
        parts.push(kept);
      }
      return { parts };
    };
    record(ask).then(
      ({ parts }) => {
        parts.slice(passed).forEach(pass);
        resolve(readable);
        writer.close().catch(ignore);
      },
      (error: unknown) => {
        reject(error);
        writer.abort(error).catch(ignore);
      },
    );
  });
}
