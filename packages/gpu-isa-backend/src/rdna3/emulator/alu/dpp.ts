/** Data-parallel primitives: a first source that comes from another lane. */
import { DppControl, Flag, type Instruction } from '../../isa/index.js';
import { hex, stop } from '../error.js';
import { laneCount } from '../wave.js';

/** The position in its row of 16 that a lane reads. One outside the row is invalid. */
function positionInRow(control: number, position: number): number {
  if (control < 0x100) return (position & ~3) | ((control >> (2 * (position & 3))) & 3);
  if (control === DppControl.rowMirror) return position ^ 15;
  if (control === DppControl.rowHalfMirror) return position ^ 7;
  const amount = control & 15;
  switch (control & ~15) {
    case DppControl.rowShl:
      return position + amount;
    case DppControl.rowShr:
      return position - amount;
    case DppControl.rowRor:
      return (position - amount) & 15;
    case DppControl.rowShare:
      return amount;
    case DppControl.rowXmask:
      return position ^ amount;
    default:
      return stop(`the DPP control ${hex(control)} is reserved`);
  }
}

export class LanePattern {
  /** The lane that each reads, or -1. */
  private readonly origins = new Int8Array(laneCount);
  /** For each half of a wave, the lanes that the row and bank masks let it write. */
  private readonly enabled = [0, 0];
  private readonly fetchesInactive: boolean;
  private readonly readsZero: boolean;

  constructor({ dpp, flags }: Instruction) {
    const ofEight = (flags & Flag.dpp8) !== 0;
    this.fetchesInactive = (flags & Flag.fetchInactive) !== 0;
    this.readsZero = ofEight || (flags & Flag.boundControl) !== 0;
    for (let lane = 0; lane < laneCount; lane++) {
      const position = ofEight ? (lane & 8) | ((dpp >> (3 * (lane & 7))) & 7) : positionInRow(dpp & 0x1ff, lane & 15);
      this.origins[lane] = position >= 0 && position < 16 ? (lane & 16) | position : -1;
      for (const half of [0, 1]) {
        const inMasks = (dpp >> (20 + 2 * half + (lane >> 4))) & (dpp >> (16 + ((lane >> 2) & 3))) & 1;
        if (ofEight || inMasks) this.enabled[half] |= 1 << lane;
      }
    }
  }

  gather(to: Int32Array, from: Int32Array, exec: number): void {
    for (let lane = 0; lane < laneCount; lane++) to[lane] = this.isValid(lane, exec) ? from[this.origins[lane]] : 0;
  }

  writtenLanes(exec: number, half: number): number {
    let lanes = exec & this.enabled[half];
    if (!this.readsZero)
      for (let lane = 0; lane < laneCount; lane++) if (!this.isValid(lane, exec)) lanes &= ~(1 << lane);
    return lanes;
  }

  private isValid(lane: number, exec: number): boolean {
    const origin = this.origins[lane];
    return origin >= 0 && (this.fetchesInactive || ((exec >> origin) & 1) === 1);
  }
}
