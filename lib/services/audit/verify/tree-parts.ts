import { readRemovedFrom, type RemovedSubtree } from '@/lib/log/removal/leaves';
import type { Frontier } from '@/lib/proof/merkle';
import type { Seal } from '@/lib/proof/seal';
import { type LeafRow, leavesOf, PAGE } from '@/lib/queries/audit/walks';
import { removalsOf } from './check-removals';
import type { Verification } from './verification';

/**
 * Reads a tenant's tree in order: its leaves, and the subtrees that retention has left in place of others. Retention goes
 * on meanwhile, so a subtree may cover leaves that were read before it was made, and takes their place.
 */
export class TreeParts {
  private readonly leaves: AsyncGenerator<LeafRow, undefined>;
  private leaf: LeafRow | undefined | null = null;
  /** The latest first. */
  private removed: RemovedSubtree[] = [];

  constructor(
    private readonly check: Verification,
    private readonly tenant: string,
  ) {
    this.leaves = leavesOf(check.db, tenant);
  }

  async leafAt(position: number): Promise<LeafRow | undefined> {
    while (this.leaf === null || (this.leaf && this.leaf.position < position))
      this.leaf = (await this.leaves.next()).value;
    return this.leaf?.position === position ? this.leaf : undefined;
  }

  /** Adds what stands in for the tree's next leaf, or says what is wrong. `start` is the size of the seal before. */
  async addRemoved(tree: Frontier, start: number, seal: Seal): Promise<string | undefined> {
    const leaf = `leaf ${tree.size} of seal ${seal.number}`;
    const removed = await this.removedAt(tree.size);
    if (!removed) return `${leaf} is missing`;
    const { height, subtrees, overlaps } = removed;
    const span = spanOf(removed);
    const removals = removalsOf(this.check, this.tenant);
    if (!removals.cover(span) && !(await removals.catchUp()).cover(span))
      return `${leaf} was removed, and no notice of removal accounts for it`;

    const fits = !overlaps && span.from % 2 ** height === 0 && span.from >= start && span.to <= seal.size;
    if (fits) tree.cutTo(span.from);
    const isSound = fits && subtrees[0] && tree.add(subtrees[0], height).join() === subtrees.join();
    return isSound ? undefined : `what is left of ${leaf} has been changed`;
  }

  private async removedAt(position: number): Promise<RemovedSubtree | undefined> {
    const take = () => {
      while ((this.removed.at(-1)?.position ?? position) < position) this.removed.pop();
      const next = this.removed.at(-1);
      return next && spanOf(next).from <= position ? next : undefined;
    };
    if (!take()) this.removed = (await readRemovedFrom(this.check.db, this.tenant, position, PAGE)).reverse();
    return take();
  }
}

const spanOf = ({ position, height }: RemovedSubtree) => ({
  from: position + 1 - 2 ** height,
  to: position + 1,
});
