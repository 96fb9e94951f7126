/**
 * Each blob that a payload or a state names, at any depth, with the name of its field. `registration_digest` names
 * none: it is of the configuration.
 */
export function blobFieldsIn(holder: unknown): [field: string, digest: string][] {
  if (typeof holder !== 'object' || holder === null) return [];
  return Object.entries(holder).flatMap(([field, value]): [string, string][] => {
    if (typeof value !== 'string') return blobFieldsIn(value);
    const namesBlob =
      (field.endsWith('_digest') && field !== 'registration_digest') || field === 'target_version';
    return namesBlob ? [[field, value]] : [];
  });
}

export function blobsNamedIn(holder: unknown): string[] {
  return blobFieldsIn(holder).map(([, digest]) => digest);
}
