import type { Arena } from '../../machine/arena.js';
import type { Chip } from '../chip.js';
import { rotateLoops, simplifyBranches } from './branches.js';
import type { Code } from './code.js';
import { peephole } from './peephole.js';
import { pairMoves, shorten } from './shorten.js';

const maxRounds = 3;
const sizeOf = (code: Code): number => code.reduce((size, block) => size + block.length, 0);

/** Removing a branch leaves changes of `exec` dead, and removing those may leave another branch with nothing to skip. */
export function tidy(emitted: Code, { laneMask }: Chip, arena: Arena): Code {
  let code = simplifyBranches(emitted);
  for (let round = 1; peephole(code, laneMask, arena) && round < maxRounds; round++) {
    const size = sizeOf(code);
    const blocks = code.length;
    code = simplifyBranches(code);
    if (sizeOf(code) === size && code.length === blocks) break;
  }
  if (laneMask.words > 1) code.forEach(pairMoves);
  shorten(code);
  return code.length > 1 ? rotateLoops(code) : code;
}
