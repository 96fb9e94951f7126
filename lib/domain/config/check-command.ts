import { CEL_VARIABLES } from '@/lib/domain/policy/cel';
import { checkTemplate } from './check-expression';
import { within, type Problem } from './problems';
import type { Tool } from './schema';

const SHELL = /(^|\/)(ba|da|a|k|z|fi|c|tc)?sh$/;
const SCRIPT_FOLLOWS = /^-[a-z]*c$/;
/** The sandbox has its own, and the host's would lead out of it. */
const OWN_MOUNTS = /^\/(proc|dev|sys)(\/|$)/;

const hasHole = (word = '') => word.includes('{{');

function pathFault(path: string): string | undefined {
  if (hasHole(path)) return 'takes no hole; list the folder, and bind the parameter with path_under';
  if (/\/\.\.?(\/|$)|\/\//.test(path)) return 'must not hold ".", ".." or "//"';
  return path === '/' || OWN_MOUNTS.test(path) ? 'must not be /, or in /proc, /dev or /sys' : undefined;
}

function checkWords(command: string[]): Problem[] {
  if (hasHole(command[0])) return [{ path: [0], message: 'the program takes no hole' }];
  const script = command.findIndex((word) => SCRIPT_FOLLOWS.test(word)) + 1;
  if (script === 0 || !command.slice(0, script).some((word) => SHELL.test(word))) return [];
  const message = 'a shell would run this hole as code; pass it as a later argument, and use "$1"';
  return hasHole(command[script]) ? [{ path: [script], message }] : [];
}

export function checkCommand({ executor, target }: Tool): Problem[] {
  if (executor.kind !== 'command') return [];
  const variables = CEL_VARIABLES.request.filter((name) => target || name !== 'current');
  return within(
    ['executor'],
    [
      ...within(
        ['command'],
        [...checkWords(executor.command), ...checkTemplate(executor.command, variables)],
      ),
      ...within(['stdin'], checkTemplate(executor.stdin, variables)),
      ...(['read_paths', 'write_paths'] as const).flatMap((list) =>
        executor[list].flatMap((path, at) => {
          const message = pathFault(path);
          return message ? [{ path: [list, at], message }] : [];
        }),
      ),
    ],
  );
}
