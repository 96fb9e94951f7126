import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { z } from 'zod';
import { listen } from '../../shared/listen';
import { type Books, readBooks, writeBooks } from './books';
import { cancelTransfer, createTransfer, refusal, stockReport } from './stock';

const Order = z.strictObject({
  sku: z.string(),
  quantity: z.int().min(1),
  from_warehouse: z.string(),
  to_warehouse: z.string(),
  note: z.string().optional(),
});

export type Erp = Awaited<ReturnType<typeof startErp>>;

/** Without `file`, the books last as long as the process. */
export async function startErp({ port = 0, file }: { port?: number; file?: string } = {}) {
  let books = readBooks(file);

  /** A key that comes again gets its first answer, and changes nothing. */
  async function write(c: Context, change: (draft: Books, body: unknown) => object) {
    const key = c.req.header('idempotency-key');
    if (!key) throw refusal(400, 'key_required', 'Send an Idempotency-Key header.');
    const body: unknown = await c.req.json().catch(() => undefined);
    const request = JSON.stringify([c.req.path, body]);
    const earlier = books.answered.find((each) => each.key === key);
    if (earlier?.request === request) return c.json(earlier.answer);
    if (earlier) throw refusal(422, 'key_reused', 'That key was used for another request.');

    const draft = structuredClone(books);
    const answer = structuredClone(change(draft, body));
    draft.answered.push({ key, request, answer });
    if (file) writeBooks(file, draft);
    books = draft;
    return c.json(answer);
  }

  const app = new Hono()
    .use(bodyLimit({ maxSize: 64 * 1024 }))
    .get('/stock', (c) => c.json(stockReport(books, c.req.query('sku') ?? '')))
    .get('/transfers', (c) => c.json({ items: books.transfers }))
    .get('/operations/:key', (c) => {
      const found = books.answered.find(({ key }) => key === c.req.param('key'));
      return found ? c.json(found.answer) : c.notFound();
    })
    .post('/transfers', (c) =>
      write(c, (draft, body) => {
        const order = Order.safeParse(body);
        if (!order.success) throw refusal(422, 'invalid_order', z.prettifyError(order.error));
        return createTransfer(draft, order.data);
      }),
    )
    .post('/transfers/:id/cancel', (c) => write(c, (draft) => cancelTransfer(draft, c.req.param('id'))))
    .post('/notifications', (c) =>
      write(c, (draft, body) => ({ notification_id: `N-${draft.notifications.push(body ?? null)}` })),
    );
  return { ...(await listen(app, port)), books: () => books };
}
