/** Bringing a program, working on it, and coming back to it. */
import assert from 'node:assert/strict';
import type { Cases, Explorer } from './driver.js';
import { gradient } from './gradient.js';

async function problems(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  assert.equal(await explorer.source(), gradient.text);
  await explorer.replaceSource('#error <img src=x><b>bold</b>');
  assert.match(await explorer.panel('Problems').innerText(), /<img src=x><b>bold<\/b>/);
  assert.equal(await page.locator('img[src=x], main b:text("bold")').count(), 0);
  assert.equal(await page.title(), 'Tepui explorer');
  assert.match(await explorer.panel('Assembly').innerText(), /out of date/);

  await explorer.replaceSource('#version 450\nbuffer B { int n; };\nvoid main() { n = 1; }');
  await explorer.choose('vc4');
  assert.equal(await page.locator('.cm-lintRange-error').textContent(), 'n');
  assert.match(await explorer.panel('Assembly').innerText(), /VideoCore IV has no storage buffers/);
  assert.match(await explorer.panel('IR').innerText(), /function @main/);
  await explorer.panel('Problems').getByRole('button', { name: 'gradient.frag:3:15' }).press('Enter');
  await page.keyboard.type('}//');
  await explorer.settled();
  assert.match(await explorer.panel('Problems').innerText(), /No errors/);
}

async function files(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  const shader = '#version 450\n#include "tint.h"\nlayout(location = 0) out vec4 color;\nvoid main() { color = tint; }';
  await explorer.drop({ 'mine.frag': shader, 'other.h': 'const vec4 tint = vec4(0, 1, 0, 1);' });
  await explorer.choose('other.h');
  await explorer.click('File', 'Rename…');
  await page.keyboard.type('tint.h');
  await explorer.press('Enter');
  await explorer.click('Add', 'vertex');
  assert.deepEqual(await explorer.fileNames(), ['mine.frag', 'tint.h', 'mine.vert']);
  assert.equal(await page.locator('.code .subject').textContent(), 'vertex');
  await explorer.expectPixel(9, 9, [0, 1, 0]);
  await explorer.click('File', 'Remove', 'New', 'Compute shader');
  await page.getByLabel('Program').selectOption({ label: 'mine.frag, tint.h' });
  await explorer.settled();
  assert.equal(await explorer.source(), shader);
}

async function links(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  await explorer.drop({ 'a.frag': '#include "b.h"', 'b.h': 'void main() { gl_FragColor = vec4(1); } // é' });
  await explorer.choose('vc4');
  await explorer.choose('b.h');
  await explorer.pass('opt-if').uncheck();
  await page.locator('.cm-content').press('Control+End');
  await page.keyboard.type(' // typed');
  await page.reload();
  await explorer.settled();
  assert.match(await explorer.source(), /\/\/ typed$/);

  const view = async () => [await explorer.source(), await explorer.assembly(), await explorer.panel('IR').innerText()];
  const [before, link] = [await view(), await explorer.copied('Copy link')];
  await explorer.open(link);
  assert.deepEqual(await view(), before);
  assert.equal(await explorer.pass('opt-if').isChecked(), false);
  await explorer.addressAfter(() => explorer.click('New', 'Compute shader'));
  await page.evaluate('history.back()');
  await page.getByText('// typed').waitFor();

  await page.evaluate(`location.hash = ${JSON.stringify(new URL(link).hash.slice(0, -20))}`);
  assert.match(await page.getByRole('alert').innerText(), /link is damaged/);
  await explorer.choose('a.frag');
  assert.equal(await page.getByRole('alert').count(), 0);
}

async function phone(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  await page.setViewportSize({ width: 360, height: 700 });
  await explorer.drop({ [`${'a_long_name_'.repeat(5)}.frag`]: gradient.text });
  await explorer.click('Options', 'Compare');
  const faults = await page.evaluate(`[...document.querySelectorAll('button:not(.name), select, .choice label, .row')]
    .filter((control) => {
      const { width, height, right } = control.getBoundingClientRect();
      const isCut = control.matches('label') && control.scrollWidth > control.clientWidth;
      return width > 0 && (Math.min(width, height) < 44 || right > innerWidth || isCut);
    })
    .map((control) => control.textContent)`);
  assert.deepEqual(faults, []);
  assert(await page.evaluate<boolean>('document.documentElement.scrollWidth <= innerWidth'));
}

/** Firefox's protocol for tests cannot change the colour scheme. */
export async function dark({ page }: Explorer): Promise<void> {
  const brightness = async (property: string) => {
    const color = await page.evaluate<string>(`getComputedStyle(document.querySelector('.source')).${property}`);
    return Number(/\d+/.exec(color));
  };
  assert((await brightness('backgroundColor')) > 200 && (await brightness('color')) < 60);
  await page.emulateMedia({ colorScheme: 'dark' });
  assert((await brightness('backgroundColor')) < 60 && (await brightness('color')) > 200);
}

export const programCases: Cases = {
  "errors, a back end's too, are underlined, and markup stays text": problems,
  'dropping, adding, renaming and removing files': files,
  'reloading, links and Back': links,
  'on a phone': phone,
};
