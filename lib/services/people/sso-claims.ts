import { z } from 'zod';
import { isJsonObject } from '@/lib/core/json';
import { email, group } from '@/lib/domain/config/fields';
import type { SsoSettings } from '@/lib/settings/sso';

const Claims = z.looseObject({ sub: z.string().min(1).max(255), email });
type Claims = z.output<typeof Claims>;

interface Provider {
  vouchesFor(claims: Claims, sso: SsoSettings): boolean;
  groupsOf(claims: Claims, sso: SsoSettings): unknown[];
}

const isTrue = (claim: unknown) => String(claim) === 'true';

const STANDARD: Provider = {
  // Entra sends no `email_verified`. If asked, it says in `xms_edov` whether the address's domain is verified.
  vouchesFor: (claims, sso) => isTrue(claims.email_verified ?? claims.xms_edov ?? sso.trustEmail),
  groupsOf: (claims, sso) => [claims[sso.groupsClaim]].flat(),
};

const BY_ISSUER: Record<string, Provider> = {
  'https://accounts.google.com': {
    // Anyone can open a private account with a work address, and it stays "verified" after they have left.
    vouchesFor: ({ email_verified, hd, email }) =>
      isTrue(email_verified) && (typeof hd === 'string' || email.endsWith('@gmail.com')),
    // It sends no groups, so a rule names a Workspace's domain or one person's address.
    groupsOf: ({ hd, email }) => [hd, email],
  },
};

/** Past 200 groups, Entra sends a pointer to them (OpenID Connect's distributed claim) or `hasgroups`, and no list. */
function leavesGroupsOut(claims: Claims, { groupsClaim }: SsoSettings): boolean {
  if (claims[groupsClaim] !== undefined) return false;
  const elsewhere = isJsonObject(claims._claim_names) && Object.hasOwn(claims._claim_names, groupsClaim);
  return elsewhere || (groupsClaim === 'groups' && isTrue(claims.hasgroups));
}

/** Who the provider says this is. Undefined if it does not vouch for their address. */
export function readClaims(sso: SsoSettings, given: unknown) {
  const { data: claims } = Claims.safeParse(given);
  const provider = BY_ISSUER[sso.issuer] ?? STANDARD;
  if (!claims || !provider.vouchesFor(claims, sso)) return undefined;
  return {
    email: claims.email,
    sso_subject: `${sso.issuer} ${claims.sub}`,
    sso_groups: provider.groupsOf(claims, sso).flatMap((each) => group.safeParse(each).data ?? []),
    groupsLeftOut: leavesGroupsOut(claims, sso),
  };
}
