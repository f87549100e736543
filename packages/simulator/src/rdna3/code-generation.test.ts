/** The RDNA3 back end against the interpreter. */
import { compile } from '@tepui/compiler';
import { describe, expect, test } from 'vitest';
import { runBothWays, untouched } from './test-support/differential.js';
import { randomProgram } from './test-support/random-program.js';

function expectAgreement(source, options) {
  const { expected, actual, shader } = runBothWays(source, options);
  expect(actual === expected, `the results differ:\n${source.text}\n${shader.assembly()}`).toBe(true);
  return { shader, wrote: actual !== untouched() };
}

const random = (seed, shape) => ({ name: 'random.nir', text: randomProgram(seed, shape) });
const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);

describe.each([32, 64])('random programs in wave%i', (waveSize) => {
  test.each(['compute', 'fragment'])('keep their meaning as %s shaders', (stage) => {
    const runs = seeds(16).map((seed) =>
      expectAgreement(random(seed, { stage }), { optimize: seed % 2 === 0, waveSize }),
    );
    expect(runs.filter(({ wrote }) => wrote).length).toBeGreaterThan(12);
  });

  test('keep their meaning when both register files spill', () => {
    for (const seed of seeds(5)) {
      const { shader } = expectAgreement(random(seed, { variables: 45, statements: 40 }), {
        maxSgprs: 32,
        maxVgprs: 32,
        waveSize,
      });
      expect(shader.statistics.spills).toBeGreaterThan(20);
      expect(shader.statistics.vgprs).toBeLessThanOrEqual(32);
    }
  });
});

const extensions = [
  'EXT_shader_explicit_arithmetic_types',
  'EXT_demote_to_helper_invocation',
  'EXT_nonuniform_qualifier',
]
  .concat(
    ['basic', 'vote', 'ballot', 'shuffle', 'arithmetic', 'clustered', 'quad'].map(
      (part) => `KHR_shader_subgroup_${part}`,
    ),
  )
  .map((name) => `#extension GL_${name} : enable\n`);
const preamble = `#version 450\n${extensions.join('')}
  layout(binding = 0) buffer Data { uint data[]; };
  layout(binding = 1) uniform Constants { uvec4 table[64]; };
  layout(push_constant) uniform Push { uint pushed[16]; uvec4 more[12]; };\n`;

/** `body` turns the lane's own words `a` and `b` into `r`. */
const compute = (body, globals = '') => ({
  name: 'case.comp',
  text: `${preamble} layout(local_size_x = 48) in; ${globals}
    void main() {
      uint i = gl_LocalInvocationIndex, a = data[i], b = data[i + 48], r = 0;
      ${body}
      data[i] = r;
    }`,
});

// prettier-ignore
const computeCases = {
  'push constants, inline, loaded and indexed': 'r = pushed[1] + more[0].x + more[1].y + more[2].z + more[3].w + more[7].x + pushed[a & 15] + pushed[pushed[0] & 15];',
  'an index that is negative until a constant is added': 'int k = int(pushed[0] & 0u) - 1 + int(table[0].x >> 31) * 0; r = table[k + 1].x + data[k + 200] + data[int(i) - 1 + 97];',
  'an array in scratch memory': 'uint t[100]; for (uint k = 0; k < 100; k++) t[(k + a) % 100] = k * b; r = t[b % 100] + t[99];',
  'bit fields of 0 to 32 bits': 'int n = int(i % 33), o = int(a % (33 - n)); r = bitfieldExtract(a, o, n) + uint(bitfieldExtract(int(b), o, n)) + bitfieldInsert(a, b, o, n);',
  '8- and 16-bit integers': 'int16_t x = int16_t(a), y = int16_t(b); uint8_t z = uint8_t(a >> 9); r = uint(min(x * y, x >> 3)) + uint(z + z < uint8_t(b)) + uint(z / uint8_t(3)) + uint(abs(y));',
  '16-bit floats': 'float16_t x = float16_t(a & 31), y = float16_t(b & 15); r = uint(abs(-x * y + float16_t(3)) + floor(x * float16_t(0.5))) + uint(x < y) + packFloat2x16(f16vec2(x, -y));',
  '64-bit integers': 'uint64_t x = pack64(uvec2(a, b)); x = x * x + (x >> (a & 63)) + x / (b | 1); r = uint(x) ^ uint(x >> 32);',
  'doubles': 'double x = a, y = b | 1; uvec2 q = unpackDouble2x32(x / y), s = unpackDouble2x32(sqrt(x)); r = q.x + q.y + s.x + s.y + uint(sign(x - y) * -0.1lf * abs(y - x) < -1e8);',
  'a double just past halfway between two halves': 'r = packFloat2x16(f16vec2(float16_t(packDouble2x32(uvec2(a >> 4, 0x3ff00200))), float16_t(packDouble2x32(uvec2(b, 0x3ff00000 | a >> 12)))));',
  'moves between lanes': 'r = subgroupShuffle(a, b & 15) + subgroupQuadSwapDiagonal(a) + subgroupQuadBroadcast(b, 2) + subgroupBroadcast(a, 5) + uint(subgroupShuffleXor(a > b, 1));',
  'reductions in divergent code': 'if (a > b) r = subgroupMin(a) + subgroupClusteredAdd(b, 4) + subgroupExclusiveOr(a) + uint(subgroupElect()) + uint(subgroupAllEqual(a >> 31)) + subgroupBroadcastFirst(b);',
  'subgroup numbers': 'r = gl_SubgroupID * 1000 + gl_NumSubgroups * 100 + gl_SubgroupInvocationID + gl_SubgroupLtMask.x;',
};

test.each(Object.entries(computeCases))('compute: %s', (_, body) => {
  for (const waveSize of [32, 64]) expect(expectAgreement(compute(body), { waveSize }).wrote).toBe(true);
});

test('a double too large for a float rounds towards zero to the largest half', () => {
  const glsl = compute(
    'r = packFloat2x16(f16vec2(float16_t(packDouble2x32(uvec2(a, b))), float16_t(1.0lf / double(a & 1))));',
  );
  const [nir] = compile({ sources: [glsl], target: 'nir', optimize: false }).shaders;
  const text = nir.assembly().replaceAll('f2f16 ', 'f2f16_rtz ');
  expect(text).toContain('f2f16_rtz');
  expect(expectAgreement({ name: 'case.nir', text }).wrote).toBe(true);
});

test.each([
  [
    'a product of small factors takes the fast multiplier',
    'r = (a >> 8) * (b & 0xffffff) + i * 12;',
    'v_mul_lo_u32',
    0,
  ],
  ['a product of larger ones does not', 'r = (a >> 7) * (b & 0xffffff);', 'v_mul_lo_u32', 1],
  ['a small uniform index leaves its constant to the load', 'r = table[(pushed[0] & 7) + 3].x;', 's_add_u32', 0],
])('%s', (_, body, mnemonic, count) => {
  expect(expectAgreement(compute(body)).shader.assembly().split(mnemonic)).toHaveLength(count + 1);
});

test('a nest of merges keeps its results in the same registers', () => {
  const orders = ['xyz', 'www', 'zyx', 'yyy', 'wzy', 'xxx'];
  const nest = orders.reduce(
    (inner, order, k) => `if (pushed[0] % 7 != ${k}) { ${inner} } else v = q.${order};`,
    'v = uvec3(data[i + 100], data[i + 101], data[i + 102]);',
  );
  const body = `uvec4 q = uvec4(a, b, a * b, a - b); uvec3 v; ${nest}
    r = v.x * v.y + v.z + (q.x ^ q.y ^ q.z ^ q.w);`;
  expect(expectAgreement(compute(body)).shader.assembly()).not.toContain('v_swap');
});

test('two waves meet at a barrier', () => {
  const body =
    'tile[i] = uvec3(a, b, i); barrier(); r = tile[47 - i].x + tile[47 - i].y; barrier(); atomicMax(tile[0].z, a); barrier(); r += tile[0].z;';
  expect(expectAgreement(compute(body, 'shared uvec3 tile[48];')).wrote).toBe(true);
});

test('300 values that are live around a loop spill, and come back', () => {
  const each = (line) => seeds(300).map(line).join('\n');
  const body = `${each((k) => `uint v${k} = data[i + ${k + 96}];`)}
    for (uint n = 0; n < (a & 3); n++) { ${each((k) => `v${k} += v${(k + 7) % 300};`)} }
    ${each((k) => `r = r * 3 + v${k};`)}`;
  const { statistics } = expectAgreement(compute(body)).shader;
  expect(statistics.spills).toBeGreaterThanOrEqual(44);
  expect(statistics.scratchBytes).toBeGreaterThan(0);
});

test('divergent branches nested deeper than there are SGPRs', () => {
  const levels = seeds(130).map((k) => `if (a % 150 > ${k}) { data[i + 100] += ${k}; r += b;`);
  expect(expectAgreement(compute(levels.join('') + '} r *= 3;'.repeat(130))).wrote).toBe(true);
});

test('a loop longer than a branch can reach', () => {
  // Each scan expands to about 200 bytes.
  const steps = 'r = subgroupExclusiveMul(r | 1) + b;'.repeat(800);
  const { shader } = expectAgreement(compute(`for (uint n = 0; n < (a & 3); n++) { ${steps} }`));
  expect(shader.statistics.codeSize).toBeGreaterThan(128 * 1024);
});

const fragment = (body) => ({
  name: 'case.frag',
  text: `${preamble} layout(location = 0) in vec2 place; layout(location = 0) out uvec4 colour;
    uint coarsely(float x) { return uint(x * 64.0 + 1000.37); }
    void main() { uint i = uint(gl_FragCoord.x) + 8 * uint(gl_FragCoord.y), a = data[i]; colour = uvec4(1); ${body} }`,
});

// prettier-ignore
const fragmentCases = {
  'interpolation in divergent code': 'if (a > 0x80000000u) colour.x = coarsely(place.x); else colour.y = coarsely(interpolateAtOffset(place, vec2(a & 1, 1) / 4.0).y);',
  'helper lanes store nothing': 'data[i + 64] = 7; colour.x = coarsely(dFdx(place.x)); atomicAdd(data[200], 1); colour.y = coarsely(dFdy(place.y));',
  'demoted lanes still give derivatives': 'if ((a & 8) != 0) demote; colour.x = coarsely(dFdxFine(place.x * place.x)); data[i + 64] = uint(helperInvocationEXT());',
  'a discard ends an endless loop': 'colour.x = coarsely(dFdx(place.x)); for (uint n = a & 7; n != 3; n++) if (n > 3) discard; colour.y = coarsely(place.y);',
};

test('a loop that only discards leave', () => {
  expect(expectAgreement(fragment('for (;; a++) { data[i + 64] = a; if ((a & 3) == 0) discard; }')).wrote).toBe(true);
});

test.each(['vert', 'frag', 'comp'])('a %s shader that never ends still compiles', (stage) => {
  const size = stage === 'comp' ? 'layout(local_size_x = 1) in;' : '';
  const text = `${preamble} ${size} void main() { for (;;) data[0]++; }`;
  const [shader] = compile({ sources: [{ name: `endless.${stage}`, text }], validate: true }).shaders;
  expect(shader.assembly()).toContain('s_branch');
});

test('a sparse sample takes only its own addresses, and may leave a loop whole', () => {
  const text = `#version 450
    #extension GL_ARB_sparse_texture2 : require
    layout(binding = 0) uniform sampler2D picture; layout(location = 0) out vec4 colour;
    void main() {
      for (float lod = 0; !sparseTexelsResidentARB(sparseTextureLodARB(picture, gl_FragCoord.xy, lod, colour)); lod++);
    }`;
  const [shader] = compile({ sources: [{ name: 'a.frag', text }], validate: true }).shaders;
  expect(shader.assembly()).toMatch(/image_sample_l .* tfe/);
});

test.each(Object.entries(fragmentCases))('fragment: %s', (_, body) => {
  expect(expectAgreement(fragment(body)).wrote).toBe(true);
});
