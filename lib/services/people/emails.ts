import type { Gate } from '@/lib/runtime/gate';

/** By user id, for people who have left the tenant too. */
export async function emailsOf(gate: Gate, userIds: (string | null)[]): Promise<Map<string | null, string>> {
  const users = await gate.db.prisma.user.findMany({
    where: { id: { in: userIds.filter((id) => id !== null) } },
    select: { id: true, email: true },
  });
  return new Map(users.map(({ id, email }) => [id, email]));
}
