import clsx from 'clsx';
import { useTranslations } from 'next-intl';
import { ParamName } from '@/components/card/param-row';
import { Value } from '@/components/card/value';
import { totalOf } from '@/lib/domain/review/batch-table';
import type { Batch, BatchMember, BatchResult } from '@/lib/domain/review/types';
import { BatchStanding } from './batch-standing';

const CELL = 'px-3 py-2 text-left align-top';
const BOX = 'accent-accent mt-0.5 block size-4';

interface BatchTableProps {
  batch: Batch;
  chosen: BatchMember[];
  results: ReadonlyMap<string, BatchResult>;
  onPick(approvalIds: Set<string>): void;
}

/** The total of each column of numbers, over the chosen rows. */
export function totalsOf({ columns, members }: Batch, chosen: BatchMember[]) {
  return columns.map((column) => {
    const total = totalOf(column.cells.filter((_, row) => chosen.some((member) => member === members[row])));
    return { ...column, total, numeric: totalOf(column.cells) !== undefined };
  });
}

export function BatchTable({ batch, chosen, results, onPick }: BatchTableProps) {
  const t = useTranslations('inbox.batch');
  const columns = totalsOf(batch, chosen);
  const undecided = batch.members.filter(({ approval_id }) => !results.has(approval_id));
  const pick = (members: BatchMember[]) => onPick(new Set(members.map(({ approval_id }) => approval_id)));
  const all = chosen.length > 0 && chosen.length === undecided.length;
  return (
    <div className="relative overflow-x-auto rounded-md border">
      <table className="w-full">
        <caption className="sr-only">{t('caption')}</caption>
        <thead className="bg-canvas">
          <tr>
            <th scope="col" className={clsx(CELL, 'w-px')}>
              <label>
                <span className="sr-only">{t('selectAll')}</span>
                <input
                  type="checkbox"
                  className={BOX}
                  checked={all}
                  onChange={() => pick(all ? [] : undecided)}
                />
              </label>
            </th>
            {columns.map((column) => (
              <th
                key={column.name}
                scope="col"
                className={clsx(CELL, 'font-medium **:wrap-normal', column.numeric && 'text-right')}
              >
                <ParamName {...column} />
              </th>
            ))}
            <th scope="col" className={clsx(CELL, 'text-muted font-medium')}>
              {t('standing')}
            </th>
          </tr>
        </thead>
        <tbody>
          {batch.members.map((member, row) => {
            const result = results.get(member.approval_id);
            const on = chosen.includes(member);
            return (
              <tr key={member.approval_id} className="border-t">
                <td className="align-top">
                  {!result && (
                    <label className="block px-3 py-2">
                      <span className="sr-only">{t('select', { row: row + 1 })}</span>
                      <input
                        type="checkbox"
                        className={BOX}
                        checked={on}
                        onChange={() =>
                          pick(on ? chosen.filter((other) => other !== member) : [...chosen, member])
                        }
                      />
                    </label>
                  )}
                </td>
                {columns.map(({ name, cells: { [row]: cell }, unit, numeric }) => (
                  <td
                    key={name}
                    className={clsx(CELL, numeric ? 'text-right whitespace-nowrap' : 'min-w-24')}
                  >
                    {cell ? (
                      <Value json={cell} unit={unit} foldAt={120} />
                    ) : (
                      <span className="text-muted">{t('absent')}</span>
                    )}
                  </td>
                ))}
                <td className={clsx(CELL, 'min-w-64')}>
                  <BatchStanding member={member} result={result} />
                </td>
              </tr>
            );
          })}
        </tbody>
        {chosen.length > 0 && columns.some(({ numeric }) => numeric) && (
          <tfoot className="bg-canvas border-t font-medium">
            <tr>
              <th scope="row" className={CELL}>
                <span aria-hidden>Σ</span>
                <span className="sr-only">{t('total')}</span>
              </th>
              {columns.map(({ name, total, unit }) => (
                <td key={name} className={clsx(CELL, 'text-right whitespace-nowrap')}>
                  {total !== undefined && <Value json={JSON.stringify(total)} unit={unit} />}
                </td>
              ))}
              <td className={clsx(CELL, 'text-muted font-normal')}>
                {t('totalOf', { count: chosen.length })}
              </td>
            </tr>
          </tfoot>
        )}
      </table>
    </div>
  );
}
