export interface ServerPayloads {
  drift_found: { server: string; tools: string[] };
}
