import { parseShader } from '@tepui/nir';
import { expect, test } from 'vitest';
import { addBlocksFor, Cfg, MachineFunction } from './index.js';

test('the blocks that can be reached are linked as in NIR, and know their depth in loops', () => {
  const { entry } = parseShader(`nir 1
    shader fragment opengl
    function @main() {
      %front:1 = load_front_facing
      loop {
        if %front {
          break
        } else {
          continue
        }
      }
    }`);
  const fn = new MachineFunction([], '');
  expect([...addBlocksFor(fn, entry).values()]).toEqual(fn.blocks);
  expect(fn.blocks.map(({ successors }) => successors[Cfg.linear].map(({ index }) => index))).toEqual([
    [1],
    [2, 3],
    [4],
    [1],
    [],
  ]);
  expect(fn.blocks.map(({ loopDepth }) => loopDepth)).toEqual([0, 1, 1, 1, 0]);
});
