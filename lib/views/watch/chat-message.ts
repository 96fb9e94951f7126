import { spellUnseen } from '@/lib/core/visible-text';
import type { HeldStep, RunState, Vote } from '@/lib/domain/run/state';
import { cautionsOf, needsSecondLook } from '@/lib/views/review/cautions';
import type { Card, Precedent } from '@/lib/views/review/types';
import { contentOf } from './chat-content';
import { chatWords, type ChatWords } from './chat-words';
import { endingOf, type Message, noticeWords } from './notice-words';

/** What a button holds. A press decides only the action that its message showed. */
export interface Choice {
  kind: 'approve' | 'reject';
  approval_id: string;
  action_hash: string;
}

/** A chat app's message. All of its text is plain. */
export interface ChatMessage {
  /** For the service's own notification. */
  title: string;
  parts: { text: string; url?: string; strong?: true }[];
  /** The word on a link. */
  open: string;
  choices: { label: string; value: Choice }[];
}

/** A request as someone sees it who may read no sensitive field. Once it has been erased, it has no `card`. */
export interface ChatRequest {
  run: RunState;
  step: HeldStep;
  card?: Card;
  precedents: Precedent[];
}

interface Chat {
  tenant_id: string;
  locale: string;
  decides: boolean;
}

export const plainMessage = ({ title, lines, open }: Message): ChatMessage => ({
  title,
  parts: lines,
  open,
  choices: [],
});

/** Why a request gets only the link in this chat, if it does. */
export function whyLinkOnly(
  { step, run, card, precedents }: ChatRequest,
  { decides, locale }: Chat,
): keyof ChatWords['linkOnly'] | undefined {
  if (!decides) return 'off';
  if (step.risk_level === 'critical') return 'critical';
  if (step.approval.passkey) return 'signed';
  if (!card) return 'shortened';
  if (run.rollback_of || needsSecondLook(cautionsOf(card, precedents))) return 'caution';
  if (card.masked) return 'masked';
  return contentOf(card, chatWords(locale)).isWhole ? undefined : 'shortened';
}

function standingOf({ approval, status: call_status }: HeldStep, locale: string): string[] {
  const { status, votes, groups, escalated = [], approvers_required, expires_at } = approval;
  const words = chatWords(locale);
  const nameOf = ({ email, right }: Vote) =>
    right?.stand_in_for ? words.standsIn(email, right.stand_in_for.email) : email;
  const by = (status === 'approved' || status === 'pending' ? votes : votes.slice(-1)).map(nameOf).join(', ');
  if (status !== 'pending') return [endingOf(noticeWords(locale), { status, call_status, by })];
  return [
    groups.length > 0 && words.groups(groups.join(', ')),
    escalated.length > 0 && words.escalated(escalated.join(', ')),
    votes.length > 0 && words.votes(by, approvers_required - votes.length),
    words.until(`${expires_at.slice(0, 16).replace('T', ' ')} UTC`),
  ].filter((line) => line !== false);
}

/** The message of one request, as it stands now. */
export function requestMessage(request: ChatRequest, chat: Chat, publicUrl: string): ChatMessage {
  const { run, step, card } = request;
  const { approval_id, status, on_reject } = step.approval;
  const [words, notices] = [chatWords(chat.locale), noticeWords(chat.locale)];
  const heading = spellUnseen(notices.request(notices.risk[step.risk_level], { ...run, tool: step.tool }));
  const isOpen = status === 'pending';
  const why = isOpen && whyLinkOnly(request, chat);
  const standing = [...standingOf(step, chat.locale), ...(why ? [words.linkOnly[why]] : [])];
  const labels = { approve: words.approve, reject: words.reject[run.implicit ? 'replan' : on_reject] };
  const kinds = isOpen && !why ? (['approve', 'reject'] as const) : [];
  return {
    title: `[Trisluice ${chat.tenant_id}] ${heading}`,
    parts: [
      { text: heading, strong: true },
      ...(card ? contentOf(card, words).paragraphs : [words.erased]).map((text) => ({ text })),
      { text: standing.join(' '), url: `${publicUrl}/approvals/${approval_id}` },
    ],
    open: notices.open,
    choices: kinds.map((kind) => ({
      label: labels[kind],
      value: { kind, approval_id, action_hash: step.action_hash },
    })),
  };
}
