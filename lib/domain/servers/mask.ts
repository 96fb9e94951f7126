export const MASKED = '••••••';

const masked = (values: object) =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, typeof value === 'string' ? MASKED : value]),
  );

/** A server's entry for those who do not configure. The name of a credential is no secret, and stays. */
export function maskServer<Entry extends object>(server: Entry): Entry {
  const { env, headers } = server as { env?: object; headers?: object };
  return { ...server, ...(env && { env: masked(env) }), ...(headers && { headers: masked(headers) }) };
}
