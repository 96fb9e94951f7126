/** Every `*_digest` of a payload names a blob, but for the registration's, which is of the configuration. */
export function blobsNamedIn(payload: unknown): string[] {
  if (typeof payload !== 'object' || payload === null) return [];
  return Object.entries(payload).flatMap(([key, value]) => {
    if (typeof value !== 'string') return blobsNamedIn(value);
    return (key.endsWith('_digest') && key !== 'registration_digest') || key === 'target_version'
      ? [value]
      : [];
  });
}
