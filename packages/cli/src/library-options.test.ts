/** Beside the command, since only this package may import all the others. */
import { serveExplorer, writeExplorer } from '@tepui/explorer';
import { parseShader, printShader } from '@tepui/nir';
import { Interpreter } from '@tepui/nir/interpreter';
import { checkPass } from '@tepui/nir/testing';
import { reviewPatches } from '@tepui/patch-review-bot';
import { checkThresholds, runShaders } from '@tepui/shader-db';
import { runTest, runTests } from '@tepui/shader-runner';
import { createImage, createNirDevice, createRdna3Device, createView, drawCall } from '@tepui/simulator';
import { disassemble } from '@tepui/spirv';
import { spirvToNir } from '@tepui/spirv-frontend';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandFolder } from './test-support/command.js';

const image = createImage({ format: 'rgba8unorm' });
const framebuffer = { width: 1, height: 1, colors: [image] };
const mail = commandFolder();
mail.save('a.mbox', 'From: a@example.org\nSubject: hello\n\nHello\n');
const review = () => reviewPatches([join(mail.folder, 'a.mbox')]);

it.each([
  ['timeoutSeconds', () => runShaders([], { timeout: 1 })],
  ['statistic', () => checkThresholds({}, [{ statistics: 'spills', percent: 0 }])],
  ['maxSteps', () => createNirDevice({ maxStep: 1 })],
  ['plugins', () => runTests([], { device: 'nir', plugin: [] })],
  ['validate', () => runTest({ name: 'a.shader_test', text: '' }, { device: {}, validat: true })],
  ['robustBufferAccess', () => createRdna3Device({ robust: true })],
  ['stepLimit', () => createRdna3Device({}, { steplimit: 1 })],
  ['raster.cull', () => drawCall({ framebuffer, count: 3, cull: 'back' })],
  ['height', () => createImage({ ...image, heigth: 2 })],
  ['baseLevel', () => createView(image, { base: 1 })],
  ['locations', () => printShader(undefined, { location: true })],
  ['opcodes', () => parseShader('', { opcode: [] })],
  ['capacity', () => new Interpreter(undefined, {}, { capacty: 4 })],
  ['expected', () => checkPass({ steps: [], input: '', expect: '' })],
  ['entryPoint', () => spirvToNir(undefined, { entry: 'main' })],
  ['measure.sandbox', () => reviewPatches([], { sandbox: false })],
  ['sentLog', async () => (await review()).send({ sentlog: 'log' })],
  ['warning', async () => (await review()).hasFindings('warnings')],
  ['rawIds', () => disassemble(undefined, { raw: true })],
  ['sources', () => writeExplorer('', { source: [] })],
  ['target', () => serveExplorer({ traget: 'vc4' })],
])('suggests %s', async (name, call) => {
  await expect(async () => call()).rejects.toThrow(`did you mean '${name}'?`);
});

it('does not take the index that map passes for options', () => {
  expect([image].map(createView)).toEqual([createView(image)]);
});
