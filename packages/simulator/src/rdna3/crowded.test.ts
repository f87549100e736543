/** Shaders with far more values than registers, over hundreds of blocks. */
import { expect, test } from 'vitest';
import { runBothWays } from './test-support/differential.js';

const count = 64;
const each = (line) => Array.from({ length: count }, (_, i) => line(i, (i + 1) % count, (i + 3) % count)).join('\n');

const manyBreaks = `
  ${each((i) => `uint a${i} = data[id] * ${2 * i + 1}u;`)}
  for (uint turn = 0; turn < 3 + id % 3; turn++) {
    ${each((i, j, k) => `if (a${j} % 3 == 0) { a${i} = a${k} * 5 + turn; if (a${i} % 59 == 0) break; }`)}
  }
  data[id] = ${each((i) => `a${i} * ${i + 1}u +`)} 0;`;

const breaksInAnOuterLoop = `
  ${each((i) => `uint a${i} = data[id] + ${i}u, first${i} = a${i} * ${i + 2}u;`)}
  for (uint round = 0; round < 2 + id % 2; round++) {
    for (uint turn = 0; turn < 2; turn++) {
      ${each((i, j) => `if ((id + round + turn) % 67 == ${i}) { a${j} = first${j}; a${i} = 7; break; } a${j} += a${i};`)}
    }
  }
  data[id] = ${each((i) => `a${i} * ${i + 1}u +`)} 0;`;

const manyConditions = `
  ${each((i) => `bool b${i} = data[id] % 5 > 1; if (b${i}) data[id] += ${i}u; data[id] ^= ${i}u;`)}
  ${each((i) => `if (b${i}) data[id] *= ${2 * i + 3}u;`)}`;

test.each([
  ['breaks', manyBreaks, 32],
  ['breaks in an outer loop', breaksInAnOuterLoop, 32],
  ['conditions', manyConditions, 32],
  ['conditions', manyConditions, 64],
])('many %s keep their meaning', (_, body, waveSize) => {
  const text = `#version 450
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Data { uint data[]; };
    void main() { uint id = gl_LocalInvocationID.x; ${body} }`;
  const { expected, actual, shader } = runBothWays({ name: 'a.comp', text }, { maxSgprs: 32, maxVgprs: 32, waveSize });
  expect(actual).toBe(expected);
  expect(shader.statistics.spills).toBeGreaterThan(count / 2);
  // A store and a reload for each value on each way out of the loop would be twice this.
  if (body === manyBreaks) expect(shader.statistics.instructions).toBeLessThan(count * count);
});

test('what is spilled is the conditions, each used once more, and not the descriptor that every branch needs', () => {
  const lines = (line) => Array.from({ length: 2 * count }, (_, i) => line(i)).join('\n');
  const text = `#version 450
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Data { uint data[]; };
    void main() {
      uint id = gl_LocalInvocationID.x, n = data[id];
      ${lines((i) => `bool b${i} = n > ${i * 33554432 + 1}u; if (b${i}) data[id] += ${i}u;`)}
      ${lines((i) => `if (b${i}) data[id] *= ${2 * i + 3}u;`)}
    }`;
  const { expected, actual, shader } = runBothWays({ name: 'a.comp', text }, { maxSgprs: 48 });
  expect(actual).toBe(expected);
  expect(shader.assembly().match(/v_readlane/g).length).toBeLessThan(2 * 2 * count);
});
