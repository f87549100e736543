/** Each case starts on a fresh page, which was served with `gradient`. */
import { compile } from '@tepui/compiler';
import assert from 'node:assert/strict';
import type { Explorer } from './driver.js';

export const gradient = {
  name: 'gradient.frag',
  text: `#version 450
// </script><img src=x onerror="document.title = 'markup'">
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 0) uniform Settings { float gain; };
float halve(float x) { return x / 2.0; }
void main() { color = vec4(uv * gain, halve(-(-uv.x) * 1.0), 1.0); }`,
};
const pictureSize = 224;

const compiled = (target: string, passes?: string) =>
  compile({ sources: [gradient], target, passes, separable: true }).shaders[0];

export async function expectGradient(explorer: Explorer): Promise<void> {
  const [u, v] = [55.5 / pictureSize, 200.5 / pictureSize];
  await explorer.expectPixel(55, 200, [u, v, u / 2]);
}

async function targets(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  for (const target of ['rdna3', 'vc4', 'spirv']) {
    await page.getByRole('radio', { name: target }).check();
    await explorer.settled();
    const shader = compiled(target);
    assert.equal(await explorer.assembly(), shader.assembly());
    assert.equal(await page.locator('dd').first().textContent(), String(shader.statistics.instructions));
    if (target !== 'spirv') await expectGradient(explorer);
  }
  assert.match(await explorer.panel('Picture').innerText(), /not machine code/);
}

async function plot(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  const shader = compiled('rdna3');
  const { vgprs = [], sgprs = [] } = shader.liveRegisters?.() ?? {};
  const peak = Math.max(...vgprs);
  assert.equal(await page.locator('.legend').first().textContent(), `vgprs peak ${peak}`);
  const height = await page.evaluate<number>(`document.querySelector('path.series').getBBox().height`);
  assert.equal(height, peak);

  await page.getByRole('slider').focus();
  await explorer.press('ArrowRight', 'ArrowRight', 'ArrowRight');
  assert.equal(
    await page.getByRole('slider').getAttribute('aria-valuetext'),
    `3: ${vgprs[3]} vgprs, ${sgprs[3]} sgprs`,
  );
  assert.equal(await page.locator('.listing [aria-current]').textContent(), shader.assembly().split('\n')[3]);
}

async function difference(explorer: Explorer): Promise<void> {
  const ir = explorer.panel('IR');
  assert.match(await ir.innerText(), /function @halve/);
  await explorer.panel('Pipeline').getByText('inline-functions').click();
  assert.match((await ir.locator('.removed').allTextContents()).join('\n'), /call @halve/);
  assert.doesNotMatch(await ir.innerText(), /^\s*nir 1$/m);
  await ir.getByLabel('Whole shader').check();
  assert.match(await ir.innerText(), /^\s*nir 1$/m);
  await ir.getByRole('button', { name: 'Next change' }).click();
  assert.equal(await ir.locator('code').textContent(), 'lower-vars-to-ssa');
}

async function phases(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  const [ir, pipeline] = [explorer.panel('IR'), explorer.panel('Pipeline')];
  for (const target of ['rdna3', 'spirv', 'vc4']) {
    await page.getByRole('radio', { name: target }).check();
    await explorer.settled();
    const texts = new Map<string, string>();
    compile({
      sources: [gradient],
      target,
      separable: true,
      afterPhase: ({ name, print }) => texts.set(name, print()),
    });
    assert.deepEqual(await pipeline.locator('.phase .name').allTextContents(), [...texts.keys()]);
    const [[first, text]] = texts;
    await pipeline.getByRole('button', { name: first }).click();
    const lines = await ir.locator('.listing > div > div').allTextContents();
    assert.deepEqual(lines, ['Written anew', ...text.trimEnd().split('\n')]);
  }

  const order = await explorer.passNames();
  const link = await explorer.addressAfter(() => explorer.press('ArrowDown', 'Space', 'Alt+ArrowUp'));
  assert.deepEqual(await explorer.passNames(), order);
  for (const name of ['Move up', 'Move down', 'Reset']) assert(await page.getByRole('button', { name }).isDisabled());
  await explorer.open(link);
  assert.equal(await ir.locator('code').textContent(), 'vc4-leave-ssa');
  assert.match((await ir.locator('.removed').allTextContents()).join('\n'), / else %/);
  await ir.getByRole('button', { name: 'Next change' }).click();
  assert.equal(await ir.locator('code').textContent(), 'vc4-schedule');
}

async function diagnostics(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  await explorer.replaceSource('#version 450\nvoid main() { float x = missing; }');
  await explorer.settled();
  assert.equal(await page.locator('.cm-lintRange-error').textContent(), 'missing');
  assert.match(await explorer.panel('Assembly').innerText(), /out of date/);

  await explorer.panel('Problems').getByRole('button', { name: 'gradient.frag:2:25' }).press('Enter');
  await page.keyboard.type('1.0;//');
  await explorer.press('End', 'Enter', '}');
  await explorer.settled();
  assert.equal(await page.locator('.cm-lintRange-error').count(), 0);
  assert.match(await explorer.panel('Problems').innerText(), /no errors/);
}

async function markup(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  assert.equal(await explorer.source(), gradient.text);
  await explorer.replaceSource('#error <img src=x><b>bold</b>');
  await explorer.settled();
  assert.match(await explorer.panel('Problems').innerText(), /<img src=x><b>bold<\/b>/);
  await page.locator('.cm-lintRange-error').hover();
  assert.match(await page.locator('.cm-tooltip-lint').innerText(), /<b>bold/);
  assert.equal(await page.locator('img[src=x], main b:text("bold")').count(), 0);
  assert.equal(await page.title(), 'Tepui explorer');
}

async function switching(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  await explorer.pass('inline-functions').uncheck();
  assert.match(await page.getByRole('alert').innerText(), /rejects 'calls'[^]*add 'inline-functions' before/);
  await page.getByRole('button', { name: 'Reset' }).click();
  await page.getByRole('alert').waitFor({ state: 'detached' });

  for (const pass of await page.getByRole('checkbox', { name: 'opt-simplify' }).all()) await pass.uncheck();
  await explorer.settled();
  await page.getByRole('button', { name: 'Copy for --passes' }).click();
  const passes = await page.evaluate<string>('navigator.clipboard.readText()');
  assert.doesNotMatch(passes, /opt-simplify/);
  assert.equal(await explorer.assembly(), compiled('rdna3', passes).assembly());
  assert.notEqual(await explorer.assembly(), compiled('rdna3').assembly());
  await expectGradient(explorer);
}

async function dragging(explorer: Explorer): Promise<void> {
  const [first, second, third] = await explorer.passNames();
  const row = (name: string) => explorer.panel('Pipeline').getByText(name, { exact: true });
  await row(first).dragTo(row(third));
  assert.deepEqual((await explorer.passNames()).slice(0, 3), [second, third, first]);
  await explorer.page.getByRole('button', { name: 'Move up' }).click();
  assert.deepEqual((await explorer.passNames()).slice(0, 3), [second, first, third]);
}

async function keyboard(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  const reached: string[] = [];
  for (let stop = 0; stop < 15; stop++) {
    await explorer.press('Tab');
    reached.push(await page.locator(':focus').ariaSnapshot({ depth: 1 }));
    if (reached[stop].includes('"Instructions"')) break;
  }
  const names = reached.map((snapshot) => /^- \w+ "(.*?)"/.exec(snapshot)?.[1]);
  // prettier-ignore
  assert.deepEqual(names, [
    'Example', 'rdna3', 'Copy link', 'gradient.frag', 'Source of gradient.frag', 'front end', 'Copy for --passes',
    'Whole shader', 'Previous change', 'Next change', 'IR after front end', 'Copy', 'Instruction', 'Instructions',
  ]);
  assert.equal(await explorer.source(), gradient.text);

  await page.getByRole('button', { name: 'front end' }).focus();
  const position = (await explorer.passNames()).indexOf('inline-functions');
  await explorer.press(...Array<string>(position + 1).fill('ArrowDown'), 'Alt+ArrowDown');
  assert.equal((await explorer.passNames())[position + 1], 'inline-functions');
  assert.match(await page.getByRole('alert').innerText(), /move 'inline-functions' before/);
  await explorer.press('Alt+ArrowUp');
  await page.getByRole('alert').waitFor({ state: 'detached' });
  await explorer.press('Space');
  assert.equal(await explorer.pass('inline-functions').isChecked(), false);
}

async function links(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  await page.getByRole('radio', { name: 'vc4' }).check();
  await explorer.replaceSource(`${gradient.text} // é`);
  const link = await explorer.addressAfter(() => explorer.pass('opt-if').uncheck());
  const view = async () => [await explorer.source(), await explorer.assembly(), await explorer.panel('IR').innerText()];
  const before = await view();
  await explorer.open(link);
  assert.deepEqual(await view(), before);
  assert.equal(await explorer.pass('opt-if').isChecked(), false);

  await page.getByLabel('Example').selectOption({ label: 'Parallel sum (compute)' });
  await page.waitForURL((url) => url.href !== link);
  await page.goBack();
  await page.getByText('// é').waitFor();

  await explorer.open(link.slice(0, -20));
  assert.match(await page.getByRole('alert').innerText(), /link is damaged/);
  assert.equal(await explorer.source(), gradient.text);
}

async function slowShader(explorer: Explorer): Promise<void> {
  const { page } = explorer;
  const [first] = page.workers();
  const stopped = new Promise((resolve) => first.once('close', resolve));
  // Each wave stays within the emulator's step limit, which would soon end a loop that never does.
  const slow = 'for (int i = 0; i < 50000; i++) x = sin(x); return x;';
  await explorer.replaceSource(gradient.text.replace('return x / 2.0;', slow));
  await page.getByText('s_cbranch').first().waitFor();
  // Long enough for drawing to start.
  await page.waitForTimeout(600);
  await explorer.replaceSource(gradient.text.replace('uv * gain', 'gain, 0.0'));
  await explorer.settled();
  await explorer.expectPixel(0, 0, [1, 0, 0]);
  assert.notEqual(await Promise.race([stopped, page.waitForTimeout(2000)]), undefined, 'the worker was not stopped');
}

async function appearance({ page }: Explorer): Promise<void> {
  const brightness = async (property: string) => {
    const color = await page.evaluate<string>(`getComputedStyle(document.querySelector('.source')).${property}`);
    return Number(/\d+/.exec(color));
  };
  assert((await brightness('backgroundColor')) > 200 && (await brightness('color')) < 60);
  await page.emulateMedia({ colorScheme: 'dark' });
  assert((await brightness('backgroundColor')) < 60 && (await brightness('color')) > 200);
  await page.setViewportSize({ width: 360, height: 700 });
  assert.equal(await page.evaluate<number>('document.documentElement.scrollWidth'), 360);
}

export const cases: Readonly<Record<string, (explorer: Explorer) => Promise<void>>> = {
  'code and picture for each target': targets,
  'register-pressure plot': plot,
  'difference after a pass': difference,
  "the back end's phases": phases,
  diagnostics,
  'markup stays text': markup,
  'switching passes off': switching,
  'moving passes with the mouse': dragging,
  keyboard,
  links,
  'a shader that takes minutes to draw': slowShader,
  'dark and narrow': appearance,
};
