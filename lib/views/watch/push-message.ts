import type { Notice } from './notice';
import { noticeWords } from './notice-words';

const DAY_MS = 86_400_000;

const EN = {
  request: (risk: string) => `${risk} risk: a request waits for you`,
  escalated: (risk: string) => `${risk} risk: nobody has decided yet`,
  mentioned: (by?: string) => `${by} wants you to look at a request`,
  question: 'An agent has a question',
  unregistered: 'A tool that nobody has registered',
};

const ZH: typeof EN = {
  request: (risk) => `${risk}风险：有请求等待你决定`,
  escalated: (risk) => `${risk}风险：尚无人决定`,
  mentioned: (by) => `${by} 请你查看一个请求`,
  question: '智能体提出了一个问题',
  unregistered: '未注册的工具',
};

/** What the service worker shows, and for how long the push service keeps it for a device that is off. */
export interface PushMessage {
  title: string;
  body: string;
  path: string;
  seconds: number;
}

interface Device {
  tenant: string;
  locale: string;
  now: number;
  isRegistered(tool: string): boolean;
}

/** A mention may come after the request has closed. */
export function pushedUntil({ type, expires_at }: Notice, createdMs: number): number {
  return type === 'approval.mentioned' || !expires_at ? createdMs + DAY_MS : Date.parse(expires_at);
}

function titleOf({ type, risk_level = 'critical', by }: Notice, locale: string): string {
  const [words, risk] = [locale === 'zh' ? ZH : EN, noticeWords(locale).risk[risk_level]];
  if (type === 'question.asked') return words.question;
  if (type === 'approval.mentioned') return words.mentioned(by);
  return type === 'approval.escalated' ? words.escalated(risk) : words.request(risk);
}

/**
 * Anyone may see a lock screen, and its reader takes it for the gate's word. So it names no agent, whose name an app
 * may have chosen, and no tool that only an agent has named.
 */
export function pushMessage(notices: [Notice, ...Notice[]], untilMs: number, device: Device): PushMessage {
  const { tenant, locale, now, isRegistered } = device;
  const seconds = Math.max(0, Math.ceil(Math.min(untilMs - now, DAY_MS) / 1000));
  const latest = notices.at(-1) ?? notices[0];
  const paths = new Set(notices.map(({ path }) => path));
  if (paths.size > 1)
    return { title: noticeWords(locale).many(paths.size), body: tenant, path: '/inbox', seconds };
  const { tool, environment, path } = latest;
  const named = tool && (isRegistered(tool) ? tool : (locale === 'zh' ? ZH : EN).unregistered);
  const body = [named, environment, tenant].filter(Boolean).join(' · ');
  return { title: titleOf(latest, locale), body, path, seconds };
}
