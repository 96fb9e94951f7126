import { isGateError } from '@/lib/core/errors';
import { digestOf } from '@/lib/core/hash';
import { NOT_SEALED } from '@/lib/log/seals/check-run';
import { parseSeal, readKeys, readLatestSeal, readSeal } from '@/lib/log/seals/read-seals';
import type { Trust } from '@/lib/proof/anchor';
import { keyLineProblem, trustProblem, type SealKey } from '@/lib/proof/keys';
import { Frontier } from '@/lib/proof/merkle';
import { hashLeaf, signatureProblem, type Seal } from '@/lib/proof/seal';
import { type LeafRow, PAGE } from '@/lib/queries/audit/walks';
import { TreeParts } from './tree-parts';
import type { Verification } from './verification';

/** A fault of the seals themselves is reported under this name, which no stream has. */
const sealsOf = (tenant_id: string) => ({ tenant_id, stream_id: 'seals' });

/** Builds each tenant's tree again. Every seal must be a signed root of it, and every leaf an event of the log. */
export async function checkSeals(check: Verification, { publicKeys = [], seals = [] }: Trust): Promise<void> {
  const guarded = async (tenant: string, find: () => Promise<string | undefined>) => {
    const problem = await find().catch((error: unknown) => {
      if (isGateError(error) && typeof error.details.problem === 'string') return error.details.problem;
      throw error;
    });
    if (problem) check.fault(sealsOf(tenant), problem);
  };
  for await (const tenant of check.tenants()) {
    await guarded(tenant, async () => {
      // Before the keys, so that the key of every seal up to this one is among them.
      const latest = await readLatestSeal(check.db, tenant);
      const keys = await readKeys(check.db);
      const untrusted = publicKeys.length > 0 ? trustProblem(keys, publicKeys) : undefined;
      return (
        (await treeProblem(check, tenant, latest?.number ?? 0, keys)) ?? keyLineProblem(keys) ?? untrusted
      );
    });
  }
  for (const kept of seals) await guarded(kept.tenant_id, () => keptProblem(check, kept));
}

async function keptProblem(check: Verification, kept: Seal): Promise<string | undefined> {
  check.checked.kept_seals += 1;
  const stored = await readSeal(check.db, kept.tenant_id, kept.number);
  if (!stored)
    return `the kept seal ${kept.number} is not in this store, so the log was cut back or replaced`;
  if (digestOf(stored) === digestOf(kept)) return undefined;
  return `seal ${kept.number} differs from the kept one, so the log was rewritten after ${kept.sealed_at}`;
}

async function treeProblem(check: Verification, tenant: string, latest: number, keys: SealKey[]) {
  const [tree, parts] = [new Frontier(), new TreeParts(check, tenant)];
  let previous: Seal | undefined;
  while ((previous?.number ?? 0) < latest) {
    const rows = await check.db.prisma.seal.findMany({
      where: { tenant_id: tenant, number: { gt: previous?.number ?? 0, lte: latest } },
      select: { number: true, body: true, size: true },
      orderBy: { number: 'asc' },
      take: PAGE,
    });
    if (rows.length === 0) return `seal ${latest} is missing`;
    for (const row of rows) {
      const seal = parseSeal(row);
      const follows =
        seal.number === (previous?.number ?? 0) + 1 &&
        seal.previous === (previous ? digestOf(previous) : null);
      if (!follows || seal.tenant_id !== tenant)
        return `seal ${seal.number} does not follow the seal before it`;
      const forged = signatureProblem(seal, keys);
      if (forged) return forged;
      while (tree.size < seal.size) {
        const leaf = await parts.leafAt(tree.size);
        if (!leaf) {
          const problem = await parts.addRemoved(tree, previous?.size ?? 0, seal);
          if (problem) return problem;
          continue;
        }
        if (tree.add(hashLeaf(leaf)).join() !== leaf.subtrees.join())
          return `leaf ${leaf.position} of seal ${seal.number} has been changed`;
        checkLeaf(check, leaf);
      }
      if (tree.root !== seal.root || tree.size !== Number(row.size))
        return `the sealed heads do not give the root of seal ${seal.number}`;
      check.checked.seals += 1;
      previous = seal;
      await check.endPage();
    }
  }
  return undefined;
}

function checkLeaf(check: Verification, leaf: LeafRow): void {
  if (leaf.stored === leaf.hash) return;
  if (leaf.stored !== null) return check.fault(leaf, NOT_SEALED, leaf.seq);
  check.fault(
    leaf,
    `it is missing, though a seal holds event ${leaf.seq}`,
    Math.min((leaf.last ?? 0) + 1, leaf.seq),
  );
}
