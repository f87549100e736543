import { DemandMeter } from '../../machine/demand.js';
import { isValue, type Liveness } from '../../machine/index.js';
import type { Block, Program } from '../ssa/program.js';

/** Keeps count of the registers that each block has to spare, while instructions move between blocks. */
export class Room {
  /** Whether any have been taken, so that the liveness is out of date. */
  isUsed = false;
  /** For each block and file, how many more registers it can hold. */
  private readonly spare: (number[] | undefined)[] = [];
  private meter: DemandMeter<unknown> | undefined = undefined;

  /** @param goal For each file, how high the demand may rise. */
  constructor(
    private readonly program: Program,
    private readonly liveness: Liveness,
    private readonly goal: readonly number[],
  ) {}

  /** Takes the registers for these values in all blocks from one to the other, if each has them. */
  claim(first: Block, last: Block, operands: Iterable<number>): boolean {
    const { fileOf, widthOf, blocks } = this.program;
    const need = this.goal.map(() => 0);
    for (const operand of operands) if (isValue(operand)) need[fileOf[operand]] += widthOf[operand];
    for (let index = first.index; index <= last.index; index++) {
      const spare = this.spareIn(blocks[index]);
      for (let file = 0; file < need.length; file++) if (need[file] > 0 && need[file] > spare[file]) return false;
    }
    for (let index = first.index; index <= last.index; index++) {
      const spare = this.spareIn(blocks[index]);
      for (let file = 0; file < need.length; file++) spare[file] -= need[file];
    }
    return (this.isUsed = true);
  }

  private spareIn(block: Block): number[] {
    return (this.spare[block.index] ??= this.measure(block));
  }

  private measure(block: Block): number[] {
    const meter = (this.meter ??= new DemandMeter(this.program, this.liveness));
    meter.peak.fill(0);
    meter.measure(block);
    return this.goal.map((most, file) => most - meter.peak[file]);
  }
}
