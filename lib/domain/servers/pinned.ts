import { z } from 'zod';
import { jsonObject } from '@/lib/core/wire';

const Listing = z.object({
  version: z.string(),
  tools: z.array(
    z.looseObject({
      name: z.string(),
      title: z.string().optional(),
      description: z.string().optional(),
      inputSchema: jsonObject,
      outputSchema: jsonObject.optional(),
      annotations: jsonObject.optional(),
    }),
  ),
});

/** One server's entry in the definitions, as a change may set it. */
export const Pinned = Listing.extend({ drift: Listing.extend({ held: z.array(z.string()) }).optional() });
