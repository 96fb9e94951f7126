'use client';

import { FileUp } from 'lucide-react';
import { useTranslations } from 'next-intl';
import { useRef } from 'react';
import { Button } from '@/components/ui/button';
import { AgentLine } from '@/components/ui/marked-text';
import { Notice } from '@/components/ui/notice';
import { ServerWords } from '@/components/ui/server-words';
import { useSend } from '@/components/ui/use-send';
import { LIMITS } from '@/lib/core/limits';
import { draftTools } from '@/lib/domain/config/openapi/draft-tools';
import { readApi } from '@/lib/domain/config/openapi/read-api';
import { decodeText, parseJsonOrYaml } from '@/lib/domain/config/starter/parse-text';
import { ApiForm, type Known } from './api-form';

async function readDocument(file: File) {
  if (file.size > LIMITS.importBytes)
    throw new Error(`${file.name} is larger than ${LIMITS.importBytes / 2 ** 20} MB.`);
  const text = decodeText(new Uint8Array(await file.arrayBuffer()), file.name);
  const api = readApi(parseJsonOrYaml(text, file.name));
  // The address and the sign-in are still open, so neither sets an operation aside yet.
  const { setAside } = draftTools(api, api.operations, { baseUrl: 'https://api.invalid', auth: 'none' });
  return { api, setAside: [...api.setAside, ...setAside] };
}

export function ApiImport(known: Known) {
  const t = useTranslations('servers.api');
  const picker = useRef<HTMLInputElement>(null);
  const read = useSend({ mutationFn: readDocument, networkMode: 'always' });
  return (
    <>
      <p className="text-muted">{t('intro')}</p>
      <div className="flex flex-col gap-1">
        <div className="flex items-center gap-3">
          <Button
            variant={read.data ? undefined : 'primary'}
            busy={read.isPending}
            onClick={() => picker.current?.click()}
          >
            <FileUp aria-hidden />
            {t('choose')}
          </Button>
          <AgentLine text={read.variables?.name ?? ''} />
        </div>
        <p className="text-muted text-xs">{t('fileHint')}</p>
        <input
          ref={picker}
          hidden
          type="file"
          aria-label={t('file')}
          onChange={({ target }) => {
            if (target.files?.[0]) read.mutate(target.files[0]);
            // So that the same file can be chosen again once it is mended.
            target.value = '';
          }}
        />
      </div>
      {read.error && (
        <Notice tone="danger" role="alert">
          <p className="font-medium">{t('unreadable')}</p>
          <ServerWords message={read.error.message} />
        </Notice>
      )}
      {read.data && <ApiForm key={read.submittedAt} {...read.data} {...known} />}
    </>
  );
}
