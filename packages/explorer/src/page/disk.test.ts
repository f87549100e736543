import { compile } from '@tepui/compiler';
import { Buffer, File } from 'node:buffer';
import { expect, it } from 'vitest';
import { readFiles } from './disk.js';

const text = '#version 450\r\n// é\r\nvoid main() {}';
const read = (name, data) => readFiles([new File([data], name)]);

it.each(['utf8', 'utf16le'])('reads %s with a byte-order mark', async (encoding) => {
  expect(await read('a.frag', Buffer.from(`\ufeff${text}`, encoding))).toEqual([{ name: 'a.frag', text }]);
});

it('opens a module as assembly, and a piglit test as its shaders', async () => {
  const [{ code }] = compile({ sources: [{ name: 'a.vert', text }], target: 'spirv' }).shaders;
  expect(await read('a.spv', code)).toEqual([
    { name: 'a.spvasm', text: expect.stringContaining('OpEntryPoint Vertex') },
  ]);
  const files = await read('t.shader_test', '[vertex shader]\nvoid main() {}\n[fragment shader]\nvoid main() {}\n');
  expect(files.map(({ name }) => name)).toEqual(['t.vert', 't.frag']);
});

it('refuses what is not a shader', async () => {
  await expect(read('a.png', new Uint8Array(9))).rejects.toThrow('a.png is neither text nor SPIR-V.');
  await expect(read('a.frag', ' '.repeat(5 << 20))).rejects.toThrow(/larger than 4 MiB/);
});
