import { randomHex } from '@/lib/core/ids';
import type { Gate } from '@/lib/runtime/gate';

const name = 'session_signing_secret';

/**
 * The key of the sign-in cookie, made once and shared by every node. The cookie holds only a session's secret,
 * so whoever reads this key from the database still cannot make one that signs in.
 */
export async function signingSecret({ db }: Gate): Promise<string> {
  await db.prisma.installationValue.createMany({
    data: { name, value: randomHex(32) },
    skipDuplicates: true,
  });
  return (await db.prisma.installationValue.findUniqueOrThrow({ where: { name } })).value;
}
