import effectsEn from '@/lib/domain/effects/sentences.en.json' with { type: 'json' };
import effectsZh from '@/lib/domain/effects/sentences.zh.json' with { type: 'json' };
import type { TableChange } from '@/lib/domain/effects/preview';
import flagsEn from '@/lib/domain/flags/sentences.en.json' with { type: 'json' };
import flagsZh from '@/lib/domain/flags/sentences.zh.json' with { type: 'json' };

type Sentences = Record<string, string | undefined>;

const EN = {
  effects: effectsEn as Sentences,
  flags: flagsEn as Sentences,
  rows: ({ op, count, table, cascade }: TableChange) =>
    `${{ insert: 'Adds', update: 'Changes', delete: 'Deletes' }[op]} ${count} ${count === 1 ? 'row' : 'rows'} ${op === 'insert' ? 'to' : 'of'} ${table}${cascade ? ', by cascade' : ''}.`,
  trigger: (name: string, table: string) => `The trigger ${name} on ${table} will run.`,
  affects: (count: number) => `Affects ${count} ${count === 1 ? 'item' : 'items'}.`,
  reversible: { full: 'Fully reversible.', partial: 'Partly reversible.', none: 'Cannot be undone.' },
  params: 'The agent’s parameters:',
  erased: 'An admin erased the content of this request.',
  groups: (groups: string) => `For approvers in ${groups}.`,
  escalated: (groups: string) => `Escalated to ${groups}.`,
  votes: (by: string, left: number) => `Approved by ${by}. It needs ${left} more.`,
  standsIn: (by: string, lender: string) => `${by} (for ${lender})`,
  until: (time: string) => `Open until ${time}.`,
  approve: 'Approve',
  reject: { replan: 'Reject', terminate: 'Reject and stop the run' },
  linkOnly: {
    off: 'Decide it in the console.',
    critical: 'It is critical, so decide it in the console.',
    signed: 'It needs your passkey, so decide it in the console.',
    caution: 'It deserves a second look, so decide it in the console.',
    masked: 'It has sensitive fields, so decide it in the console.',
    shortened: 'This is not all of it, so decide it in the console.',
  },
  pressed: { approve: 'Your approval is recorded.', reject: 'Your rejection is recorded.' },
  refused: {
    unknown: 'This message is no longer in use. Open the request in the console.',
    late: 'This press came too late, or twice.',
    unlinked:
      'This account is not linked to anyone in Trisluice. Link it on your account page in the console.',
    sso: 'Your roles come from single sign-on. Sign in to the console, and then press again.',
    closed: 'This request is no longer open.',
    voted: 'You, or the person who shares your vote, have already been counted.',
    barred: 'You may not decide this request.',
    changed: 'This request is out of date. Open it in the console.',
  },
  nothingDecided: 'Nothing was decided.',
  failed: 'The gate could not finish this. Open the request in the console to see where it stands.',
  linked: (email: string, tenant: string) =>
    `This account is now linked to ${email} in Trisluice (${tenant}).`,
  badCode: 'That code is wrong, or has run out. Get a new one on your account page in the console.',
  taken: 'This account is already linked to another person, who has to unlink it first.',
};

const ZH: typeof EN = {
  effects: effectsZh,
  flags: flagsZh,
  rows: ({ op, count, table, cascade }) =>
    `${cascade ? '级联' : ''}${{ insert: '新增', update: '更改', delete: '删除' }[op]} ${table} 的 ${count} 行。`,
  trigger: (name, table) => `${table} 上的触发器 ${name} 将会运行。`,
  affects: (count) => `影响 ${count} 项。`,
  reversible: { full: '可完全撤销。', partial: '可部分撤销。', none: '无法撤销。' },
  params: '智能体给出的参数：',
  erased: '管理员已擦除此请求的内容。',
  groups: (groups) => `由 ${groups} 中的审批人决定。`,
  escalated: (groups) => `已升级至 ${groups}。`,
  votes: (by, left) => `${by} 已批准，还需 ${left} 人。`,
  standsIn: (by, lender) => `${by}（代理 ${lender}）`,
  until: (time) => `截止时间 ${time}。`,
  approve: '批准',
  reject: { replan: '拒绝', terminate: '拒绝并终止运行' },
  linkOnly: {
    off: '请在控制台中决定。',
    critical: '此请求为极高风险，请在控制台中决定。',
    signed: '此请求需要通行密钥签名，请在控制台中决定。',
    caution: '此请求需要再仔细核对，请在控制台中决定。',
    masked: '此请求含有敏感字段，请在控制台中决定。',
    shortened: '这里未显示全部内容，请在控制台中决定。',
  },
  pressed: { approve: '已记录你的批准。', reject: '已记录你的拒绝。' },
  refused: {
    unknown: '此消息已失效，请在控制台中打开该请求。',
    late: '这次点击已过期或是重复的。',
    unlinked: '此账号尚未关联 Trisluice 中的任何人。请在控制台的账户页面关联。',
    sso: '你的角色来自单点登录。请先登录控制台，再点击一次。',
    closed: '此请求已结束。',
    voted: '你或与你共用一票的人已被计票。',
    barred: '你无权决定此请求。',
    changed: '此请求已过时，请在控制台中打开。',
  },
  nothingDecided: '未作出任何决定。',
  failed: '网关未能完成此操作。请在控制台中查看该请求的状态。',
  linked: (email, tenant) => `此账号已关联 Trisluice（${tenant}）中的 ${email}。`,
  badCode: '关联码错误或已过期。请在控制台的账户页面重新获取。',
  taken: '此账号已关联他人，需由其先解除关联。',
};

export type ChatWords = typeof EN;
export const chatWords = (locale: string): ChatWords => (locale === 'zh' ? ZH : EN);
