/** Editing the pipeline, with the mouse and with the keys. */
import assert from 'node:assert/strict';
import type { Cases, Explorer } from './driver.js';
import { compiled, gradient } from './gradient.js';

async function editing(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  const ir = explorer.panel('IR');
  await page.locator('.passes').getByText('inline-functions').click();
  assert.match((await ir.locator('.removed').allTextContents()).join('\n'), /call @halve/);
  await explorer.pass('rdna3-lower-arguments').uncheck();
  assert.match(await page.getByRole('alert').innerText(), /impossible pipeline[^]*add 'rdna3-lower-arguments' after/);
  assert.match(await explorer.panel('Problems').innerText(), /No errors/);
  await explorer.click('Reset');

  await explorer.fill('Pass to add', 'opt-cse');
  await explorer.press('Enter');
  for (const pass of await page.locator('.passes [aria-label=opt-simplify]').all()) await pass.uncheck();
  await explorer.choose('spirv');
  await explorer.choose('rdna3');
  const [, passes] = /^'(.*)'$/.exec(await explorer.copied('Copy for --passes')) ?? [];
  assert.match(passes, /rdna3-lower-arguments, opt-cse/);
  assert.equal(await explorer.assembly(), compiled('rdna3', passes).assembly());
  assert.notEqual(await explorer.assembly(), compiled('rdna3').assembly());
}

async function keyboard(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  const order = await explorer.passNames();
  await explorer.click('front end');
  await explorer.press('ArrowUp');
  await page.getByRole('button', { name: 'Next change' }).focus();
  await explorer.press('Space', 'Space');
  assert.equal(await page.locator(':focus').textContent(), 'Next change');
  assert.equal(await page.locator('.passes .off').count(), 0);

  const text = `${gradient.text} // mine`;
  await explorer.replaceSource(text);
  await explorer.click('front end');
  await explorer.press('ArrowDown', 'Alt+ArrowDown', 'Space');
  await explorer.settled();
  assert.deepEqual((await explorer.passNames()).slice(0, 2), [order[1], order[0]]);
  assert.equal(await explorer.pass(order[0]).isChecked(), false);
  await explorer.press('Control+z', 'Control+z', 'Control+z', 'Tab');
  assert.equal(await page.locator(':focus').getAttribute('aria-label'), 'Pass to add');
  await explorer.press('Control+z');
  assert.deepEqual(
    [await explorer.passNames(), await explorer.pass(order[0]).isChecked(), await explorer.source()],
    [order, true, text],
  );
  await page.locator('.cm-content').press('Control+z');
  assert.equal(await explorer.source(), gradient.text);
  await explorer.press('Tab');
  assert.equal(await page.locator('.cm-content:focus').count(), 0);
}

/** Firefox's protocol for tests cannot drag. */
export async function dragging(explorer: Explorer): Promise<void> {
  const [first, second, third] = await explorer.passNames();
  const row = (name: string) => explorer.page.locator('.passes').getByText(name, { exact: true });
  await row(first).dragTo(row(third));
  assert.deepEqual((await explorer.passNames()).slice(0, 3), [second, third, first]);
  await explorer.click('Move up');
  assert.deepEqual((await explorer.passNames()).slice(0, 3), [second, first, third]);
}

export const pipelineCases: Cases = {
  'switching and adding passes': editing,
  'focus and undo stay in their panel': keyboard,
};
