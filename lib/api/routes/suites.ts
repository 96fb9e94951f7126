import { staffRoute } from '@/lib/api/route';
import { Report, SaveCase } from '@/lib/core/wire-suites';
import { askCaseTurn, listSuiteTurns, SuiteTurnChange } from '@/lib/services/runs/suites/ask-turns';
import { getSuite, removeCase, removeSuite, saveCase } from '@/lib/services/runs/suites/cases';
import { downloadSuite } from '@/lib/services/runs/suites/download';
import { getResults, listSuites } from '@/lib/services/runs/suites/reports';
import { sendAttempt, sendReport, SentAttempt } from '@/lib/services/runs/suites/send-report';

export const suitesRoutes = [
  staffRoute({
    method: 'GET',
    path: '/suites',
    summary: 'List the suites of tests',
    handle: ({ gate, who }) => listSuites(gate, who),
  }),
  staffRoute({
    method: 'GET',
    path: '/suites/:suite',
    summary: 'List a suite’s cases',
    handle: ({ gate, who, path }) => getSuite(gate, who, path.suite),
  }),
  staffRoute({
    method: 'DELETE',
    path: '/suites/:suite',
    summary: 'Remove a suite, with its reports',
    handle: ({ gate, who, path }) => removeSuite(gate, who, path.suite),
  }),
  staffRoute({
    method: 'GET',
    path: '/suites/:suite/files',
    summary: 'Download a suite’s files, as a zip',
    handle: ({ gate, who, path }) => downloadSuite(gate, who, path.suite),
  }),
  staffRoute({
    method: 'POST',
    path: '/suites/:suite/cases',
    summary: 'Save a run as a test',
    input: SaveCase,
    handle: ({ gate, who, path, body }) => saveCase(gate, who, path.suite, body),
  }),
  staffRoute({
    method: 'DELETE',
    path: '/suites/:suite/cases/:name',
    summary: 'Remove a case',
    handle: ({ gate, who, path }) => removeCase(gate, who, path.suite, path.name),
  }),
  staffRoute({
    method: 'GET',
    path: '/suites/:suite/turns',
    summary: 'List the model’s turns in a suite’s cases',
    handle: ({ gate, who, path }) => listSuiteTurns(gate, who, path.suite),
  }),
  staffRoute({
    method: 'POST',
    path: '/suites/:suite/cases/:name/turns/:step/ask-again',
    summary: 'Ask a case’s turn again, and hold the answer against the case',
    input: SuiteTurnChange,
    handle: ({ gate, who, path, body }) => askCaseTurn(gate, who, path.suite, path.name, path.step, body),
  }),
  staffRoute({
    method: 'GET',
    path: '/suites/:suite/reports',
    summary: 'Read a suite’s trend, and the cases of its latest report',
    handle: ({ gate, who, path }) => getResults(gate, who, path.suite),
  }),
  staffRoute({
    method: 'POST',
    path: '/suites/:suite/reports',
    summary: 'Add the report of an evaluation',
    input: Report,
    handle: ({ gate, who, path, body }) => sendReport(gate, who, path.suite, body),
  }),
  staffRoute({
    method: 'POST',
    path: '/suites/:suite/reports/:report/attempts',
    summary: 'Add what an agent did in a case that did not pass',
    input: SentAttempt,
    handle: ({ gate, who, path, body }) => sendAttempt(gate, who, path.suite, path.report, body),
  }),
];
