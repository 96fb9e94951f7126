import type { ContractVerdict } from '@/lib/domain/servers/contract';

/** A hold and its release are versions of the configuration, and so are `config_changed` events. */
export interface ServerPayloads {
  contract_tested: { tool: string; context: string; run_id: string; verdict: ContractVerdict };
}
