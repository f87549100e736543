import { createNirDevice, createRdna3Device, createVc4Device } from '@tepui/simulator';
import { encode } from 'fast-png';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runTest } from '../run-test.js';
import { findTests } from '../suite/find-tests.js';

const fixtures = findTests([join(import.meta.dirname, 'fixtures')]).map((path) => ({
  name: basename(path),
  text: readFileSync(path, 'utf8'),
}));
const fixture = (name) => fixtures.find((file) => file.name.startsWith(name));
const nir = createNirDevice();

function outcome(file, device = nir) {
  const { status, message } = runTest(file, { device, validate: true });
  return message === undefined ? status : `${status}: ${message}`;
}

const script = (text) => outcome({ name: 'a.amber', text: `#!amber\n${text}` });

describe.each([
  ['nir', nir],
  ['rdna3', createRdna3Device()],
  ['rdna3 in wave64', createRdna3Device({ waveSize: 64 })],
])('on %s', (_, device) => {
  test.each(fixtures)('$name passes', (file) => expect(outcome(file, device)).toBe('pass'));
});

test.each([
  ['data', 'EQ 273.5 8 3', 'EQ 273.5 8 3.001', "the value at byte 8 of 'results' is 3, but should be 3.00"],
  ['data', '10% EQ', '5% EQ', 'is 8, but should be ~= 8.5'],
  ['data', 'GT -1', 'GT 4', 'is 4, but should be > 4'],
  ['data', 'LE -144', 'LT -144', 'is -144, but should be < -144'],
  ['data', 'NE -129', 'NE -144', 'should be != -144'],
  ['data', 'IDX 512 LE', 'IDX 1024 LE', "'numbers' has only 1024 bytes"],
  ['data', 'TOLERANCE 1.33', 'TOLERANCE 1.32', 'the root mean square error is 1.32'],
  ['data', 'COPY numbers TO before', '', "element 0 is -1 in 'numbers', but 0 in 'before'"],
  ['data', 'numbers EQ_BUFFER before', 'numbers EQ_BUFFER step', "'numbers' has 256 elements, and 'step' has 1"],
  [
    'textures',
    'EQ_RGBA 0 128 255 51',
    'EQ_RGBA 0 128 255 52',
    'is (0, 0.502, 1, 0.2), but should be (0, 0.502, 1, 0.2039)',
  ],
  ['textures', 'IDX 0 0 SIZE 1 1', 'IDX 0 0 SIZE 5 1', "'picture' has only 4 by 1 pixels"],
  ['textures', '255 0 0 255  10', '255 0 0 255  11', 'the distance between the histograms of channel 0'],
  ['blending', '(0.75, 0, 0.25, 1)', '(0.625, 0, 0.25, 1)', 'the pixel at (5, 0)'],
  ['vertices', '== 24', '>= 25', 'is 24, but should be >= 25'],
])('%s fails once "%s" is altered', (name, right, wrong, message) => {
  const file = fixture(name);
  const result = outcome({ ...file, text: file.text.replace(right, wrong) });
  expect(result).toMatch(/^fail: [\w.]+:\d+: /);
  expect(result).toContain(message);
});

test.each([
  ['\r\n', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte-order mark', (text) => `\ufeff${text}`],
  ['tabs and trailing spaces', (text) => text.replace(/^ +/gm, '\t').replaceAll('\n', ' \n')],
  ['no last newline', (text) => text.trimEnd()],
])('a file that is saved with %j is the same', (_, change) => {
  for (const file of [fixture('data'), fixture('blending')])
    expect(outcome({ ...file, text: change(file.text) })).toBe('pass');
});

const compute = 'SHADER compute s GLSL\n#version 450\nvoid main() {}\nEND\n';

test.each([
  ['\nEXPEKT b IDX 0 EQ 1', "a.amber:3: expected a command, but found 'EXPEKT'; did you mean 'EXPECT'?"],
  ['EXPECT b IDX 0 EQ 1', "a.amber:2: expected a buffer, but found 'b'"],
  ['BUFFER b DATA_TYPE int32 DATA\n1\n1.5 END', 'a.amber:4: expected an integer, but found 1.5'],
  ['BUFFER b DATA_TYPE int32 DATA 1\n2', 'a.amber:2: this has no END'],
  ['BUFFER b DATA_TYPE int33 DATA 1 END', "a.amber:2: expected a type, but found 'int33'"],
  ['BUFFER b DATA_TYPE int32 SIZE 1 FILL 0 1', "a.amber:2: unexpected '1'"],
  ['BUFFER b DATA_TYPE int32 SIZE 4000000000 FILL 0', "a.amber:2: 'b' would take 16000000000 bytes"],
  ['BUFFER b DATA_TYPE int32 DATA 1 END\nEXPECT b IDX 0 EQ', 'a.amber:3: expected a number at the end of the line'],
  ['BUFFER b DATA_TYPE float DATA nan END\nEXPECT b IDX 0 LT 1', 'is NaN, but should be < 1'],
  ['BUFFER b DATA_TYPE uint64 DATA 9007199254740993 END\nEXPECT b IDX 0 EQ 9007199254740992', 'is 9007199254740993'],
  ['BUFFER b DATA_TYPE int32 SIZE 1 FILE TEXT absent.txt', "a.amber:2: cannot read 'absent.txt'"],
  ['SAMPLER s\nSAMPLER s', "a.amber:3: there already is a sampler called 's'"],
  [`${compute}PIPELINE graphics p\nATTACH s\nEND`, 'a.amber:7: a graphics pipeline cannot have a compute shader'],
  [
    `${compute}PIPELINE compute p\nATTACH s\nLINE_WIDTH 2\nEND`,
    "a.amber:8: expected a command, but found 'LINE_WIDTH'",
  ],
  [`${compute.replace('{}', '{ x; }')}PIPELINE compute p\nATTACH s\nEND`, 'a.amber:4:15: error: '],
  ['# nothing', 'a.amber: there is nothing to run'],
])('%j fails', (text, message) => {
  expect(script(text)).toMatch(/^fail/);
  expect(script(text)).toContain(message);
});

test.each([
  ['BUFFER b', 'a.amber:1: expected a section such as [test], or #!amber on the first line'],
  ['[require]\n\n[tests]\n', 'a.amber:3: unknown section'],
  ['[comment]\nx\n[test]\nclear\nprobe all rgb 0 0 0\nflush', "a.amber:6: expected a command, but found 'flush'"],
  ['[test]\nprobe ssbo int 0 0 == 0', 'a.amber:2: there is no buffer at 0:0'],
  ['[test]\ncompute 1 1 1', 'a.amber:2: the pipeline has no compute shader'],
  ['[compute shader spirv hex]\n0x03 0x02\n0x123', "a.amber:3: expected a byte in hexadecimal, but found '0x123'"],
])('the VkScript %j fails', (text, message) => {
  expect(outcome({ name: 'a.amber', text })).toContain(`fail: ${message}`);
});

test.each([
  ['DEVICE_FEATURE sparseBinding\nDEVICE_FEATURE Float16Int8Features.shaderInt8', 'needs sparseBinding'],
  ['SHADER compute s HLSL\nEND', 'needs HLSL'],
  ['PIPELINE raytracing p\nEND', 'needs ray tracing'],
  ['PIPELINE graphics p\nBLEND\nCOLOR_OP soft_light\nEND\nEND', 'needs VK_EXT_blend_operation_advanced'],
  [`${compute}PIPELINE compute p\nATTACH s\nSUBGROUP s\nREQUIRED_SIZE 3\nEND\nEND`, 'needs subgroups of 3'],
  ['{features}', 'needs {features} to be filled in: it is a template for tests'],
])('%j is skipped', (text, reason) => expect(script(text)).toBe(`skip: ${reason}`));

test('a device is asked only for the stages that it has', () => {
  expect(outcome(fixture('data'), createVc4Device())).toBe('skip: the vc4 device has no compute stage');
});

test('files are found beside the script', () => {
  const folder = mkdtempSync(join(tmpdir(), 'tepui-amber-'));
  writeFileSync(join(folder, 'text'), '1 2\r\n# three\r\n0x4');
  writeFileSync(join(folder, 'bytes'), Uint8Array.of(1, 0, 2, 0, 4, 0));
  writeFileSync(
    join(folder, 'a.png'),
    encode({ width: 2, height: 1, channels: 3, data: Uint8Array.of(1, 2, 3, 4, 5, 6) }),
  );
  const text = `#!amber
    BUFFER text DATA_TYPE uint16 SIZE 3 FILE TEXT text
    BUFFER bytes DATA_TYPE uint16 SIZE 3 FILE BINARY bytes
    BUFFER picture FORMAT R8G8B8A8_UNORM FILE PNG a.png
    EXPECT text EQ_BUFFER bytes
    EXPECT picture IDX 1 0 SIZE 1 1 EQ_RGBA 4 5 6 255`;
  const result = outcome({ name: join(folder, 'a.amber'), text });
  rmSync(folder, { recursive: true });
  expect(result).toBe('pass');
});
