import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commandFolder } from '../test-support/command.js';

const { folder, read, save, shell } = commandFolder();
const names = Array.from({ length: 8 }, (_, index) => `s${index}.vert`);
for (const [index, name] of names.entries()) {
  const value = index % 4 === 2 ? 'unknown' : index;
  save(name, `#version 450\n#include "${index}.h"\nvoid main() { gl_Position = vec4(${value}); }\n`);
  save(`${index}.h`, '');
}

it('gives the same outputs and diagnostics, in the same order, from threads', () => {
  const build = (threads) => {
    const { stdout, stderr } = shell(
      `rm -f *.spv *.d; glslc -j${threads} -O -c -MD s?.vert; echo $?; cksum *.spv; cat *.d`,
    );
    return { stdout, stderr };
  };
  const alone = build(1);
  expect(alone.stdout).toMatch(/^1\n(.*\.spv\n){6}s0/);
  expect(alone.stderr).toMatch(/^s2\.vert[^]*\ns6\.vert/);
  expect(build(3)).toEqual(alone);
});

it('does compile in a worker', () => {
  expect(shell('export NODE_V8_COVERAGE=ran; glslc -j2 -c s0.vert s1.vert').status).toBe(0);
  // V8's coverage has a file for each thread.
  const threads = readdirSync(join(folder, 'ran')).filter((name) => read(`ran/${name}`).includes('"glslToSpirv"'));
  expect(threads).toHaveLength(2);
});

it('guards a file that only a worker read', () => {
  save('reads.vert', '#version 450\n#include "s0.vert.spv"\nvoid main() {}\n');
  save('s0.vert.spv', '// a header\n');
  expect(shell('glslc -j2 -c s0.vert reads.vert').stderr).toContain('would be overwritten');
  expect(read('s0.vert.spv')).toBe('// a header\n');
});
