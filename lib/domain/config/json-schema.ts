import { z } from 'zod';
import { configSchema } from './schema';

/** For editors. The loader is the judge: it also checks expressions and references, and reads enums in any case. */
export function configJsonSchema(): object {
  return {
    title: 'Trisluice configuration',
    ...z.toJSONSchema(configSchema, { io: 'input', unrepresentable: 'any', target: 'draft-7' }),
  };
}
