/** What the page shows of a compilation and its run. */
import { compile } from '@tepui/compiler';
import assert from 'node:assert/strict';
import type { Cases, Explorer } from './driver.js';
import { compiled, expectGradient, gradient } from './gradient.js';

async function targets(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  const names = await page.getByRole('radiogroup', { name: 'Target' }).locator('label').allTextContents();
  assert(names.length >= 4);
  for (const target of names) {
    await explorer.choose(target);
    const phases = new Set<string>();
    const [shader] = compile({
      sources: [gradient],
      target,
      separable: true,
      afterPhase: ({ name }) => phases.add(name),
    }).shaders;
    assert.equal(await explorer.assembly(), shader.assembly());
    assert.equal(await page.locator('dd').first().textContent(), String(shader.statistics.instructions));
    assert.deepEqual(await page.locator('.phase .name').allTextContents(), [...phases]);
    await expectGradient(explorer);
  }
}

async function lighting(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  const shader = compiled('rdna3');
  const lines = shader.assembly().split('\n');
  const { vgprs = [], sgprs = [] } = shader.liveRegisters?.() ?? {};
  assert.equal(
    await page.evaluate<number>(`document.querySelector('path.series').getBBox().height`),
    Math.max(...vgprs),
  );
  await page.getByRole('slider').focus();
  await explorer.press('ArrowRight', 'ArrowRight', 'ArrowRight');
  assert.equal(
    await page.getByRole('slider').getAttribute('aria-valuetext'),
    `3: ${vgprs[3]} vgprs, ${sgprs[3]} sgprs`,
  );
  assert.equal(await page.locator('.listing [aria-current]').textContent(), lines[3]);

  await page.locator('.cm-line', { hasText: 'float halve' }).hover();
  await page.locator('.cm-line.lit', { hasText: 'float halve' }).waitFor();
  assert.deepEqual(
    await page.locator('[data-lit]').allTextContents(),
    lines.filter((line) => line.includes('0.5')),
  );
  await page.locator('.code .rows > div', { hasText: 'lds_param_load' }).first().click();
  await page.mouse.move(0, 0);
  assert.match(await page.locator('.cm-line.lit').innerText(), /^void main/);

  // The browser's own saving is left out, and the file is read as it is handed over.
  await page.evaluate(`{
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => create((window.blob = blob));
    HTMLAnchorElement.prototype.click = function () { window.savedAs = this.download; };
  }`);
  await explorer.panel('Assembly').getByRole('button', { name: 'Download' }).click();
  await explorer.click('Code (.bin)');
  const saved = await page.evaluate('blob.arrayBuffer().then((bytes) => [savedAs, ...new Uint8Array(bytes)])');
  assert.deepEqual(saved, ['gradient.frag.rdna3.bin', ...shader.code]);
}

async function comparison(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  await explorer.click('Compare');
  await explorer.choose('vc4');
  const [a, b] = [compiled('rdna3'), compiled('vc4')];
  assert.deepEqual(
    [await explorer.assembly('Instructions of A'), await explorer.assembly('Instructions of B')],
    [a.assembly(), b.assembly()],
  );
  const difference = await page.locator('.comparison tr:last-child td').first().innerText();
  assert.equal(parseInt(difference.replace('−', '-')), b.statistics.instructions - a.statistics.instructions);
  assert.match(await explorer.panel('Run').innerText(), /A and B (give the same result|differ in .* by up to 1 of)/);
}

async function values(explorer: Explorer): Promise<void> {
  await explorer.fill('Settings.gain', '0');
  await explorer.expectPixel(223, 100, [0, 0, 0.5]);
  await explorer.replaceSource(
    '#version 450\nlayout(local_size_x = 4) in; buffer B { int v[]; };\nvoid main() { v[gl_LocalInvocationIndex] *= N; }',
  );
  assert.deepEqual(await explorer.fileNames(), ['gradient.comp']);
  await explorer.click('Options');
  await explorer.fill('Macros', 'N=-3');
  await explorer.fill('B.v', '1..5');
  assert.equal(await explorer.page.locator('output').textContent(), '-3 -6 -9 -12 5 ');
}

async function slowShader(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  // Each wave stays within the emulator's step limit, which would soon end a loop that never does.
  const slow = 'for (int i = 0; i < 50000; i++) x = sin(x); return x;';
  await explorer.pasteOverSource(gradient.text.replace('return x / 2.0;', slow));
  await page.getByText('s_cbranch').first().waitFor();
  // Long enough for the run to start.
  await page.waitForTimeout(600);
  await explorer.replaceSource('void mainImage(out vec4 color, vec2 place) { color = vec4(iTime, 0, 0, 1); }');
  await explorer.expectPixel(0, 0, [1, 0, 0]);
}

export const outputCases: Cases = {
  'code and picture for each target': targets,
  'lines and instructions light each other up, and the code is saved': lighting,
  'two targets side by side': comparison,
  'values, and a pasted compute shader': values,
  "a shader that takes minutes to draw gives way to one of Shadertoy's": slowShader,
};
