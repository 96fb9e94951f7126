import type { Command } from 'commander';

export function addOversightCommands(_program: Command): void {}
