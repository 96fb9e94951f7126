import { useMemo, useState } from 'react';
import type { JsonObject } from '@/lib/core/json';
import { applyDrafts, type Drafts, readParams, type Typo } from '@/lib/domain/review/drafts';
import { formFields, visibleJson } from '@/lib/domain/review/form';
import type { Card } from '@/lib/domain/review/types';
import { sameValue } from '@/lib/domain/review/values';

interface Typed {
  /** What the form starts from: the agent's parameters, or what the JSON view made of them. */
  base: JsonObject;
  drafts: Drafts;
  /** Set while the JSON view is open. */
  json?: string;
  reason: string;
}

/** By request, so that a look at another card loses nothing. */
const unsaved = new Map<string, Typed>();

export function hasUnsavedEdit(approvalId: string): boolean {
  return unsaved.has(approvalId);
}

export function useEdit(card: Card) {
  const original = useMemo(() => JSON.parse(card.params) as JsonObject, [card.params]);
  const schema = useMemo(() => JSON.parse(card.schema) as JsonObject, [card.schema]);
  const [typed, setTyped] = useState<Typed>(
    () => unsaved.get(card.approval_id) ?? { base: original, drafts: new Map(), reason: '' },
  );
  const fields = useMemo(() => formFields(typed.base, schema), [typed.base, schema]);
  const json = useMemo(() => typed.json ?? (fields ? undefined : visibleJson(typed.base)), [typed, fields]);

  const { params, typos, jsonTypo } = useMemo((): {
    params?: JsonObject;
    typos?: Map<string, Typo>;
    jsonTypo?: Typo;
  } => {
    if (json === undefined) {
      const read = applyDrafts(typed.base, fields ?? [], typed.drafts);
      return read.typos.size > 0 ? { typos: read.typos } : { params: read.params };
    }
    const read = readParams(json);
    return 'typo' in read ? { jsonTypo: read.typo } : read;
  }, [json, fields, typed.base, typed.drafts]);

  function update(change: Partial<Typed>) {
    const next = { ...typed, ...change };
    unsaved.set(card.approval_id, next);
    setTyped(next);
  }

  return {
    original,
    schema,
    fields,
    json,
    drafts: typed.drafts,
    reason: typed.reason,
    /** `undefined` while some of the text is not a value. */
    params,
    changed: !sameValue(params, original),
    typos,
    jsonTypo,
    setDraft: (name: string, text: string | null) =>
      update({ drafts: new Map(typed.drafts).set(name, text) }),
    setJson: (text: string) => update({ json: text }),
    setReason: (reason: string) => update({ reason }),
    switchView: () =>
      params &&
      update({ base: params, drafts: new Map(), json: json === undefined ? visibleJson(params) : undefined }),
    discard: () => unsaved.delete(card.approval_id),
  };
}

export type Edit = ReturnType<typeof useEdit>;
