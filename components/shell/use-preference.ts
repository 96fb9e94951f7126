import { useRouter } from 'next/navigation';
import { PREFERENCE_COOKIES } from '@/lib/web/preferences';

const YEAR_SECONDS = 365 * 24 * 60 * 60;

/** The server draws the page in the chosen language and theme, so both are cookies. */
export function usePreference(name: keyof typeof PREFERENCE_COOKIES): (value: string) => void {
  const router = useRouter();
  return (value) => {
    document.cookie = `${PREFERENCE_COOKIES[name]}=${value}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
    router.refresh();
  };
}
