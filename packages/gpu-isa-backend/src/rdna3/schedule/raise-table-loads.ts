/**
 * A branch that reads a buffer would first wait for its descriptor. A fixed place in a table of them or in the push
 * constants can be read whether or not the branch is taken, so such loads issue as the wave starts.
 */
import { isConstant, Kind, removeDeadCode } from '../../machine/index.js';
import { retain } from '../../machine/lists.js';
import type { Instr } from '../ssa/instr.js';
import { nothing, Tag, type Program } from '../ssa/program.js';
import type { Room } from './room.js';

/** What is further off, or beyond a loop, would hold its registers for long and gain little in proportion. */
const mostBlocks = 48;
const mostWords = 40;

export function raiseTableLoads(program: Program, room: Room): void {
  const { blocks } = program;
  const [entry] = blocks;
  const isFixedPlace = ({ op: { unit }, effects, defs, uses }: Instr): boolean =>
    unit === 'smem' &&
    effects === 0 &&
    uses[2] === nothing &&
    entry.instrs[0].defs.includes(uses[0]) &&
    !defs.some((def) => program.hasTag(def, Tag.guarded));
  /** Each branch makes the high half of a table's address for itself. The first for each table will do for all. */
  const highHalves = new Map<number, Instr>();
  const firstOfTable = new Map<number, Instr>();
  const loads: Instr[] = [];
  const copies = new Set<Instr>();
  let words = 0;
  for (let index = 0; index < Math.min(blocks.length, mostBlocks) && blocks[index].loopDepth === 0; index++) {
    retain(blocks[index].instrs, (instr) => {
      const { kind, defs, uses } = instr;
      if (kind === Kind.copy && program.hasTag(defs[0], Tag.table) && isConstant(uses[0]))
        highHalves.set(defs[0], instr);
      const own = isFixedPlace(instr) ? highHalves.get(uses[1]) : undefined;
      if (!own) return true;
      const high = firstOfTable.get(uses[0]) ?? own;
      firstOfTable.set(uses[0], high);
      if (index === 0 || words + defs.length > mostWords || !room.claim(entry, blocks[index], defs)) return true;
      words += defs.length;
      uses[1] = high.defs[0];
      copies.add(high);
      loads.push(instr);
      return false;
    });
  }
  if (loads.length === 0) return;
  for (const { instrs } of blocks.slice(0, mostBlocks)) retain(instrs, (instr) => !copies.has(instr));
  entry.instrs.splice(1, 0, ...copies, ...loads);
  removeDeadCode(program);
}
