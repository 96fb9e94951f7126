import { DBOS } from '@dbos-inc/dbos-sdk';
import { randomUUID } from 'node:crypto';

export async function start({ url, payload }) {
  // A workflow's arguments are stored, so its functions are found by its id.
  const hooks = new Map();

  // DBOS stores only what a step returns, so the step returns its parameters too.
  const call = (params) => {
    const { tool } = hooks.get(DBOS.workflowID);
    return DBOS.runStep(async () => ({ params, result: tool(params) }), { name: 'pay' });
  };
  const steps = DBOS.registerWorkflow(
    async (count) => {
      for (let n = 0; n < count; n++) await call(payload(n));
    },
    { name: 'steps' },
  );
  const held = DBOS.registerWorkflow(
    async (params) => {
      hooks.get(DBOS.workflowID).asked();
      if ((await DBOS.recv('decision', 60)) === 'approve') await call(params);
    },
    { name: 'held' },
  );

  DBOS.setConfig({
    name: 'bench',
    systemDatabaseUrl: url,
    systemDatabasePoolSize: 20,
    enableOTLP: false,
    tracingEnabled: false,
    runAdminServer: false,
    logLevel: 'error',
  });
  await DBOS.launch();

  return {
    async steps(count, tool) {
      const workflowID = randomUUID();
      hooks.set(workflowID, { tool });
      await DBOS.withNextWorkflowID(workflowID, () => steps(count));
      hooks.delete(workflowID);
    },
    async request(tool) {
      const workflowID = randomUUID();
      const asked = new Promise((resolve) => hooks.set(workflowID, { tool, asked: resolve }));
      const handle = await DBOS.startWorkflow(held, { workflowID })(payload(0));
      await asked;
      return async () => {
        await DBOS.send(workflowID, 'approve', 'decision');
        await handle.getResult();
        hooks.delete(workflowID);
      };
    },
    close: () => DBOS.shutdown(),
  };
}
