import { z } from 'zod';

/** The most rows or events that one request reads. */
export const WINDOW_ITEMS = 300;

export const eventNumber = z.coerce.number().pipe(z.int32().min(1));
