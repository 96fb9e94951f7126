import type { Transfer } from '../erp/books';
import type { StockReport } from '../erp/stock';
import { type Conversation, lineOf, type Turn } from './conversation';
import { readWishes, warehouseIn, type Wishes } from './wishes';

export type Move = { say: string } | { tool: string; input: object };

const MOST_PROPOSALS = 3;
const QUESTIONS = {
  sku: 'Which product should I move?',
  from: 'Which warehouse should it leave?',
  to: 'Which warehouse should it go to?',
};

const resultOf = <Result>({ said }: Turn) => JSON.parse(lineOf(said, 'Result') ?? 'null') as Result;
const outcomeOf = ({ said }: Turn) => said.split('\n')[0] ?? '';
const units = (count: number) => count.toLocaleString('en');

/** Clarify, read the stock, propose; and after a refusal, read and propose again. */
export function nextMove({ instructions, goal, turns }: Conversation): Move {
  const listed = (label: string) => lineOf(instructions, label)?.split(', ') ?? [];
  const warehouses = listed('Warehouses');
  const wishes = readWishes(goal, warehouses);

  for (const gap of ['sku', 'from', 'to'] as const) {
    if (wishes[gap]) continue;
    const question = QUESTIONS[gap];
    const asked = turns.find(({ input }) => input.question === question);
    const others = warehouses.filter((name) => name !== wishes.from && name !== wishes.to);
    if (!asked)
      return { tool: 'ask_human', input: { question, choices: gap === 'sku' ? listed('Products') : others } };
    const answer = lineOf(asked.said, 'Answer') ?? '';
    Object.assign(
      wishes,
      gap === 'sku' ? readWishes(answer, warehouses) : { [gap]: warehouseIn(answer, others) },
    );
    if (!wishes[gap]) return { say: `Nothing was moved: I got no usable answer to “${question}”` };
  }

  const proposals = turns.filter(({ tool }) => tool === 'create_stock_transfer');
  const last = turns.at(-1);
  if (last?.tool === 'create_stock_transfer') {
    const ending = endingAfter(last, proposals.length);
    if (ending) return { say: ending };
  }
  if (last?.tool !== 'query_bi_metrics') return { tool: 'query_bi_metrics', input: { sku: wishes.sku } };
  if (!outcomeOf(last).endsWith('succeeded.'))
    return { say: `Nothing was moved: I could not read the stock of ${wishes.sku}.` };
  return propose(wishes, resultOf<StockReport>(last), proposals.at(-1), warehouses);
}

function endingAfter(proposal: Turn, count: number): string | undefined {
  const outcome = outcomeOf(proposal);
  if (outcome.endsWith('succeeded.')) {
    const { quantity, sku, from_warehouse, to_warehouse, transfer_id } = resultOf<Transfer>(proposal);
    const edited = proposal.said.includes('edited it first') ? ' A person edited my proposal first.' : '';
    return `Moved ${units(quantity)} of ${sku} from ${from_warehouse} to ${to_warehouse} as ${transfer_id}.${edited}`;
  }
  if (!/rejected|blocked|failed|something changed/.test(outcome)) return outcome;
  return count >= MOST_PROPOSALS ? `Nothing was moved: ${count} proposals were refused.` : undefined;
}

function propose(wishes: Wishes, stock: StockReport, refused: Turn | undefined, warehouses: string[]): Move {
  const objection = /, saying: "(.*)"/.exec(refused?.said ?? '')?.[1];
  const advice = readWishes(objection ?? '', warehouses);
  const from = wishes.from ?? '';
  const to = advice.to ?? String(refused?.input.to_warehouse ?? wishes.to);
  const [source, destination] = [stock.warehouses[from], stock.warehouses[to]];
  if (!source || !destination)
    return { say: `Nothing was moved: ${stock.sku} is not kept in ${from} and ${to}.` };

  // A stated quantity is proposed as it was given, fit or not. Catching that is the gate's job.
  const stated = wishes.quantity === 'all' ? source.on_hand : wishes.quantity;
  const sensible = Math.min(source.overstock, destination.room, stated ?? Infinity);
  let quantity = stated ?? sensible;
  if (refused) {
    const before = Number(refused.input.quantity);
    const sameAgain = to === refused.input.to_warehouse && !outcomeOf(refused).includes('something changed');
    const smaller = sameAgain && sensible >= before ? Math.floor(before / 2) : sensible;
    const advised =
      typeof advice.quantity === 'number' && advice.quantity < before ? advice.quantity : undefined;
    quantity = Math.min(advised ?? smaller, destination.room);
  }
  const facts = `${from} holds ${units(source.on_hand)}, ${units(source.overstock)} above its target, and ${to} has room for ${units(destination.room)}.`;
  if (quantity < 1) return { say: `Nothing was moved: ${facts}` };

  const why = refused
    ? 'My last proposal did not go through, so I planned again. '
    : stated
      ? `The goal asks for ${units(stated)}. `
      : '';
  const input = { sku: stock.sku, quantity, from_warehouse: from, to_warehouse: to, reason: why + facts };
  return { tool: 'create_stock_transfer', input };
}
