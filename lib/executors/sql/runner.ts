import type { Json } from '@/lib/core/json';
import { LIMITS } from '@/lib/core/limits';
import type { Outcome } from '@/lib/core/outcome';
import { maskJson } from '@/lib/domain/config/credentials/mask';
import type { PreviewRead } from '@/lib/domain/effects/preview';
import { parseSql } from '@/lib/domain/effects/sql/parse-sql';
import { loadParsers, splitSql, type Statement } from '@/lib/domain/effects/sql/parser';
import type { Executor } from '@/lib/domain/executors/kinds';
import { type Address, originOf, readAddress } from '@/lib/domain/executors/sql/address';
import type { Receipt } from '@/lib/domain/executors/sql/kind';
import { type Attempt, inDoubt, type Job, orAbort } from '@/lib/executors/job';
import { resultOfValue } from '@/lib/executors/result';
import { notListed, reachOf, rulesFor } from '@/lib/outbound/egress';
import { invalid, notSent, Refused, refusalIn } from '@/lib/outbound/refused';
import { NotAsShown } from './check-write';
import { whyNoPreview } from './find-changes';
import { noPreview, preview } from './preview';
import { identify, lookUp, notApplied, unsettled } from './receipt';
import { isRefusal, Session, TooMuchData } from './session';
import { paramsOf, read } from './statement';
import { write } from './write';

type Sql = Executor<'sql'>;

const SERIALIZATION_FAILURE = '40001';
const TIMED_OUT = ['57014', '55P03'];

const succeeded = (result: unknown): Outcome => ({ status: 'succeeded', ...resultOfValue(result) });

/** No commit has been asked for, or it was refused, so nothing has changed. */
function failureOf(error: unknown, { timeout_seconds }: Sql, { signal }: Attempt): Outcome {
  const failed = (code: Outcome['code'], why: string) =>
    ({ status: 'failed', code, reason: `${why} Nothing was changed.` }) as const;
  if (error instanceof NotAsShown || (isRefusal(error) && error.code === SERIALIZATION_FAILURE)) {
    const why = 'The rows are no longer those that were shown. Read them again, then ask again.';
    return { ...failed('target_changed', why), status: 'stale' };
  }
  if (error instanceof TooMuchData)
    return failed(
      'target_error',
      `The rows hold more than ${LIMITS.sqlFetchBytes / 2 ** 20} MB. Ask for fewer rows or columns.`,
    );
  if (!isRefusal(error)) {
    return signal.aborted
      ? failed('timeout', `The database did not answer within ${timeout_seconds} s.`)
      : failed('connection_lost', 'The connection to the database ended.');
  }
  const { code = '', message, detail, hint } = error;
  const failure = failed(
    TIMED_OUT.includes(code) ? 'timeout' : 'target_error',
    `The database said: ${message}.`,
  );
  return { ...failure, ...resultOfValue({ sqlstate: code, message, detail, hint }) };
}

/** The gate's own reads with this tool are not judged, so the text is checked here too. */
function statementsOf({ params }: Job): { statements: Statement[]; values: Json[] } {
  const { query, values = [] } = params;
  if (typeof query !== 'string' || !Array.isArray(values))
    throw invalid('"query" must be text, and "values" a list.');
  const split = splitSql(query);
  const forbidden = parseSql(query).effects.find((effect) => effect.forbidden);
  if (forbidden || 'problem' in split) throw new Refused('command_denied', `${forbidden?.text}.`);
  const wanted = Math.max(...split.statements.map(paramsOf));
  if (wanted !== values.length)
    throw invalid(`The SQL takes ${wanted} values, and "values" has ${values.length}.`);
  return { statements: split.statements, values };
}

async function commit(session: Session, job: Job, receipt: Receipt, attempt: Attempt): Promise<Outcome> {
  const masked = JSON.parse(maskJson(attempt.credentials.mask, JSON.stringify(receipt))) as Receipt;
  // With a credential masked in them, the rows could not be put back as they were.
  if (JSON.stringify(masked.inverse) !== JSON.stringify(receipt.inverse)) delete masked.inverse;
  const kept = await orAbort(
    job.inFlight?.keep(masked as unknown as Json) ?? Promise.reject(),
    attempt.signal,
  ).then(
    () => true,
    () => false,
  );
  if (!kept || !session.isOpen || attempt.msLeft() === 0)
    return notApplied('The gate could not record the write in time, so it did not commit it.');
  try {
    await session.run('COMMIT');
    return succeeded(receipt.result);
  } catch (error) {
    if (isRefusal(error) && /^(23|40)/.test(error.code ?? '')) throw error;
    return inDoubt(
      job,
      attempt.signal.aborted ? 'timeout' : 'connection_lost',
      'The answer to the commit was lost.',
    );
  }
}

/** The work that needs a connection, or the outcome if none is needed. */
function taskOf(
  job: Job,
  executor: Sql,
  attempt: Attempt,
): Outcome | ((session: Session) => Promise<Outcome>) {
  const { task, url, max_rows: maxRows } = executor;
  const { sensitive, action } = job.tool.spec;
  if (task === 'lookup') {
    const receipt = job.params.receipt as unknown as Receipt | null;
    if (!receipt) return notApplied('The gate never asked the database to commit.');
    return receipt.url === url
      ? (session) => lookUp(session, receipt)
      : unsettled('The tool now names another database.');
  }
  const { statements, values } = statementsOf(job);
  if (task === 'preview') {
    const why = whyNoPreview(statements);
    if (why) return succeeded(noPreview(why));
    return async (session) =>
      succeeded(await preview(session, statements[0] as Statement, values, sensitive));
  }
  if (action === 'read')
    return async (session) => succeeded(await read(session, statements, values, maxRows));
  const shown = job.current as unknown as PreviewRead;
  return async (session) => {
    const written = await write(session, { statements, values, shown, maxRows, sensitive });
    await session.run('SET CONSTRAINTS ALL IMMEDIATE');
    return commit(session, job, { url, ...(await identify(session)), ...written }, attempt);
  };
}

function connect(job: Job, { url, credential }: Sql, attempt: Attempt): Promise<Session> {
  const address = readAddress(url) as Address;
  const reach = reachOf(rulesFor(job.caller, originOf(address)), originOf(address));
  if (!reach) throw notListed();
  return Session.open(address, reach, credential && attempt.credentials.valueOf({ credential }), attempt);
}

function whyNotConnected(error: unknown): Outcome {
  const said = isRefusal(error) ? ` It said: ${error.message}.` : '';
  const isTls = error instanceof Error && /SSL|certificate/i.test(error.message);
  const tls = isTls
    ? ' TLS could not be set up and verified; an admin should look at the URL’s sslmode.'
    : '';
  return (
    refusalIn(error)?.outcome ??
    notSent('target_unreachable', `No connection to the database could be made.${said || tls}`)
  );
}

export async function runSql(job: Job, executor: Sql, attempt: Attempt): Promise<Outcome> {
  await loadParsers();
  let task, session;
  try {
    task = taskOf(job, executor, attempt);
    if (typeof task !== 'function') return task;
    session = await connect(job, executor, attempt);
  } catch (error) {
    return whyNotConnected(error);
  }
  try {
    return await task(session);
  } catch (error) {
    if (error instanceof TypeError) throw error;
    return failureOf(error, executor, attempt);
  } finally {
    await session.finish();
  }
}
