'use client';

import { useTranslations } from 'next-intl';
import { useRouter } from 'next/navigation';
import { useMemo, useState } from 'react';
import { planApiToolsAction } from '@/app/(console)/(config)/servers/actions';
import { useReview } from '@/components/config/changes/use-review';
import { AllowIn } from '@/components/config/servers/allow-in';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/error-state';
import { useSend } from '@/components/ui/use-send';
import { GateError, messageOf } from '@/lib/core/errors';
import { LIMITS } from '@/lib/core/limits';
import { RESERVED_TOOL_NAMES } from '@/lib/domain/config/built-in-names';
import { baseUrlFault, draftTools, needsBaseUrl, secretsOf } from '@/lib/domain/config/openapi/draft-tools';
import type { Api, Operation, SetAside } from '@/lib/domain/config/openapi/read-api';
import { portableToolNames } from '@/lib/domain/config/starter/names';
import { unwrap } from '@/lib/web/client';
import { ApiSettings, NO_SETTINGS, type Settings } from './api-settings';
import { OperationList } from './operation-list';
import { Registered, SetAsideList } from './outcomes';

export interface Known {
  /** The names of the tenant's tools. */
  registered: string[];
  contexts: string[];
}

function withPrefix(operations: Operation[], prefix: string): Operation[] {
  const names = portableToolNames(
    operations.map(({ name }) => prefix + name),
    RESERVED_TOOL_NAMES,
  );
  return operations.map((operation, at) => ({ ...operation, name: names[at] as string }));
}

async function plan(
  api: Api,
  operations: Operation[],
  { baseUrl, auth, header, prefix, isPrivate }: Settings,
  contexts: unknown[],
) {
  let drafted;
  try {
    const choices = {
      baseUrl: baseUrl.trim() || undefined,
      auth: auth === 'header:' ? auth + header.trim() : auth || undefined,
    };
    drafted = draftTools({ ...api, title: prefix || api.title }, operations, choices);
  } catch (error) {
    throw new GateError('invalid_request', messageOf(error));
  }
  const { tools, setAside } = drafted;
  if (tools.length === 0)
    throw new GateError(
      'invalid_request',
      setAside.map(({ operation, why }) => `${operation}: ${why}`).join('\n'),
    );
  const input = JSON.stringify({ tools: tools.map(({ entry }) => entry), contexts, private: isPrivate });
  if (new Blob([input]).size > LIMITS.configBytes)
    throw new GateError('invalid_request', 'These operations do not fit in one configuration. Choose fewer.');
  const { set_aside, ...proposal } = await unwrap(planApiToolsAction(input));
  const refused = set_aside.map(({ tool, why }) => ({ operation: tool, why }));
  return {
    proposal,
    secrets: secretsOf(tools),
    setAside: [...setAside, ...refused],
    count: tools.length - refused.length,
  };
}

export function ApiForm({ api, setAside, registered, contexts }: { api: Api; setAside: SetAside[] } & Known) {
  const t = useTranslations('servers');
  const router = useRouter();
  const [settings, setSettings] = useState(NO_SETTINGS);
  const [ticked, setTicked] = useState(new Set<string>());
  const [isDone, setDone] = useState(false);
  const operations = useMemo(() => {
    const aside = new Set(setAside.map(({ operation }) => operation));
    return withPrefix(api.operations, settings.prefix).filter(({ id }) => !aside.has(id));
  }, [api, setAside, settings.prefix]);
  const taken = new Set(registered);
  const wanted = operations.filter(({ id, name }) => ticked.has(id) && !taken.has(name));
  const review = useReview({
    onApplied() {
      setDone(true);
      setTicked(new Set());
      router.refresh();
    },
  });
  const planned = useSend({
    mutationFn: (form: FormData) => plan(api, wanted, settings, form.getAll('contexts')),
    onMutate: () => setDone(false),
    onSuccess: ({ proposal }) => review.start(proposal),
  });

  const baseUrl = settings.baseUrl.trim();
  const lacksAddress = baseUrl ? baseUrlFault(baseUrl) !== undefined : needsBaseUrl(api, wanted);
  const hindrance =
    (wanted.length === 0 && t('api.chooseFirst')) ||
    (wanted.length > LIMITS.pageItems && t('api.tooMany', { most: LIMITS.pageItems })) ||
    (lacksAddress && t('api.addressFirst')) ||
    undefined;
  const error = planned.error ?? review.error;
  return (
    <>
      <ApiSettings api={api} settings={settings} onChange={setSettings} />
      <SetAsideList items={setAside} />
      <OperationList api={api} operations={operations} taken={taken} ticked={ticked} onTick={setTicked} />
      <form
        onSubmit={(event) => {
          event.preventDefault();
          planned.mutate(new FormData(event.currentTarget));
        }}
        className="bg-surface sticky bottom-0 flex flex-wrap items-end gap-3 border-t py-3"
      >
        <div className="flex max-h-[40dvh] basis-full flex-col gap-2 overflow-y-auto empty:hidden">
          {error && <ErrorState error={error} />}
          {planned.data && <SetAsideList items={planned.data.setAside} />}
          {isDone && planned.data && <Registered count={planned.data.count} secrets={planned.data.secrets} />}
        </div>
        <AllowIn contexts={contexts} />
        <Button
          type="submit"
          variant="primary"
          busy={planned.isPending || review.busy}
          disabledReason={hindrance}
        >
          {t('offered.register', { count: wanted.length })}
        </Button>
      </form>
      {review.dialog}
    </>
  );
}
