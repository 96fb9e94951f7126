import type { Command } from 'commander';
import { notEmpty, repeated, seconds, share, upTo } from './arguments';

const load = () => import('@/lib/cli/commands/proof');

function withTrust(command: Command): Command {
  return command
    .option('--seal <path>', 'a seal that you kept, or a folder of them', repeated)
    .option('--public-key <file>', 'a public key that you trust, in PEM or hex', repeated);
}

export function addProofCommands(program: Command): void {
  withTrust(program.command('verify [file]'))
    .description('check the whole store, or a bundle or proof file with no server')
    .option('--signed <tool>', 'fail if a call of this tool went ahead without signed approvals', repeated)
    .action(async (file, _, command) =>
      (await import('@/lib/cli/commands/verify')).verify(file, command.optsWithGlobals()),
    );
  withTrust(program.command('replay <run-or-bundle> [command...]'))
    .description(
      'decide a run’s calls again; with "-- COMMAND", run the agent against the record. Takes a folder of bundles too',
    )
    .option('--junit <file>', 'write the results as JUnit XML', notEmpty)
    .option('--timeout <seconds>', 'how long the command may take for each run', seconds, 300)
    .action(async (named, agent, _, command) =>
      (await import('@/lib/cli/commands/replay')).replay(named, agent, command.optsWithGlobals()),
    );
  addEvalCommands(program);
  withTrust(program.command('compare <run-or-bundle> <other>'))
    .description('show where two runs part, and how they differ. Exits with 1 if they do')
    .option('--all', 'show differences of wording too')
    .option('--json', 'print every step of both, as JSON')
    .action(async (first, second, _, command) =>
      (await import('@/lib/cli/commands/compare')).compare(first, second, command.optsWithGlobals()),
    );
  program
    .command('fork <run> <step>')
    .description('as the agent of TRISLUICE_KEY, open a run that shares the record before this step')
    .action(async (run, step) => (await import('@/lib/cli/commands/fork')).fork(run, step));
  program
    .command('bundle <run>')
    .description('export a run as one file that verifies and replays with no server')
    .option('-o, --output <file>', 'where to write it (default: RUN.bundle.json)', notEmpty)
    .option('--seal <file>', 'a kept seal that the bundle is to be checked against', notEmpty)
    .action(async (run, _, command) => (await load()).bundle(run, command.optsWithGlobals()));
  program
    .command('finish <run>')
    .description('end a run whose agent has gone, and cancel what it has not sent')
    .action(async (run, _, command) => (await load()).finish(run, command.optsWithGlobals()));
  addEraseCommand(program);
  addSealCommands(program.command('seal').description('get seals and keys to keep, and rotate the key'));
}

function addEraseCommand(program: Command): void {
  program
    .command('erase [run] [step-or-digest...]')
    .description(
      'destroy the content of an ended run’s steps or blobs, or all content that holds a text, with its copies and on the record',
    )
    .option('--reason <text>', 'why; it stays in the log, and only a dry run needs none', notEmpty)
    .option(
      '--containing <text>',
      'find this in every run of the tenant; "-" reads it from standard input',
      notEmpty,
    )
    .option('--whole-word', 'pass over the text where it is part of a longer word or number')
    .option('--dry-run', 'list where the text stands, and erase nothing')
    .action(async (run, named, { containing, reason, dryRun, wholeWord }, command) => {
      if (containing ? run : named.length === 0)
        throw new Error('Name a run and its steps, or give --containing, but not both.');
      if (!containing && (dryRun || wholeWord))
        throw new Error('--dry-run and --whole-word go with --containing.');
      if (!reason && !dryRun) throw new Error('Say why with --reason. It stays in the log.');
      const options = command.optsWithGlobals();
      if (containing) await (await import('@/lib/cli/commands/erase-text')).eraseText(options);
      else await (await load()).erase(run, named, options);
    });
}

function addEvalCommands(program: Command): void {
  const load = () => import('@/lib/cli/commands/eval');
  withTrust(program.command('eval <suite> <command...>'))
    .description(
      'run "-- COMMAND" on each case of a suite, a folder or a bundle: its model is live, and its tools are answered from the record',
    )
    .option('--repeat <times>', 'attempts at each case', upTo(1_000), 1)
    .option('--parallel <attempts>', 'how many run at once', upTo(100), 1)
    .option(
      '--pass-rate <share>',
      'the share of its conclusive attempts that a case must pass, such as 0.8',
      share,
      1,
    )
    .option('--timeout <seconds>', 'how long one attempt may take', seconds, 300)
    .option('--config <file>', 'judge the calls by this configuration, and not by the gate’s', notEmpty)
    .option('--report <file>', 'write the results as JSON, to be a later baseline', notEmpty)
    .option('--baseline <file>', 'say what got better or worse than in this report', notEmpty)
    .option('--junit <file>', 'write the results as JUnit XML', notEmpty)
    .option('--send [suite]', 'show the report in the console, under the suite’s name or this one')
    .option('--label <text>', 'what was evaluated, such as a commit', notEmpty)
    .action(async (named, agent, _, command) =>
      (await load()).evaluateSuite(named, agent, command.optsWithGlobals()),
    );
  program
    .command('suite <name>')
    .description('download a suite of tests as plain files')
    .option('-o, --output <folder>', 'where to write them (default: NAME)', notEmpty)
    .action(async (name, _, command) => (await load()).downloadSuite(name, command.optsWithGlobals()));
}

function addSealCommands(seal: Command): void {
  seal
    .command('now')
    .description('seal the log, and print the seal')
    .action(async (_, command) => (await load()).sealNow(command.optsWithGlobals()));
  seal
    .command('public-key')
    .description('print the public key in use, in PEM')
    .action(async (_, command) => (await load()).publicKey(command.optsWithGlobals()));
  seal
    .command('rotate')
    .description('put a new key in use, vouched for by the old one')
    .action(async (_, command) => (await load()).rotate(command.optsWithGlobals()));
}
