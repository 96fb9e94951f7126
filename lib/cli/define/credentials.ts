import type { Command } from 'commander';

export function addCredentialCommands(_program: Command): void {}
