/** The shape of a row in the instruction tables. */

/** An instruction's own encoding. VOP1, VOP2 and VOPC instructions also have a VOP3 form, which `encode` picks. */
export type Format =
  | 'SOP1'
  | 'SOP2'
  | 'SOPK'
  | 'SOPC'
  | 'SOPP'
  | 'SMEM'
  | 'VOP1'
  | 'VOP2'
  | 'VOPC'
  | 'VOP3'
  | 'VOP3P'
  | 'VINTERP'
  | 'LDSDIR'
  | 'DS'
  | 'MUBUF'
  | 'MTBUF'
  | 'MIMG'
  | 'FLAT'
  | 'GLOBAL'
  | 'SCRATCH'
  | 'EXP';

/** The part of the processor that runs an instruction. `control` is SOPP. */
export type Unit = 'salu' | 'control' | 'smem' | 'valu' | 'ldsdir' | 'ds' | 'vmem' | 'export';

export interface OperandType {
  /** As the tables spell it: `f32`, `b64`, `mask`. */
  readonly name: string;
  /** Of the whole operand. A lane mask is listed with the 32 that it has in wave32: see `maskWidth`. */
  readonly bits: number;
  /** How many registers. For an operand whose width depends on modifiers, see `operandWidth`. */
  readonly dwords: number;
  /** It takes `neg` and `abs` as a source, `omod` as a result, and inline floats at its own width. */
  readonly float: boolean;
  /** Two 16-bit values. */
  readonly packed: boolean;
  /** Four bytes, of a dot product. In `v_dot4_i32_iu8`, `neg` says that they are signed. */
  readonly fourBytes: boolean;
  /** In a vector ALU instruction: it must be a scalar register (a lane mask, or a lane's index or value). */
  readonly scalar: boolean;
  /** It has a bit for each lane. */
  readonly laneMask: boolean;
  /** A 64-bit integer, to which a literal is extended by its sign. */
  readonly signExtends: boolean;
}

/** Bits of `Opcode.properties`. */
export const Property = {
  /** `src0` and `src1` may be exchanged. */
  commutative: 1 << 0,
  transcendental: 1 << 1,
  readsScc: 1 << 2,
  writesScc: 1 << 3,
  /** Beyond what its operands say: `v_div_fmas`, `s_cbranch_vccz`. */
  readsVcc: 1 << 4,
  /** As a value, beyond masking its lanes. */
  readsExec: 1 << 5,
  writesExec: 1 << 6,
  readsM0: 1 << 7,
  /** The old value of `dst` is an input: `v_fmac_f32`, `v_writelane_b32`, `s_cmov_b32`. */
  readsDst: 1 << 8,
  /** `imm` is a signed distance in words, from the next instruction. */
  branch: 1 << 9,
  /** It has no VOP3 form. */
  shortOnly: 1 << 10,
  load: 1 << 11,
  store: 1 << 12,
  /** A buffer, image or flat atomic returns the old value only with `glc`. LDS has `_rtn` opcodes. */
  atomic: 1 << 13,
  /** DS: `offset` is two 8-bit offsets, `offset0 | offset1 << 8`. */
  twoOffsets: 1 << 14,
  /** MIMG: it takes a sampler in `src3`. */
  sampler: 1 << 15,
  gather: 1 << 16,
  /** MIMG: it takes derivatives across the quad, so needs whole-quad mode. */
  derivatives: 1 << 17,
  /** MIMG: the address has these besides coordinates, in this order; `lod` and `lodClamp` follow the coordinates. */
  texelOffset: 1 << 18,
  bias: 1 << 19,
  compare: 1 << 20,
  gradients: 1 << 21,
  lod: 1 << 22,
  lodClamp: 1 << 23,
  /** One source is the literal, which the encoding fixes: `src1` of `fmamk`, `src2` of `fmaak`. */
  fixedLiteral: 1 << 24,
  /** Its integers are signed. */
  signed: 1 << 25,
  /** It takes its first two sources in the opposite order to the scalar unit's: a shift has its count first. */
  reversed: 1 << 26,
  /** It leaves in SCC whether its result is not zero. */
  testsResult: 1 << 27,
  /** A comparison that asks which class of floats `src0` is in. It sees denormals as they are. */
  testsClass: 1 << 28,
  /** A buffer access that converts from or to a format. */
  formatted: 1 << 29,
  /** DS: each of its two offsets counts in 64 elements. */
  stride64: 1 << 30,
  /** DS: it goes to the global data share. It finishes out of order with LDS, and reads its operands late. */
  globalShare: 1 << 31,
} as const;

/** Bits of `Opcode.relation`: the cases in which a comparison holds. */
export const Relation = { less: 1, equal: 2, greater: 4, unordered: 8 } as const;

/** What a load, store or atomic moves for each lane and address. */
export interface Element {
  readonly bytes: number;
  readonly type: 'bits' | 'unsigned' | 'signed' | 'float';
  /** For an access to half a register, which half. */
  readonly half?: 'low' | 'high';
}

export type Atomic = 'add' | 'sub' | 'rsub' | 'inc' | 'dec' | 'min' | 'max' | 'and' | 'or' | 'xor' | 'swap' | 'cmpswap';

/** Whatever is to be known of an instruction is in its row. The mnemonic is only for printing. */
export interface Opcode<OwnFormat extends Format = Format> {
  /** The assembler's mnemonic, without `_e32` or `_e64`. */
  readonly name: string;
  readonly format: OwnFormat;
  readonly unit: Unit;
  /** The opcode number in `format`. */
  readonly code: number;
  /** The opcode number as one half of a dual-issue pair, or -1. From 16 up it can only be the second half. */
  readonly dualCode: number;
  readonly dst: OperandType | undefined;
  /** A second, scalar result: the carry of `v_add_co_u32`. */
  readonly sdst: OperandType | undefined;
  /** The types of `src0` to `src3`; one that the instruction lacks is undefined. */
  readonly sources: readonly (OperandType | undefined)[];
  readonly properties: number;
  /** It is an ALU instruction whose operands are each one register wide, as most are. */
  readonly isNarrowAlu: boolean;
  /** It is also a vector instruction that writes no scalar register, and implies no scalar source but `exec`. Most are. */
  readonly isPlainVector: boolean;
  /** Whether any operand has 16 bits. */
  readonly hasHalves: boolean;
  /** Of a comparison, its `Relation` bits; otherwise 0. */
  readonly relation: number;
  /** Of an access to memory that converts no format. */
  readonly element: Element | undefined;
  readonly atomic: Atomic | undefined;
}

export function has(opcode: Opcode, properties: number): boolean {
  return (opcode.properties & properties) !== 0;
}
