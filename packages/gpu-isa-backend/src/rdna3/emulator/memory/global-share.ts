/** What transform feedback uses of the global data share: its counters, and the turn that groups take in order. */
import { byOpcode, EXEC, groupInfo, M0, orderedCount, readField, VGPR0, type Instruction } from '../../isa/index.js';
import { stop } from '../error.js';
import { laneCount, poison, type Action, type Wave } from '../wave.js';

/** The counters below this one hold a buffer's offset. From `firstWideCounter` on they have 64 bits. */
const bufferCounters = 4;
const firstWideCounter = 8;

export class GlobalShare {
  /** The first number is not 0, so that a shader which does not pass its own on fails. */
  private order = 6;
  private turn: 'unordered' | 'waiting' | 'taken' | 'passed' = 'unordered';

  constructor(private readonly counters: Float64Array) {}

  /** Returns the group's number in the draw, which it has only with `NGG_WAVE_ID_EN`. */
  startGroup(isOrdered: boolean): number {
    this.turn = isOrdered ? 'waiting' : 'unordered';
    return (isOrdered ? ++this.order : poison) & (2 ** groupInfo.order[1] - 1);
  }

  endGroup(): void {
    if (this.turn === 'waiting' || this.turn === 'taken')
      stop('the group did not pass its turn on, so the next one waits for ever');
  }

  takeTurn(m0: number, offset: number): void {
    const field = (name: keyof typeof orderedCount) => readField([offset], orderedCount[name]);
    if (this.turn === 'unordered') stop('VGT_SHADER_STAGES_EN lacks NGG_WAVE_ID_EN');
    if (this.turn === 'passed') stop('the group has had its turn');
    if (m0 !== this.order % 2 ** groupInfo.order[1]) stop("m0 is not the group's ordered id");
    if (field('counter') !== 0 || field('release') !== field('done'))
      stop('the emulator models one counter, used once');
    this.turn = field('done') ? 'passed' : 'taken';
  }

  /** Returns the words of the old value. */
  add(counter: number, amount: number): number[] {
    if (counter < bufferCounters && amount >= 0 && this.turn !== 'taken')
      stop("a buffer's offset is read outside the group's turn");
    const old = this.counters[counter];
    this.counters[counter] = counter < firstWideCounter ? (old + amount) >>> 0 : old + amount;
    return counter < firstWideCounter ? [old] : [old >>> 0, Math.floor(old / 2 ** 32)];
  }
}

/** These work once for a wave, with the operand and the result in its first active lane. */
function once(
  { dst, src1 }: Instruction,
  run: (share: GlobalShare, wave: Wave, data: () => number) => number[],
): Action {
  return (wave) => {
    const share = wave.surroundings.stage?.globalShare ?? stop('only an NGG wave reaches the global data share');
    const half = wave.halves.findIndex((_, index) => wave.scalars[EXEC + index] !== 0);
    if (half < 0) stop('it runs even though no lane is active');
    const lanes = wave.scalars[EXEC + half];
    const lane = 31 - Math.clz32(lanes & -lanes);
    const result = run(share, wave, () => wave.halves[half][src1 - VGPR0].ints[lane] >>> 0);
    result.forEach((word, i) => wave.setLane(dst - VGPR0 + i, laneCount * half + lane, word));
  };
}

const counting = (sign: number) => (instruction: Instruction) =>
  once(instruction, (share, _, data) => share.add((instruction.offset >> 2) & 15, sign * data()));

export const globalShareActions = byOpcode<(instruction: Instruction) => Action>({
  ds_ordered_count: (instruction) =>
    once(instruction, (share, wave) => {
      share.takeTurn(wave.scalars[M0], instruction.offset);
      return [poison];
    }),
  ds_add_gs_reg_rtn: counting(1),
  ds_sub_gs_reg_rtn: counting(-1),
});
