export type Tone = 'neutral' | 'accent' | 'ok' | 'warn' | 'high' | 'danger';

export const TONE_TEXT: Record<Tone, string> = {
  neutral: 'text-muted',
  accent: 'text-accent',
  ok: 'text-ok',
  warn: 'text-warn',
  high: 'text-high',
  danger: 'text-danger',
};

export const TONE_GROUND: Record<Tone, string> = {
  neutral: 'bg-sunken',
  accent: 'bg-accent-soft',
  ok: 'bg-ok-soft',
  warn: 'bg-warn-soft',
  high: 'bg-high-soft',
  danger: 'bg-danger-soft',
};
