import enAuth from './en/auth.json';
import enCard from './en/card.json';
import enCommon from './en/common.json';
import enInbox from './en/inbox.json';
import enRuns from './en/runs.json';
import enShell from './en/shell.json';
import enTimeline from './en/timeline.json';
import zhAuth from './zh/auth.json';
import zhCard from './zh/card.json';
import zhCommon from './zh/common.json';
import zhInbox from './zh/inbox.json';
import zhRuns from './zh/runs.json';
import zhShell from './zh/shell.json';
import zhTimeline from './zh/timeline.json';

export const CATALOG = {
  en: {
    auth: enAuth,
    card: enCard,
    common: enCommon,
    inbox: enInbox,
    runs: enRuns,
    shell: enShell,
    timeline: enTimeline,
  },
  zh: {
    auth: zhAuth,
    card: zhCard,
    common: zhCommon,
    inbox: zhInbox,
    runs: zhRuns,
    shell: zhShell,
    timeline: zhTimeline,
  },
};

declare module 'next-intl' {
  interface AppConfig {
    Locale: keyof typeof CATALOG;
    Messages: typeof CATALOG.en;
  }
}
