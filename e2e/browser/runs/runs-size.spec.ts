import type { Page } from '@playwright/test';
import { expect, screenshots, signIn } from '../../support/browser';
import { addSteps, whileStopped } from '../../support/long-run';
import { linesOf, openRun, scrollerOf, stateOf, stepOf, test } from '../../support/timeline';

const STEPS = 10_000;
const MOST_LINES = 60;

/** Counts the requests whose address matches, and holds their answers back until `release`. */
async function hold(page: Page, address: RegExp) {
  const held = { requests: 0, release: () => {} };
  const released = new Promise<void>((resolve) => (held.release = resolve));
  await page.route(address, async (route) => {
    held.requests += 1;
    await released;
    await route.continue();
  });
  return held;
}

test('ten thousand steps scroll and scrub with few rows in the page and few requests', async ({
  page,
  floor,
  tenant,
  server,
}) => {
  const run = await openRun((await tenant.agent('bulk', 'stocktake')).http, 'stocktake');
  // Neighbours differ, so that nothing folds into a group.
  const toolOf = (n: number) => (n === 7_777 ? 'drop_shelf' : n % 2 ? 'count_bin' : 'count_shelf');
  await whileStopped(server, (gate) =>
    addSteps(gate, { tenantId: tenant.id, runId: 'stocktake' }, STEPS, toolOf),
  );
  await signIn(page, floor.manager, `${run.link}?step=s5000`);
  await expect(stepOf(page, 's5000')).toContainText('The call succeeded.');
  await expect(stepOf(page, 's5000')).toBeInViewport();
  await expect(stepOf(page, 's5001')).toContainText('P-5001');
  await expect(linesOf(page).first()).toHaveAttribute('aria-setsize', String(STEPS));

  await test.step('a scroll from end to end asks for where it began and where it stopped', async () => {
    const rows = await hold(page, /\/steps\?/);
    const mostLines = await scrollerOf(page).evaluate(async (box) => {
      let most = 0;
      for (let frame = 0; frame <= 30; frame++) {
        box.scrollTop = (box.scrollHeight * frame) / 30;
        await new Promise(requestAnimationFrame);
        most = Math.max(most, box.querySelectorAll('[data-index]').length);
      }
      return most;
    });
    expect(mostLines).toBeLessThan(MOST_LINES);
    await expect(stepOf(page, 's9999')).toContainText('count_bin');
    rows.release();
    await expect(stepOf(page, 's9999')).toContainText('P-9999');
    expect(rows.requests).toBeLessThanOrEqual(3);
  });

  await test.step('so does a drag of the scrubber', async () => {
    const states = await hold(page, /\/state\?/);
    const { x, y, width, height } = await page.getByRole('slider').boundingBox();
    await page.mouse.move(x + width - 8, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 3, y + height / 2, { steps: 30 });
    await page.mouse.up();
    const seq = Number(await page.getByRole('slider').inputValue());
    states.release();
    await expect(stateOf(page).getByRole('heading', { level: 2 })).toHaveText(
      `State after event ${seq.toLocaleString('en')}`,
    );
    expect(states.requests).toBe(2);
    await expect(stateOf(page)).toContainText(`Calls${Math.floor(seq / 2).toLocaleString('en')}`);
    await expect(stepOf(page, `s${Math.floor(seq / 2) - 1}`)).toBeInViewport();
    await screenshots(page, 'long');
  });

  await test.step('the one blocked call is found at once, and so is any event', async () => {
    await page.getByRole('slider').press('End');
    await page.getByLabel('Steps to show').selectOption('trouble');
    await expect(linesOf(page)).toHaveText([/Blocked.*drop_shelf.*P-7777/]);
    await page.goto(`${run.link}?view=events&event=19000`);
    await expect(page.getByRole('link', { name: '#19000' })).toBeInViewport();
    expect(await linesOf(page).count()).toBeLessThan(MOST_LINES);
  });
});
