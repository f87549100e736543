import type { SourceLocation } from '@tepui/core';
import type { Opcode } from './opcode.js';
import { NONE } from './operand.js';

/** Bits of `Instruction.flags`. */
export const Flag = {
  /** Use the VOP3 form, even if the short one would do. */
  vop3: 1 << 0,
  clamp: 1 << 1,
  glc: 1 << 2,
  slc: 1 << 3,
  dlc: 1 << 4,
  offen: 1 << 5,
  idxen: 1 << 6,
  tfe: 1 << 7,
  lwe: 1 << 8,
  unorm: 1 << 9,
  a16: 1 << 10,
  d16: 1 << 11,
  done: 1 << 12,
  rowEnable: 1 << 13,
  /** `src0` comes from another lane, as `dpp` says. */
  dpp16: 1 << 14,
  dpp8: 1 << 15,
  /** DPP: an invalid or inactive source lane reads as 0, where it would leave the result unwritten. */
  boundControl: 1 << 16,
  /** DPP: an inactive source lane is read all the same. */
  fetchInactive: 1 << 17,
  /** It runs in a wave of 64 lanes, where a lane mask is a pair of registers. No encoding says so: the launch does. */
  wave64: 1 << 18,
} as const;

/** The values of `Instruction.dim`. */
export const Dim = {
  '1d': 0,
  '2d': 1,
  '3d': 2,
  cube: 3,
  '1d_array': 4,
  '2d_array': 5,
  '2d_msaa': 6,
  '2d_msaa_array': 7,
} as const;

/** The values of `Instruction.exportTarget`. Add the index to `mrt0` and `pos0`. */
export const ExportTarget = { mrt0: 0, mrtz: 8, pos0: 12, prim: 20, dualSource0: 21, dualSource1: 22 } as const;

/**
 * An instruction as it is encoded and decoded. Operands are codes (see `operand.ts`), and name the first of several
 * registers. A field that the instruction's format lacks keeps its first value.
 *
 * | Format                | dst   | src0          | src1    | src2     | src3    |
 * | --------------------- | ----- | ------------- | ------- | -------- | ------- |
 * | ALU, VINTERP          | dst   | src0          | src1    | src2     |         |
 * | SOPK                  | dst   | compared, set |         |          |         |
 * | SMEM                  | sdata | sbase         | soffset |          |         |
 * | DS                    | vdst  | addr          | data0   | data1    |         |
 * | MUBUF, MTBUF          | vdata | vaddr         | vdata   | resource | soffset |
 * | MIMG                  | vdata | (`addresses`) | vdata   | resource | sampler |
 * | FLAT, GLOBAL, SCRATCH | vdst  | vaddr         | vdata   | saddr    |         |
 * | LDSDIR                | vdst  |               |         |          |         |
 * | EXP                   |       | x             | y       | z        | w       |
 *
 * Nothing is implicit that the VOP3 form could name: a comparison has `dst` (`EXEC` for `v_cmpx`), `v_cndmask_b32` has
 * its mask in `src2`, and a carry is `sdst` and `src2`. The short form is used when those are `VCC`. An accumulator
 * (`v_fmac_f32`) is `dst` alone. A buffer or image atomic that returns a value has `glc`, and `dst` equal to `src1`.
 */
export class Instruction {
  flags = 0;
  /** Makes this the first half of a dual-issue pair. Each half holds the literal, if it uses it. */
  dual: Instruction | undefined = undefined;
  sdst = NONE;
  src3 = NONE;
  /** The value of every source that is `LITERAL`, signed or not. */
  literal = 0;
  /** SOPK and SOPP: the 16-bit constant that is their operand. */
  imm = 0;
  /** In bytes. LDSDIR counts channels instead, four to an attribute. */
  offset = 0;
  /** How many exports and parameter loads (VINTERP), or vector instructions (LDSDIR), may still be in flight. */
  wait = 0;
  /** MTBUF: a number from `formatNumber`. */
  bufferFormat = 0;
  exportTarget = 0;
  /** A bit for each source. In VOP3P they are neg_lo and neg_hi (`abs` for `v_fma_mix`). */
  neg = 0;
  abs = 0;
  /** A bit for each source, and bit 3 for the result: use the high half. */
  opsel = 0;
  /** VOP3P's op_sel_hi, a bit for each source. Plain packed arithmetic sets them all. */
  opselHi = 0;
  /** 1 doubles the result, 2 quadruples it and 3 halves it. */
  omod = 0;
  /** MIMG: the image's shape. */
  dim = 0;
  /** MIMG: the channels to move. */
  dmask = 0;
  /** With `Flag.dpp16`, the value of `dpp16()`. With `Flag.dpp8`, three bits for each of eight lanes. */
  dpp = 0;
  /** MIMG: the VGPR of every address word. If they are not consecutive, those from the fifth on must be. */
  addresses: readonly number[] | undefined = undefined;
  /** A branch's target, as an index in the list that is encoded or printed. At -1, `imm` is used as it stands. */
  target = -1;
  /** The statement that it comes from, if the compiler was asked for locations. */
  declare location?: SourceLocation;

  constructor(
    public op: Opcode,
    public dst = NONE,
    public src0 = NONE,
    public src1 = NONE,
    public src2 = NONE,
  ) {}

  source(index: number): number {
    if (index < 2) return index === 0 ? this.src0 : this.src1;
    return index === 2 ? this.src2 : this.src3;
  }

  setSource(index: number, code: number): void {
    if (index === 0) this.src0 = code;
    else if (index === 1) this.src1 = code;
    else if (index === 2) this.src2 = code;
    else this.src3 = code;
  }
}
