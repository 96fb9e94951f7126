import type { Row } from '../report';
import { timeVerifying } from '../verify';
import { enter, type Entrant } from './entrant';
import { race } from './race';
import type { ContenderName } from './worker';

export async function againstPeers(serverUrl: string): Promise<Row[]> {
  const entered: Entrant[] = [];
  async function add(name: ContenderName) {
    entered.push(await enter(serverUrl, name));
    return entered.at(-1) as Entrant;
  }
  try {
    const [services, dbos] = [await add('services'), await add('dbos')];
    const rows = await race(
      { services, dbos, langgraph: await add('langgraph'), floor: await add('floor') },
      await add('http'),
    );
    return [...rows, (await timeVerifying([services.store])).row];
  } finally {
    for (const { close } of entered) await close();
  }
}
