import type { AlertKind } from '@/lib/domain/watch/alert-kinds';
import { shorten } from '@/lib/views/review/summary';
import type { Notice } from './notice';

const DIGEST_LINES = 8;
/** The smallest service takes 4,096 bytes, with the heading and its own marks. */
const DIGEST_BYTES = 3_400;
const NAME_CHARS = 80;

const EN = {
  risk: { low: 'Low', medium: 'Medium', high: 'High', critical: 'Critical' },
  request: (risk: string, { agent, tool, environment }: Pick<Notice, 'agent' | 'tool' | 'environment'>) =>
    `${risk} risk: ${agent} asks to run ${tool} in ${environment}.`,
  question: ({ agent, environment }: Notice) => `${agent} has a question, in ${environment}.`,
  escalated: (groups: string) => `Nobody has decided yet, so ${groups} may decide too.`,
  mentioned: ({ by, tool, agent }: Notice, people: string) =>
    `${by} mentioned ${people} on ${agent}’s request to run ${tool}.`,
  closed: ({ agent, tool, environment }: Notice, how: string) =>
    `${agent}’s request to run ${tool} in ${environment}: ${how}`,
  erased: ({ agent, tool }: Notice) => `The content of ${agent}’s request to run ${tool} was erased.`,
  endings: {
    approved: (by?: string) => (by ? `Approved by ${by}.` : 'Allowed by a grant.'),
    rejected: (by?: string) => `Rejected by ${by}.`,
    edited: (by?: string) => `Edited by ${by}, which opened a new request.`,
    expired: () => 'Expired, because nobody decided in time. The call did not run.',
    cancelled: () => 'Closed before anyone decided. The call did not run.',
  },
  stopped: 'The last check stopped the call, so it did not run.',
  andOthers: (count: number) => `and ${count} more`,
  left: (minutes: number) => (minutes > 0 ? `${minutes} min left.` : 'Its time has run out.'),
  'alert.fired': 'Alert:',
  'alert.resolved': 'Resolved:',
  'alert.withdrawn': 'Withdrawn by a change of its rule, and may still be so:',
  test: 'This is a test. The channel works.',
  many: (count: number) => `${count} notices`,
  more: (count: number) => `And ${count} more.`,
  open: 'Open',
  alerts: {
    request_near_sla: 'A request is close to its deadline.',
    slow_approvals: 'Requests wait for most of their time.',
    low_rejection_rate: 'Hardly anything is rejected.',
    block_rate_zero: 'Calls are no longer being blocked.',
    replay_failures: 'Runs do not replay as they were recorded.',
    frequent_recoveries: 'Outcomes are often lost.',
    old_unknown: 'An outcome has been unknown for a long time.',
    open_task: 'An operation needs following up.',
    verification_failed: 'The log does not verify.',
  } satisfies Record<AlertKind, string>,
};

const ZH: typeof EN = {
  risk: { low: '低', medium: '中', high: '高', critical: '极高' },
  request: (risk, { agent, tool, environment }) =>
    `${risk}风险：${agent} 请求在 ${environment} 执行 ${tool}。`,
  question: ({ agent, environment }) => `${agent} 在 ${environment} 提出了一个问题。`,
  escalated: (groups) => `尚无人决定，${groups} 现在也可以决定。`,
  mentioned: ({ by, tool, agent }, people) => `${by} 在 ${agent} 执行 ${tool} 的请求中提到了 ${people}。`,
  closed: ({ agent, tool, environment }, how) => `${agent} 在 ${environment} 执行 ${tool} 的请求：${how}`,
  erased: ({ agent, tool }) => `${agent} 执行 ${tool} 的请求的内容已被抹除。`,
  endings: {
    approved: (by) => (by ? `已由 ${by} 批准。` : '已由授权放行。'),
    rejected: (by) => `已由 ${by} 拒绝。`,
    edited: (by) => `已由 ${by} 修改，并产生了新的请求。`,
    expired: () => '无人及时决定，已过期，调用未执行。',
    cancelled: () => '在有人决定之前已关闭，调用未执行。',
  },
  stopped: '执行前的检查拦下了该调用，因此未执行。',
  andOthers: (count) => `等另外 ${count} 个`,
  left: (minutes) => (minutes > 0 ? `剩余 ${minutes} 分钟。` : '已超时。'),
  'alert.fired': '告警：',
  'alert.resolved': '已恢复：',
  'alert.withdrawn': '因规则变更而撤回，问题可能仍然存在：',
  test: '这是一条测试消息，渠道可用。',
  many: (count) => `${count} 条通知`,
  more: (count) => `另有 ${count} 条。`,
  open: '打开',
  alerts: {
    request_near_sla: '有请求即将超时。',
    slow_approvals: '待审批时长接近 SLA。',
    low_rejection_rate: '拒绝率接近零。',
    block_rate_zero: '拦截率归零。',
    replay_failures: '有运行的回放与记录不一致。',
    frequent_recoveries: '异常恢复频繁。',
    old_unknown: '有操作的结果长时间未知。',
    open_task: '有操作需要跟进。',
    verification_failed: '日志校验失败。',
  },
};

export interface Message {
  title: string;
  lines: { text: string; url: string }[];
  /** The word on a link. */
  open: string;
}

const NAMES_SHOWN = 3;

function listed(words: typeof EN, names: string[] = []): string {
  const more = names.length - NAMES_SHOWN;
  return [
    names
      .slice(0, NAMES_SHOWN)
      .map((name) => shorten(name, NAME_CHARS))
      .join(', '),
    ...(more > 0 ? [words.andOthers(more)] : []),
  ].join(' ');
}

export const noticeWords = (locale: string) => (locale === 'zh' ? ZH : EN);

export function endingOf(
  words: typeof EN,
  { status = 'cancelled', call_status, by }: Pick<Notice, 'status' | 'call_status' | 'by'>,
): string {
  const wasStopped = status === 'approved' && (call_status === 'stale' || call_status === 'blocked');
  return [words.endings[status](by), ...(wasStopped ? [words.stopped] : [])].join(' ');
}

function sentence(words: typeof EN, notice: Notice, now: number): string {
  const { type, alert, tool, risk_level = 'critical', expires_at } = notice;
  const left = expires_at && words.left(Math.ceil((Date.parse(expires_at) - now) / 60_000));
  if (type === 'approval.requested' || type === 'approval.voted')
    return `${words.request(words.risk[risk_level], notice)} ${left}`;
  if (type === 'approval.escalated') {
    const escalated = words.escalated(listed(words, notice.escalated_to));
    return `${words.request(words.risk[risk_level], notice)} ${escalated} ${left}`;
  }
  if (type === 'approval.mentioned') return words.mentioned(notice, listed(words, notice.mentioned));
  if (type === 'approval.closed') return words.closed(notice, endingOf(words, notice));
  if (type === 'approval.erased') return words.erased(notice);
  if (type === 'question.asked') return `${words.question(notice)} ${left}`;
  if (type === 'test' || !alert) return words.test;
  return [words[type], words.alerts[alert], tool && `(${tool})`].filter(Boolean).join(' ');
}

const rankOf = ({ alert, type }: Notice) => (alert ? 0 : type === 'approval.closed' ? 2 : 1);

/** One message for all these notices. Where they do not all fit, alerts come first and endings last, and the newest of each before the rest. */
export function messageFor(
  notices: Notice[],
  to: { tenant: string; locale: string; publicUrl: string; now: number },
): Message {
  const words = noticeWords(to.locale);
  const shown = notices
    .toReversed()
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, DIGEST_LINES);
  const worded = shown.map((notice) => ({
    text: sentence(words, notice, to.now),
    url: to.publicUrl + notice.path,
  }));
  let room = DIGEST_BYTES;
  const lines = worded.filter(
    ({ text, url }, at) => (room -= new TextEncoder().encode(text + url).length) >= 0 || at === 0,
  );
  const subject = notices.length === 1 ? lines[0]?.text : words.many(notices.length);
  if (notices.length > lines.length)
    lines.push({ text: words.more(notices.length - lines.length), url: `${to.publicUrl}/inbox` });
  return { title: `[Trisluice ${to.tenant}] ${subject}`, lines, open: words.open };
}
