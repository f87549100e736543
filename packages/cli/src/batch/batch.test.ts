import { spawnSync } from 'node:child_process';
import process from 'node:process';
import { expect, it } from 'vitest';
import { bin, commandFolder } from '../test-support/command.js';

const { folder, save, tepui } = commandFolder();
const answersIn = (stdout) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

it('answers every line, and outlives the bad ones', () => {
  const sources = [{ name: 'a.frag', text: 'void main() { gl_FragColor = vec4(RED); }' }];
  const lines = [
    JSON.stringify({ id: 1, sources }),
    '{ not json',
    JSON.stringify({ id: 'x', sources, trget: 'spirv' }),
    '',
    JSON.stringify({ id: 2, sources, defines: { RED: '1.0' }, assembly: true }),
    JSON.stringify({ id: 3, sources, keyOnly: true }),
  ];
  const { status, stdout } = tepui(['compile', '--batch'], lines.join('\r\n'));
  const answers = answersIn(stdout);
  expect(status).toBe(0);
  expect(answers).toMatchObject([
    { id: 1, status: 'error', diagnostics: [{ message: expect.stringContaining('RED') }] },
    { status: 'bad-request' },
    { id: 'x', status: 'bad-request', message: expect.stringContaining('trget') },
    { id: 2, status: 'ok', shaders: [{ stage: 'fragment', assembly: expect.stringContaining('exp mrt0') }] },
    { id: 3, status: 'ok', key: expect.stringMatching(/^[\da-f]{64}$/) },
  ]);
  expect(atob(answers[3].shaders[0].code)).toHaveLength(answers[3].shaders[0].statistics.codeSize);
});

it("takes the front end's options, the driver's limits and a place to stop", () => {
  const text =
    'uniform sampler2D a, b; out vec4 c; void main() { c = texture(a, texture(b, vec2(gl_MaxDrawBuffers)).xy); }';
  const common = { sources: [{ name: 'a.frag', text }], defaultVersion: 330, constants: { gl_MaxDrawBuffers: 3 } };
  const lines = [{ stopAt: 'nir' }, { limits: { tokens: 5 } }, { resourceLimits: { typo: 1 } }];
  const input = lines.map((line) => JSON.stringify({ ...common, ...line })).join('\n');
  const [stopped, limited, misspelt] = answersIn(tepui(['compile', '--batch'], input).stdout);
  expect(atob(stopped.shaders[0].code)).toMatch(/^nir 1[^]*const 3\.0/);
  expect(limited.diagnostics).toMatchObject([{ cause: 'limit' }]);
  expect(misspelt.message).toContain("resourceLimits has no 'typo'");
});

it('describes a heap in which one binding holds any kind of descriptor', () => {
  const text = `#version 450
    #extension GL_EXT_nonuniform_qualifier : require
    layout(local_size_x = 1) in;
    layout(set = 1, binding = 1, r32ui) uniform uimage2D images[];
    layout(set = 1, binding = 1) buffer Raw { uint x; } buffers[];
    void main() { buffers[3].x = imageLoad(images[5], ivec2(0)).x; }`;
  const heap = { binding: 1, kind: 'texture', mutable: true, count: 0, offset: 256, stride: 64 };
  const targetOptions = { setLayouts: [{ set: 1, bindings: [heap] }] };
  const request = { sources: [{ name: 'a.comp', text }], targetOptions, assembly: true };
  const [{ assembly }] = answersIn(tepui(['compile', '--batch'], JSON.stringify(request)).stdout)[0].shaders;
  expect(assembly).toMatch(/s_load_b128 .*, 0x1c0\n/);
  expect(assembly).toMatch(/s_load_b256 .*, 0x240\n/);
});

it('keeps 64-bit ids and values exact', () => {
  const text = `#version 450
    #extension GL_ARB_gpu_shader_int64 : require
    layout(local_size_x = 1) in;
    layout(constant_id = 0) const uint64_t k = 0ul;
    layout(binding = 0) buffer B { uint64_t x; };
    void main() { x = k; }`;
  const rest = JSON.stringify({ sources: [{ name: 'a.comp', text }], target: 'nir', assembly: true }).slice(1);
  const { stdout } = tepui(
    ['compile', '--batch'],
    `{"id":[9007199254740993],"specialization":{"0":18364758544493064721},${rest}`,
  );
  expect(stdout).toMatch(/^{"id":\[9007199254740993\],"status":"ok".*0xfedcba9876543211/);
  save('k.comp', text);
  expect(tepui(['compile', 'k.comp', '--target', 'nir', '--spec', '0=0xfedcba9876543211']).stdout).toContain(
    '0xfedcba9876543211',
  );
});

it('outlives a request that exhausts the heap or the stack, or ends its process, and stays warm otherwise', () => {
  save(
    'plugin.mjs',
    `let calls = 0;
    const deeper = () => deeper() + 1;
    const actions = {
      count: () => (console.log('noise'), [{ code: [], statistics: { calls: ++calls } }]),
      heap() { for (const kept = []; ; ) kept.push(Array(1e5).fill(0.5)); },
      stack: deeper,
      exit: () => process.exit(3),
    };
    const targets = Object.entries(actions).map(([name, compile]) => ({ name, rejects: [], pipeline: () => [], compile }));
    export default { name: 'actions', targets };`,
  );
  const sources = [{ name: 'a.frag', text: 'void main() {}' }];
  const targets = ['count', 'stack', 'count', 'heap', 'count', 'exit', 'rdna3'];
  const lines = [
    `{"id":${'['.repeat(1e5)}${']'.repeat(1e5)}}`,
    ...targets.map((target, id) => JSON.stringify({ id, sources, target })),
  ];
  const args = ['--max-old-space-size=64', bin, 'compile', '--batch', '--plugin', 'plugin.mjs'];
  const { status, stdout } = spawnSync(process.execPath, args, {
    cwd: folder,
    input: lines.join('\n'),
    encoding: 'utf8',
  });
  expect(status).toBe(0);
  expect(answersIn(stdout)).toMatchObject([
    { status: 'bad-request' },
    { id: 0, shaders: [{ statistics: { calls: 1 } }] },
    { id: 1, status: 'bug', message: expect.stringContaining('call stack') },
    { id: 2, shaders: [{ statistics: { calls: 2 } }] },
    { id: 3, status: 'error', diagnostics: [{ cause: 'limit', message: expect.stringContaining('memory') }] },
    { id: 4, shaders: [{ statistics: { calls: 1 } }] },
    { id: 5, status: 'bug', message: expect.stringContaining('status 3') },
    { id: 6, status: 'ok' },
  ]);
});
