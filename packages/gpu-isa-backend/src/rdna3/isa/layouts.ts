/** Where each field of an `Instruction` lies in each encoding. The encoder and the decoder both walk these. */
import { Flag, type Instruction } from './instruction.js';
import { has, Property, type Format, type Opcode } from './opcode.js';
import { EXEC, LITERAL, NONE, NULL, VCC, VGPR0 } from './operand.js';
import { hasScalarAddress, resultWidth, secondFieldSource, usesDpp } from './shape.js';

/** A part of an instruction, as the number that its field holds. */
export interface Codec {
  readonly get: (instruction: Instruction) => number;
  readonly set: (instruction: Instruction, value: number) => void;
}

/** The lowest bit, counted through both words; the width; and what it holds. Fields are decoded in order. */
export type Field = readonly [lowBit: number, width: number, codec: Codec];

export interface Layout {
  readonly words: 1 | 2;
  /** The bits that tell the encoding, and the mask that selects them. */
  readonly mark: number;
  readonly markMask: number;
  readonly opcode: readonly [lowBit: number, width: number];
  readonly fields: readonly Field[];
}

export type Encoding = Format | 'VOP3SD';

/** The values of the `src0` field that announce a DPP word. */
export const DppMark = { dpp16: 250, dpp8: 233, dpp8FetchInactive: 234 } as const;

/** Where the short forms' opcodes lie among VOP3's. */
export const vop3Bases: Partial<Record<Format, number>> = { VOPC: 0, VOP2: 256, VOP1: 384, VOP3: 0 };

export const dualMark = 0xc8000000;

function flag(bit: number): Codec {
  return { get: (i) => (i.flags & bit ? 1 : 0), set: (i, value) => (i.flags |= value * bit) };
}

function signedOffset(width: number): Codec {
  const limit = 1 << (width - 1);
  return {
    get: ({ offset }) => (offset >= -limit && offset < limit ? offset & (2 * limit - 1) : -1),
    set: (i, value) => (i.offset = value >= limit ? value - 2 * limit : value),
  };
}

/** A source whose field holds `(code - base) / step`, or `absent` if it is `NONE`. */
function source(index: number, base = 0, step = 1, absent = 0): Codec {
  return {
    get: (i) => {
      if (index >= i.op.sources.length || !i.op.sources[index]) return 0;
      const code = i.source(index);
      return code === NONE ? absent : (code - base) / step;
    },
    set: (i, value) => {
      if (i.op.sources[index]) i.setSource(index, value * step + base);
    },
  };
}

/** A field that holds one thing or another, depending on the rest of the instruction. */
function either(test: (instruction: Instruction) => boolean, yes: Codec, no: Codec): Codec {
  return { get: (i) => (test(i) ? yes : no).get(i), set: (i, value) => (test(i) ? yes : no).set(i, value) };
}

const constant = (value: number): Codec => ({ get: () => value, set: () => undefined });
const when = (test: (instruction: Instruction) => boolean, codec: Codec): Codec => either(test, codec, constant(0));

const gds = when(({ op }) => has(op, Property.globalShare), constant(1));

const resultBase = ({ unit, dst }: Opcode): number => (unit === 'salu' || unit === 'smem' || dst?.scalar ? 0 : VGPR0);
const dst: Codec = {
  get: (i) => (resultWidth(i) > 0 ? i.dst - resultBase(i.op) : 0),
  set: (i, value) => {
    if (resultWidth(i) > 0) i.dst = value + resultBase(i.op);
  },
};
const sdst: Codec = { get: (i) => (i.sdst === NONE ? NULL : i.sdst), set: (i, value) => (i.sdst = value) };
const simm16: Codec = {
  get: ({ imm }) => (imm >= -0x8000 && imm < 0 ? imm & 0xffff : imm),
  set: (i, value) => (i.imm = has(i.op, Property.branch) ? (value << 16) >> 16 : value),
};

const [src0, src1, src2] = [0, 1, 2].map((index) => source(index));
const [vsrc0, vsrc1, vsrc2, vsrc3] = [0, 1, 2, 3].map((index) => source(index, VGPR0));

function dppMark({ flags }: Instruction): number {
  if (flags & Flag.dpp16) return DppMark.dpp16;
  return flags & Flag.fetchInactive ? DppMark.dpp8FetchInactive : DppMark.dpp8;
}

const aluSrc0: Codec = { get: (i) => (usesDpp(i) ? dppMark(i) : src0.get(i)), set: src0.set };

/** VOP2's and VOPC's second source. Decoding it fills in the operands that these forms imply. */
export const shortSecond: Codec = {
  get: (i) => (i.op.sources.length > 1 ? i.source(secondFieldSource(i.op)) - VGPR0 : 0),
  set: (i, value) => {
    if (i.op.sources.length < 2) return;
    const index = secondFieldSource(i.op);
    i.setSource(index, value + VGPR0);
    if (has(i.op, Property.fixedLiteral)) i.setSource(3 - index, LITERAL);
    if (i.op.sources[2]?.scalar) i.src2 = VCC;
    if (i.op.sdst) i.sdst = VCC;
    if (i.op.format === 'VOPC') i.dst = has(i.op, Property.writesExec) ? EXEC : VCC;
  },
};

/** Part of op_sel_hi. The bit of a source that has no halves is set. */
function opselHi(shift: number, mask: number): Codec {
  const present = (i: Instruction): number => (i.op.sources[0]?.fourBytes ? 0 : (1 << i.op.sources.length) - 1);
  return {
    get: (i) => ((i.opselHi | ~present(i)) >> shift) & mask,
    set: (i, value) => (i.opselHi |= (value << shift) & present(i)),
  };
}

/** Buffer and image instructions have one field for what they store and what they return. */
const vdata: Codec = {
  get: (i) => (i.op.sources[1] ? vsrc1 : dst).get(i),
  set: (i, value) => {
    vsrc1.set(i, value);
    dst.set(i, value);
  },
};
const bufferAddress = when((i) => (i.flags & (Flag.offen | Flag.idxen)) !== 0, vsrc0);
const scalarAddress: Codec = {
  get: (i) => (hasScalarAddress(i) ? i.src2 : NULL),
  set: (i, value) => (i.src2 = value === NULL ? NONE : value),
};

/** A bit for each of the first `count` sources that is present. It is decoded after them. */
function enabled(count: number): Codec {
  return {
    get: (i) => {
      let bits = 0;
      for (let n = 0; n < count; n++) if (i.source(n) !== NONE) bits |= 1 << n;
      return bits;
    },
    set: (i, bits) => {
      for (let n = 0; n < count; n++) if (!(bits & (1 << n))) i.setSource(n, NONE);
    },
  };
}

// Each has functions of its own, since V8 is slow to read a field whose name varies.
const offset: Codec = { get: (i) => i.offset, set: (i, value) => (i.offset = value) };
const neg: Codec = { get: (i) => i.neg, set: (i, value) => (i.neg = value) };
const abs: Codec = { get: (i) => i.abs, set: (i, value) => (i.abs = value) };
const opsel: Codec = { get: (i) => i.opsel, set: (i, value) => (i.opsel = value) };
const omod: Codec = { get: (i) => i.omod, set: (i, value) => (i.omod = value) };
const wait: Codec = { get: (i) => i.wait, set: (i, value) => (i.wait = value) };
const dim: Codec = { get: (i) => i.dim, set: (i, value) => (i.dim = value) };
const dmask: Codec = { get: (i) => i.dmask, set: (i, value) => (i.dmask = value) };
const bufferFormat: Codec = { get: (i) => i.bufferFormat, set: (i, value) => (i.bufferFormat = value) };
const exportTarget: Codec = { get: (i) => i.exportTarget, set: (i, value) => (i.exportTarget = value) };
const [clamp, glc, slc, dlc, tfe] = [Flag.clamp, Flag.glc, Flag.slc, Flag.dlc, Flag.tfe].map(flag);

function layout(words: 1 | 2, mark: string, opcode: Layout['opcode'], fields: readonly Field[]): Layout {
  const shift = 32 - mark.length;
  return { words, mark: parseInt(mark, 2) << shift, markMask: -1 << shift, opcode, fields };
}

// prettier-ignore
function flatLayout(segment: number, extra: readonly Field[]): Layout {
  const common = layout(2, '110111', [18, 7], [
    [0, 13, signedOffset(13)], [13, 1, dlc], [14, 1, glc], [15, 1, slc],
    [32, 8, vsrc0], [40, 8, vsrc1], [48, 7, scalarAddress], [56, 8, dst], ...extra,
  ]);
  return { ...common, mark: common.mark | (segment << 16), markMask: common.markMask | (3 << 16) };
}

// prettier-ignore
const threeSources: readonly Field[] = [[0, 8, dst], [15, 1, clamp], [32, 9, aluSrc0], [41, 9, src1], [50, 9, src2], [61, 3, neg]];
// prettier-ignore
const bufferFields: readonly Field[] = [
  [0, 12, offset], [12, 1, slc], [13, 1, dlc], [14, 1, glc], [53, 1, tfe], [54, 1, flag(Flag.offen)], [55, 1, flag(Flag.idxen)],
  [32, 8, bufferAddress], [40, 8, vdata], [48, 5, source(2, 0, 4)], [56, 8, source(3, 0, 1, NULL)],
];

/** Where one mark begins with another, the longer comes first. Image addresses and DPP words follow these fields. */
// prettier-ignore
export const layouts: Readonly<Record<Encoding, Layout>> = {
  SOP1: layout(1, '101111101', [8, 8], [[0, 8, src0], [16, 7, dst]]),
  SOPC: layout(1, '101111110', [16, 7], [[0, 8, src0], [8, 8, src1]]),
  SOPP: layout(1, '101111111', [16, 7], [[0, 16, simm16]]),
  SOPK: layout(1, '1011', [23, 5], [[0, 16, simm16], [16, 7, either((i) => !i.op.dst, source(0, 0, 1, NULL), dst)]]),
  SOP2: layout(1, '10', [23, 7], [[0, 8, src0], [8, 8, src1], [16, 7, dst]]),
  SMEM: layout(2, '111101', [18, 8], [
    [0, 6, source(0, 0, 2)], [6, 7, dst], [13, 1, dlc], [14, 1, glc], [32, 21, signedOffset(21)], [57, 7, source(1, 0, 1, NULL)],
  ]),
  VOP1: layout(1, '0111111', [9, 8], [[0, 9, aluSrc0], [17, 8, dst]]),
  VOPC: layout(1, '0111110', [17, 8], [[0, 9, aluSrc0], [9, 8, shortSecond]]),
  VOP2: layout(1, '0', [25, 6], [[0, 9, aluSrc0], [9, 8, shortSecond], [17, 8, dst]]),
  VOP3: layout(2, '110101', [16, 10], [...threeSources, [8, 3, abs], [11, 4, opsel], [59, 2, omod]]),
  VOP3SD: layout(2, '110101', [16, 10], [...threeSources, [8, 7, sdst], [59, 2, omod]]),
  VOP3P: layout(2, '11001100', [16, 7], [...threeSources, [8, 3, abs], [11, 3, opsel], [14, 1, opselHi(2, 1)], [59, 2, opselHi(0, 3)]]),
  VINTERP: layout(2, '11001101', [16, 7], [...threeSources, [8, 3, wait], [11, 4, opsel]]),
  LDSDIR: layout(1, '11001110', [20, 2], [[0, 8, dst], [8, 8, offset], [16, 4, wait]]),
  DS: layout(2, '110110', [18, 8], [[0, 16, offset], [17, 1, gds], [32, 8, vsrc0], [40, 8, vsrc1], [48, 8, vsrc2], [56, 8, dst]]),
  MUBUF: layout(2, '111000', [18, 8], bufferFields),
  MTBUF: layout(2, '111010', [15, 4], [...bufferFields, [19, 7, bufferFormat]]),
  MIMG: layout(2, '111100', [18, 8], [
    [2, 3, dim], [7, 1, flag(Flag.unorm)], [8, 4, dmask], [12, 1, slc], [13, 1, dlc], [14, 1, glc],
    [16, 1, flag(Flag.a16)], [17, 1, flag(Flag.d16)], [53, 1, tfe], [54, 1, flag(Flag.lwe)],
    [40, 8, vdata], [48, 5, source(2, 0, 4)], [58, 5, source(3, 0, 4)],
  ]),
  FLAT: flatLayout(0, []),
  SCRATCH: flatLayout(1, [[55, 1, enabled(1)]]),
  GLOBAL: flatLayout(2, []),
  EXP: layout(2, '111110', [0, 0], [
    [4, 6, exportTarget], [11, 1, flag(Flag.done)], [13, 1, flag(Flag.rowEnable)],
    [32, 8, vsrc0], [40, 8, vsrc1], [48, 8, vsrc2], [56, 8, vsrc3], [0, 4, enabled(4)],
  ]),
};
