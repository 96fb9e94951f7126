import { Kbd } from '@/components/ui/kbd';
import { useHydrated } from '@/components/ui/use-now';

/** A button of the bottom bar: on a phone they share its width, and are tall enough for a thumb. */
export const THUMB = 'max-md:h-12 max-md:flex-1 max-md:text-base';

export const MOD_ENTER = 'Control+Enter Meta+Enter';

/** A hint for the eye. A screen reader has the button's `aria-keyshortcuts`. */
export function Shortcut({ keys }: { keys: string }) {
  const apple = useHydrated() && /Mac|iPad/.test(navigator.userAgent);
  return (
    <Kbd aria-hidden className="ml-0.5 max-md:hidden">
      {keys === MOD_ENTER ? `${apple ? '⌘' : 'Ctrl'} ↵` : keys}
    </Kbd>
  );
}
