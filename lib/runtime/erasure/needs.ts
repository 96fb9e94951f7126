import type { Config } from '@/lib/domain/config/schema';
import { COUNTED } from '@/lib/domain/run/quotas';
import { readGrants } from '@/lib/log/grants';
import type { Needs } from '@/lib/log/removal/old-runs';
import type { Gate } from '@/lib/runtime/gate';

/** How far back the gate looks when it judges under this configuration. Retention leaves that alone. */
export async function needsOf({ db, clock }: Gate, config: Config): Promise<Needs> {
  const now = clock.now();
  const window = (name: string, minutes: number) => ({
    name,
    since: new Date(now - Math.ceil(minutes * 60_000)),
  });
  const grants = await readGrants(db, config.tenant, now);
  return {
    counted: [
      ...config.tools.flatMap(({ tool, limits }) =>
        limits.map((limit) => window(tool, limit.window_minutes)),
      ),
      ...grants.map(({ step }) => ({ name: step.tool, since: new Date(step.created_at) })),
    ],
    strikes: config.contexts.flatMap(({ name, autonomy }) =>
      autonomy.rejections + autonomy.bad_spot_checks > 0 ? window(name, autonomy.window_minutes) : [],
    ),
    shared: config.contexts.flatMap(({ name, quotas }) =>
      COUNTED.some((quota) => quotas[quota]) ? name : [],
    ),
    now: new Date(now),
  };
}
