'use client';

import { useMessages } from 'next-intl';
import { createContext, useContext } from 'react';
import type { Path } from '@/lib/domain/config/problems';
import { own, type Field } from '@/lib/domain/form';
import type { Finding } from '@/lib/views/config/form/read-typed';
import type { Typed } from '@/lib/views/config/form/typed';

export interface FormState {
  /** The id of the `datalist` for each kind of name starts with this. */
  listId: string;
  findings: Finding[];
}

export const FormContext = createContext<FormState>({ listId: '', findings: [] });

export interface FieldProps<Of = Field> {
  field: Of;
  typed: Typed;
  path: Path;
  onChange(typed: Typed): void;
}

/** What is wrong at exactly this path. */
export function useFindings(path: Path): Finding[] {
  return useContext(FormContext).findings.filter((finding) => finding.path.join('\n') === path.join('\n'));
}

/** A key's label and hint. A key with another meaning under some parent has words of its own, as `parent__key`. */
export function useWords(path: Path): { label: string; hint?: string } {
  const words: Record<string, string | undefined> = useMessages().keys;
  const names = path.filter((part) => typeof part === 'string');
  const key = names.at(-1) ?? '';
  const found = [`${names[0]}__${key}`, key].map((name) => own(words, name)).find(Boolean);
  const [label = key, hint] = found?.split(' | ') ?? [];
  return { label, hint };
}
