/** Machine words to instructions. */
import { Flag, Instruction } from './instruction.js';
import { DppMark, dualMark, layouts, shortSecond, vop3Bases, type Encoding } from './layouts.js';
import { has, Property, type Opcode } from './opcode.js';
import { allOpcodes, op } from './opcodes.js';
import { VGPR0 } from './operand.js';
import type { WaveSize } from './registers.js';
import { fitsShortForm, imageAddressCount, usesLiteral } from './shape.js';

/** The words are no instruction that the tables hold. */
export class DecodeError extends Error {
  override readonly name = 'DecodeError';
}

const encodings = Object.keys(layouts) as Encoding[];

type OpcodeIndex = ReadonlyMap<string, readonly (Opcode | undefined)[]>;

/** Made on first use, since a compiler that only encodes never needs it. */
let opcodeIndex: OpcodeIndex | undefined;

function indexOpcodes(): OpcodeIndex {
  const index = new Map<string, Opcode[]>();
  const add = (encoding: string, code: number, opcode: Opcode): void => {
    const list = index.get(encoding) ?? [];
    list[code] = opcode;
    index.set(encoding, list);
  };
  for (const opcode of allOpcodes) {
    add(opcode.format, opcode.code, opcode);
    const base = vop3Bases[opcode.format];
    if (base !== undefined && !has(opcode, Property.shortOnly)) add('VOP3', base + opcode.code, opcode);
    if (opcode.dualCode >= 0) add('VOPD', opcode.dualCode, opcode);
  }
  return index;
}

const bits = (word: number, lowBit: number, width: number): number => (word >>> lowBit) & ((1 << width) - 1);

class Decoder {
  position = 0;
  private start = 0;

  constructor(private readonly words: Uint32Array) {}

  instruction(): Instruction {
    this.start = this.position;
    const first = this.word();
    if (first >>> 26 === dualMark >>> 26) return this.pair(first, this.word());
    const encoding = encodings.find((name) => (first & layouts[name].markMask) === layouts[name].mark);
    if (!encoding) throw this.error('it has no known encoding');
    const instruction = new Instruction(this.opcode(encoding, bits(first, ...layouts[encoding].opcode)));
    const layout = layouts[encoding === 'VOP3' && instruction.op.sdst ? 'VOP3SD' : encoding];
    const second = layout.words === 2 ? this.word() : 0;
    for (const [lowBit, width, codec] of layout.fields) {
      codec.set(instruction, bits(lowBit < 32 ? first : second, lowBit, width));
    }
    if (encoding === 'VOP3' && instruction.op.format !== 'VOP3') instruction.flags |= Flag.vop3;
    if (encoding === 'MIMG') this.addresses(instruction, second, (first & 1) !== 0);
    if (instruction.op.unit === 'valu') this.dpp(instruction, layout.words === 1);
    if (usesLiteral(instruction)) instruction.literal = this.word();
    if (instruction.op.unit === 'valu' && layout.words === 1 && !fitsShortForm(instruction)) {
      throw this.error('it names the high half of a VGPR, which is not supported outside VOP3');
    }
    return instruction;
  }

  private word(): number {
    if (this.position >= this.words.length) throw this.error('the code ends inside it');
    return this.words[this.position++];
  }

  private error(reason: string): DecodeError {
    const word = this.words[this.start].toString(16).padStart(8, '0');
    return new DecodeError(`cannot decode 0x${word} at byte 0x${(4 * this.start).toString(16)}: ${reason}`);
  }

  private opcode(encoding: string, code: number): Opcode {
    const opcode = (opcodeIndex ??= indexOpcodes()).get(encoding)?.[code];
    if (!opcode) throw this.error(`${encoding} opcode ${code} is unknown`);
    return opcode;
  }

  private pair(first: number, second: number): Instruction {
    const half = (code: number, dst: number, word: number): Instruction => {
      const instruction = new Instruction(this.opcode('VOPD', code), VGPR0 + dst, bits(word, 0, 9));
      shortSecond.set(instruction, bits(word, 9, 8));
      return instruction;
    };
    const x = half(bits(first, 22, 4), second >>> 24, first);
    const y = half(bits(first, 17, 5), (bits(second, 17, 7) << 1) | (~x.dst & 1), second);
    if (usesLiteral(x) || usesLiteral(y)) x.literal = y.literal = this.word();
    x.dual = y;
    return x;
  }

  private addresses(instruction: Instruction, second: number, scattered: boolean): void {
    const listed = scattered ? this.word() : 0;
    const addresses = [VGPR0 + (second & 0xff)];
    for (let index = 1; index < imageAddressCount(instruction); index++) {
      addresses.push(scattered && index < 5 ? VGPR0 + bits(listed, 8 * (index - 1), 8) : addresses[index - 1] + 1);
    }
    instruction.addresses = addresses;
  }

  private dpp(instruction: Instruction, holdsSigns: boolean): void {
    const mark = instruction.src0;
    if (mark !== DppMark.dpp16 && mark !== DppMark.dpp8 && mark !== DppMark.dpp8FetchInactive) return;
    const word = this.word();
    instruction.src0 = VGPR0 + (word & 0xff);
    if (mark !== DppMark.dpp16) {
      instruction.flags |= Flag.dpp8 | (mark === DppMark.dpp8 ? 0 : Flag.fetchInactive);
      instruction.dpp = word >>> 8;
      return;
    }
    instruction.flags |=
      Flag.dpp16 | (bits(word, 18, 1) * Flag.fetchInactive) | (bits(word, 19, 1) * Flag.boundControl);
    instruction.dpp = (word >>> 8) & 0xff01ff;
    if (!holdsSigns) return;
    instruction.neg = bits(word, 20, 1) | (bits(word, 22, 1) << 1);
    instruction.abs = bits(word, 21, 1) | (bits(word, 23, 1) << 1);
  }
}

export interface DecodedCode {
  readonly instructions: Instruction[];
  /** The word offset of each instruction, and then of the end. */
  readonly offsets: number[];
}

/** Decodes up to the first `s_code_end`, which data may follow. A branch that lands on an instruction gets a `target`. */
export function decode(words: Uint32Array, waveSize: WaveSize = 32): DecodedCode {
  const decoder = new Decoder(words);
  const instructions: Instruction[] = [];
  const offsets = [0];
  const indexAt = new Int32Array(words.length + 1).fill(-1, 1);
  while (decoder.position < words.length && instructions.at(-1)?.op !== op.s_code_end) {
    instructions.push(decoder.instruction());
    offsets.push(decoder.position);
    indexAt[decoder.position] = instructions.length;
  }
  instructions.forEach((instruction, index) => {
    if (waveSize === 64) instruction.flags |= Flag.wave64;
    if (!has(instruction.op, Property.branch)) return;
    const offset = offsets[index + 1] + instruction.imm;
    if (offset >= 0 && offset <= words.length) instruction.target = indexAt[offset];
  });
  return { instructions, offsets };
}
