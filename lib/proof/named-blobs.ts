const namesBlob = (field: string) =>
  (field.endsWith('_digest') && field !== 'registration_digest') || field === 'target_version';

/**
 * Each blob that a payload or a state names, at any depth, with the name of its field. `registration_digest` names
 * none: it is of the configuration.
 */
export function blobFieldsIn(holder: unknown): [field: string, digest: string][] {
  const found: [string, string][] = [];
  const visit = (within: unknown) => {
    if (typeof within !== 'object' || within === null) return;
    for (const [field, value] of Object.entries(within)) {
      if (typeof value !== 'string') visit(value);
      else if (namesBlob(field)) found.push([field, value]);
    }
  };
  visit(holder);
  return found;
}

export function blobsNamedIn(holder: unknown): string[] {
  return blobFieldsIn(holder).map(([, digest]) => digest);
}
