import assert from 'node:assert/strict';
import { figure, printTable } from '../report';
import { interleaved } from '../stats';
import { payload } from '../workload';
import { post } from './callers';

const ROUNDS = 100;

/** A conversation of about 30 KB, which has a new last message each time. */
export async function firstToken(gateUrl: string, key: string, providerHost: string): Promise<void> {
  const message = (n: number) => ({
    role: n % 2 ? 'assistant' : 'user',
    content: JSON.stringify(payload(n)),
  });
  const earlier = Array.from({ length: 100 }, (_, n) => message(n));
  const timeAt = (base: string) => async () => {
    const body = { model: 'm', stream: true, messages: [...earlier, message(0)] };
    const start = performance.now();
    const response = await post(`${base}/chat/completions`, { authorization: `Bearer ${key}` }, body);
    let [ms, text] = [NaN, ''];
    for await (const bytes of response.body) {
      text += String(bytes);
      if (Number.isNaN(ms) && text.includes('Paid.')) ms = performance.now() - start;
    }
    assert(ms >= 0, text);
    return ms;
  };
  const [direct = NaN, gated = NaN] = await interleaved(ROUNDS, [
    timeAt(`http://${providerHost}/v1`),
    timeAt(`${gateUrl}/api/v1/openai`),
  ]);
  printTable(
    ['', 'Direct', 'Through the proxy', 'Added'],
    [['Milliseconds to a model’s first token', ...[direct, gated, gated - direct].map(figure)]],
  );
}
