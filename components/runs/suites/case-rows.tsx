import { TrendingDown, TrendingUp } from 'lucide-react';
import { useTranslations } from 'next-intl';
import Link from 'next/link';
import { removeCaseAction } from '@/app/(console)/suites/actions';
import { ActionDialog } from '@/components/ui/action-dialog';
import { AgentText } from '@/components/ui/agent-text';
import { Badge } from '@/components/ui/badge';
import { buttonStyle } from '@/components/ui/button-style';
import { Rows, RowTitle } from '@/components/ui/rows';
import type { SuiteItem } from '@/lib/services/runs/suites/cases';
import type { Results } from '@/lib/services/runs/suites/reports';
import { attemptLink, runLink, testLink } from '@/lib/web/links';
import { VerdictBadge } from './verdicts';

const ORDER = ['failed', 'inconclusive', undefined, 'passed'];

/** The saved cases and those of the report, which may have come from files. What needs a look comes first. */
export function CaseRows({
  suite,
  results,
  mayChange,
}: {
  suite: SuiteItem;
  results: Results;
  mayChange: boolean;
}) {
  const t = useTranslations('suites');
  const saved = new Map(suite.cases.map((each) => [each.name, each]));
  const reported = new Map(results.cases.map((each) => [each.name, each]));
  const rank = (name: string) => ORDER.indexOf(reported.get(name)?.verdict);
  const names = [...new Set([...saved.keys(), ...reported.keys()])].sort((a, b) => rank(a) - rank(b));
  return (
    <Rows label={t('cases')}>
      {names.map((name) => {
        const [own, result] = [saved.get(name), reported.get(name)];
        const opens = results.number && result && result.verdict !== 'passed';
        const { passed = 0, failed = 0, inconclusive = 0, change } = result ?? {};
        const total = passed + failed + inconclusive;
        return (
          <li key={name}>
            <RowTitle
              title={<AgentText text={name} />}
              href={opens ? attemptLink(suite.name, results.number ?? 0, name) : undefined}
            >
              {[
                !result && t('notRun'),
                total > 1 && t('rate', { passed, total }),
                result?.fault && t(`brief.${result.fault}`),
              ]
                .filter(Boolean)
                .join(' · ')}
            </RowTitle>
            {(change === 'better' || change === 'worse') && (
              <Badge>
                {change === 'better' ? <TrendingUp aria-hidden /> : <TrendingDown aria-hidden />}
                {t(`changes.${change}`)}
              </Badge>
            )}
            {result && <VerdictBadge verdict={result.verdict} />}
            {own?.checks && (
              <span className="flex items-center gap-1">
                <Link
                  href={runLink(own.run_id)}
                  prefetch={false}
                  className={buttonStyle({ size: 'sm', variant: 'ghost' })}
                >
                  {t('itsRun')}
                </Link>
                {mayChange && (
                  <>
                    <Link
                      href={testLink(own.run_id, { suite: suite.name, name })}
                      prefetch={false}
                      className={buttonStyle({ size: 'sm', variant: 'ghost' })}
                    >
                      {t('edit')}
                    </Link>
                    <ActionDialog
                      size="sm"
                      variant="ghost"
                      label={t('remove.action')}
                      title={t('remove.case', { name })}
                      description={t('remove.caseBody')}
                      action={removeCaseAction.bind(null, suite.name, name)}
                    />
                  </>
                )}
              </span>
            )}
          </li>
        );
      })}
    </Rows>
  );
}
