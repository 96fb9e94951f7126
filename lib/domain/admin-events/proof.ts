export interface ProofPayloads {
  blob_erased: { stream_id: string; digest: string; reason: string };
}
