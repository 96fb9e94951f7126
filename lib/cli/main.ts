import { messageOf } from '@/lib/core/errors';
import { createProgram } from './program';
import { note } from './terminal';

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await createProgram().parseAsync();
} catch (error) {
  for (const line of messageOf(error).split('\n')) note(`error: ${line}`);
  process.exitCode = 1;
}
