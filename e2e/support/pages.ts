import { expectAccessible, hydrated, screenshots } from './browser';

export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
export const field = (scope, name) => scope.getByLabel(name, { exact: true });
export const dialog = (page) => page.getByRole('dialog');

export async function visit(page, link) {
  await page.goto(link);
  await hydrated(page);
}

export async function look(page, name) {
  await expectAccessible(page);
  await screenshots(page, name);
}
