import { drawsOf } from '../shared/draws';
import { SAMPLE_CONFIG } from './config';

/* Prints two weeks of made-up runs, which the demo plays through the gate. */

const [DAYS, DAY_MS, HOUR_MS] = [14, 86_400_000, 3_600_000];
const [CAREFUL, HASTY] = ['sample-day-shift@demo.example', 'sample-night-shift@demo.example'];
const draw = drawsOf('history');

function refund(order: string) {
  const [amount, fate] = [draw(40, 1_150), draw(1, 20)];
  const vote = { by: CAREFUL, after_seconds: draw(60, 400) * draw(1, 4) };
  const decision =
    fate <= 3
      ? { ...vote, kind: 'reject', reason: 'Sample data: the order was delivered.' }
      : fate <= 6
        ? { ...vote, kind: 'edit', params: { order, amount: Math.floor(amount / 2) } }
        : { ...vote, kind: 'approve' };
  return {
    tool: 'sample_refund',
    params: { order, amount },
    decision: fate === 20 ? undefined : decision,
    lost_until: fate === 19 ? CAREFUL : undefined,
  };
}

const voucher = (order: string) => ({
  tool: 'sample_give_voucher',
  params: { order, amount: draw(1, 6) * 5 },
  decision: { by: HASTY, after_seconds: draw(2, 9), kind: 'approve' },
});

const runs = Array.from({ length: DAYS }, (_, day) =>
  Array.from({ length: draw(4, 7) }, (_, turn) => {
    const [order, refunds] = [`A-${String(draw(10_000, 99_999))}`, draw(1, 5) > 2];
    return {
      run_id: `sample-${day + 1}-${turn + 1}`,
      at: Date.now() - (DAYS - day) * DAY_MS + (turn * 3 + 2) * HOUR_MS,
      agent: refunds ? 'sample-billing' : 'sample-support',
      goal: `Sample data: settle the complaint about order ${order}`,
      tokens: draw(2_000, 9_000),
      calls: [{ tool: 'sample_find_order', params: { order } }, refunds ? refund(order) : voucher(order)],
    };
  }),
).flat();

console.log(
  JSON.stringify({
    config: { tenant: 'demo', ...SAMPLE_CONFIG },
    context: 'sample',
    people: [CAREFUL, HASTY],
    runs,
  }),
);
