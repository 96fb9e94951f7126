import { HTTPException } from 'hono/http-exception';
import type { Books, Order, Transfer } from './books';

export type StockReport = ReturnType<typeof stockReport>;

export function refusal(status: 400 | 404 | 409 | 422, error: string, message: string): HTTPException {
  return new HTTPException(status, { res: Response.json({ error, message }, { status }) });
}

function entry<Value>(table: Record<string, Value>, name: string, kind: string): Value {
  const value = Object.hasOwn(table, name) ? table[name] : undefined;
  if (value === undefined) throw refusal(404, `unknown_${kind}`, `There is no ${kind} "${name}".`);
  return value;
}

function roomIn({ capacity, stock }: Books, warehouse: string): number {
  const held = Object.values(stock).reduce((sum, levels) => sum + (levels[warehouse]?.on_hand ?? 0), 0);
  return entry(capacity, warehouse, 'warehouse') - held;
}

export function stockReport(books: Books, sku: string) {
  const levels = Object.entries(entry(books.stock, sku, 'product')).map(([name, { on_hand, target }]) => {
    const overstock = Math.max(0, on_hand - target);
    return [name, { on_hand, target, overstock, room: roomIn(books, name) }] as const;
  });
  return { sku, warehouses: Object.fromEntries(levels) };
}

function move(books: Books, { sku, quantity, from_warehouse, to_warehouse }: Order): void {
  const levels = entry(books.stock, sku, 'product');
  const [from, to] = [entry(levels, from_warehouse, 'warehouse'), entry(levels, to_warehouse, 'warehouse')];
  const room = roomIn(books, to_warehouse);
  if (from === to) throw refusal(422, 'same_warehouse', 'Source and destination are the same.');
  if (quantity > from.on_hand)
    throw refusal(409, 'short_of_stock', `${from_warehouse} holds ${from.on_hand} of ${sku}.`);
  if (quantity > room) throw refusal(409, 'no_room', `${to_warehouse} has room for ${room}.`);
  from.on_hand -= quantity;
  to.on_hand += quantity;
}

export function createTransfer(books: Books, order: Order): Transfer {
  move(books, order);
  const transfer: Transfer = {
    transfer_id: `TR-${1001 + books.transfers.length}`,
    status: 'picking',
    ...order,
  };
  books.transfers.push(transfer);
  return transfer;
}

/** The goods go back, unless they have moved on or their place has been taken. */
export function cancelTransfer(books: Books, id: string): Transfer {
  const transfer = books.transfers.find(({ transfer_id }) => transfer_id === id);
  if (!transfer) throw refusal(404, 'unknown_transfer', `There is no transfer "${id}".`);
  if (transfer.status === 'cancelled') return transfer;
  move(books, { ...transfer, from_warehouse: transfer.to_warehouse, to_warehouse: transfer.from_warehouse });
  transfer.status = 'cancelled';
  return transfer;
}
