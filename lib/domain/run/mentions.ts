import type { ApprovalState } from './state';

const MENTION = /(?<![\w.@-])@([\w.+'-]{1,64}(?:@[\w.-]{1,255})?)/g;

/** Those whom a text names, as `@ADDRESS`, or by the part before the `@` if nobody else's address starts so. */
export function mentionedIn<One extends { email: string }>(text: string, people: One[]): One[] {
  const names = new Set(
    [...text.matchAll(MENTION)].map(([, name = '']) => name.replace(/[.'-]+$/, '').toLowerCase()),
  );
  const found = [...names].flatMap((name) => {
    const named = people.filter(({ email }) => email === name || email.startsWith(`${name}@`));
    return named.length === 1 ? named : [];
  });
  return [...new Set(found)];
}

/** The user ids of those who were mentioned, and have neither commented since nor voted. */
export function awaitedIn({ comments = [], votes }: ApprovalState): string[] {
  const awaited = new Set<string>();
  for (const { user_id, mentions = [] } of comments) {
    for (const id of mentions) awaited.add(id);
    awaited.delete(user_id);
  }
  for (const { user_id } of votes) awaited.delete(user_id);
  return [...awaited];
}
