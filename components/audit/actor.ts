import { useTranslations } from 'next-intl';

/** An event's `actor`, as a name. */
export function useActor(): (actor: string) => string {
  const t = useTranslations('audit.actor');
  return (actor) =>
    actor === 'operator' || actor === 'gate' ? t(actor) : actor.replace(/^(user|agent):/, '');
}
