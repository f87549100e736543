/**
 * The 64-bit form of an instruction. It replaces groups of fields by indices into tables of their commonest values
 * (Ivy Bridge manual, volume 4 part 3, section 5.3).
 */
import { readField, writeField, type Field } from './bits.js';
import { decode, hasImmediate } from './encoding.js';
import { IllegalCode, type Instruction } from './instruction.js';
import { opcodes } from './opcodes.js';

// prettier-ignore
const controls = [
  0x00002, 0x04000, 0x04001, 0x04002, 0x04003, 0x04004, 0x04005, 0x04007,
  0x04008, 0x04009, 0x0400d, 0x06000, 0x06001, 0x06002, 0x06003, 0x06004,
  0x06005, 0x06007, 0x06009, 0x0600d, 0x06010, 0x06100, 0x08000, 0x08002,
  0x08004, 0x08100, 0x16000, 0x16010, 0x18000, 0x18100, 0x28000, 0x28100,
];
// prettier-ignore
const dataTypes = [
  0x08001, 0x08020, 0x08021, 0x08061, 0x080bd, 0x082fd, 0x083a1, 0x083a5,
  0x083bd, 0x08421, 0x08c20, 0x08c21, 0x094a5, 0x09ca4, 0x09ca5, 0x0f3bd,
  0x0f79d, 0x0f7bc, 0x0f7bd, 0x0ffbc, 0x0020c, 0x0803d, 0x080a5, 0x08420,
  0x094a4, 0x09c84, 0x0a509, 0x0dfbd, 0x0ffbd, 0x0bdac, 0x0a528, 0x0ad28,
];
// prettier-ignore
const subregisters = [
  0x0000, 0x0001, 0x0008, 0x000f, 0x0010, 0x0080, 0x0100, 0x0180,
  0x0200, 0x0210, 0x0280, 0x1000, 0x1001, 0x1081, 0x1082, 0x1083,
  0x1084, 0x1087, 0x1088, 0x108e, 0x108f, 0x1180, 0x11e8, 0x2000,
  0x2180, 0x3000, 0x3c87, 0x4000, 0x5000, 0x6000, 0x7000, 0x701c,
];
// prettier-ignore
const regions = [
  0x000, 0x002, 0x010, 0x012, 0x018, 0x020, 0x028, 0x048,
  0x050, 0x070, 0x078, 0x300, 0x302, 0x308, 0x310, 0x312,
  0x320, 0x328, 0x338, 0x340, 0x342, 0x348, 0x350, 0x360,
  0x368, 0x370, 0x371, 0x378, 0x468, 0x469, 0x46a, 0x588,
];

/** A field of the compact form, and those of the full form that it stands for, the lowest first. */
type Mapping = readonly [compact: Field, full: readonly Field[], table?: readonly number[]];

// prettier-ignore
const common: readonly Mapping[] = [
  [[0, 7], [[0, 7]]],
  [[8, 5], [[8, 16], [31, 1], [89, 2]], controls],
  [[13, 5], [[32, 15], [61, 3]], dataTypes],
  [[23, 1], [[28, 1]]],
  [[24, 4], [[24, 4]]],
  [[30, 5], [[77, 12]], regions],
  [[40, 8], [[53, 8]]],
  [[48, 8], [[69, 8]]],
];
// prettier-ignore
const withRegister: readonly Mapping[] = [
  [[18, 5], [[48, 5], [64, 5], [96, 5]], subregisters],
  [[35, 5], [[109, 12]], regions],
  [[56, 8], [[101, 8]]],
];
// prettier-ignore
const withImmediate: readonly Mapping[] = [
  [[18, 5], [[48, 5], [64, 5]], subregisters],
  [[35, 5], [[104, 5]]],
  [[56, 8], [[96, 8]]],
];

const compactBit: Field = [29, 1];
const threeSourceCodes = Object.values(opcodes).flatMap(({ code, sources }) => (sources === 3 ? [code] : []));

/** The compact form of four words, if they have one. */
export function compact(words: Int32Array): Int32Array | undefined {
  if (threeSourceCodes.includes(words[0] & 127)) return undefined;
  const short = new Int32Array(2);
  for (const [field, parts, table] of [...common, ...(hasImmediate(words) ? withImmediate : withRegister)]) {
    const value = parts.reduceRight((bits, part) => (bits << part[1]) | readField(words, part), 0);
    const index = table ? table.indexOf(value) : value;
    if (index < 0) return undefined;
    writeField(short, field, index);
  }
  writeField(short, compactBit, 1);
  return expand(short).every((word, i) => word === words[i]) ? short : undefined;
}

export function expand(short: Int32Array): Int32Array {
  const words = new Int32Array(4);
  const apply = ([field, parts, table]: Mapping): void => {
    let value = table ? table[readField(short, field)] : readField(short, field);
    for (const part of parts) {
      writeField(words, part, value & ((1 << part[1]) - 1));
      value >>= part[1];
    }
  };
  common.forEach(apply);
  const isImmediate = hasImmediate(words);
  (isImmediate ? withImmediate : withRegister).forEach(apply);
  if (isImmediate) words[3] = (words[3] << 19) >> 19;
  return words;
}

/** An instruction of a program. */
export interface Placed {
  /** In bytes. */
  readonly offset: number;
  readonly compacted: boolean;
  /** Its full form. */
  readonly words: Int32Array;
  readonly instr: Instruction;
}

export function decodeProgram(code: Uint8Array): Placed[] {
  const all = new Int32Array(Uint8Array.from(code).buffer, 0, code.length >> 2);
  const placed: Placed[] = [];
  for (let offset = 0; offset < code.length;) {
    const rest = all.subarray(offset / 4);
    const compacted = readField(rest, compactBit) === 1;
    const size = compacted ? 8 : 16;
    if (offset + size > code.length) throw new IllegalCode('the code ends in the middle of an instruction');
    const words = compacted ? expand(rest) : rest.slice(0, 4);
    placed.push({ offset, compacted, words, instr: decode(words) });
    offset += size;
  }
  return placed;
}
