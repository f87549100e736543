import { parseShader } from '@tepui/nir';
import { expect, test } from 'vitest';
import { gfx1100 } from '../chip.js';
import { ownIntrinsics } from '../lower/intrinsics.js';
import { select } from '../select/select.js';
import { printProgram } from '../ssa/print.js';
import { exec, Program } from '../ssa/program.js';
import { lines } from '../test-support/phases.js';

/** It stores an argument to shared memory. */
function shaderStoring(argument) {
  const body = `%0:32 = rdna3_load_argument {name=${argument}}\n%1:32 = const 0\nstore_shared %0, %1`;
  return parseShader(`nir 1\nshader compute vulkan\nfunction @main() {\n${body}\n}\n`, {
    opcodes: Object.values(ownIntrinsics),
  });
}

test('two shaders merge into one wave, which skips the first if it has no lanes, and ends if the second has none', () => {
  const entry = (lanes) => ({
    mayHaveNoLanes: true,
    activate: ({ b }) => b.control(b.masks.move, exec, b.constant(lanes)),
  });
  const exit = (endsWave) => ({ endsWave, end: () => undefined });
  const stage = {
    userSgprs: { first: 0, least: 0, forResources: 0 },
    select(selectShader) {
      selectShader(shaderStoring('vertex-id'), entry(15), exit(false));
      selectShader(shaderStoring('primitive'), entry(3), exit(true));
    },
  };
  const program = new Program(gfx1100, { sgprs: 32, vgprs: 32 });
  select(program, stage, {}, 0);
  expect(lines(printProgram(program))).toBe(
    lines(`
    block 0:
      %0:v, %1:v = start
      exec_lo = s_mov_b32 15
      s_cbranch_execz
      -> 2 1
    block 1: from 0
      ds_store_b32 0, %0
      -> 3
    block 2: from 0, no lanes
    block 3: from 1 2, lanes from 1
      exec_lo = s_mov_b32 3
      end_if_no_lanes
      ds_store_b32 0, %1`),
  );
});
