/** The 128-bit form of an instruction, both ways. Operands are addressed directly. */
import { readField, writeField, type Field } from './bits.js';
import { IllegalCode, immediate, instruction, operand, scalarRegion } from './instruction.js';
import type { DataType, Instruction, Operand } from './instruction.js';
import { conditions, isSend, opcodes, type OpcodeName } from './opcodes.js';

// prettier-ignore
const header = {
  opcode: [0, 7], align16: [8, 1], noMask: [9, 1], dependencies: [10, 2], quarter: [12, 2], switches: [15, 1],
  predicate: [16, 4], invert: [20, 1], size: [21, 3], function: [24, 4], writesAccumulator: [28, 1], saturate: [31, 1],
} as const;

const files = ['arf', 'grf', undefined, 'immediate'] as const;
const registerTypes = ['UD', 'D', 'UW', 'W', 'UB', 'B', undefined, 'F'] as const;
const immediateTypes = ['UD', 'D', 'UW', 'W', 'UV', 'VF', 'V', 'F'] as const;
const threeSourceTypes = ['F', 'D', 'UD'] as const;
const strides = [0, 1, 2, 4, 8, 16, 32];
const powers = [1, 2, 4, 8, 16, 32];

const immediateBits: Field = [96, 32];
const flagField = (isThreeSource: boolean): Field => [isThreeSource ? 33 : 89, 2];
/** Where the file and the type of the destination (0) or a source (1, 2) are. */
const fileField = (index: number): Field => [32 + 5 * index, 2];
const typeField = (index: number): Field => [34 + 5 * index, 3];

const destinationFields = {
  at: [48, 13],
  row: [52, 9],
  mask: [48, 4],
  horizontal: [61, 2],
  indirect: [63, 1],
} as const;

// prettier-ignore
const sourceFields = [64, 96].map((low) => ({
  at: [low, 13], row: [low + 4, 9], swizzleLow: [low, 4], swizzleHigh: [low + 16, 4], abs: [low + 13, 1],
  negate: [low + 14, 1], indirect: [low + 15, 1], horizontal: [low + 16, 2], width: [low + 18, 3], vertical: [low + 21, 4],
}) as const);

const threeSourceFields = { sourceType: [42, 2], type: [44, 2], mask: [49, 4], word: [53, 11] } as const;

// prettier-ignore
const threeSources = [64, 85, 106].map((low, i) => ({
  abs: [36 + 2 * i, 1], negate: [37 + 2 * i, 1], replicate: [low, 1], swizzle: [low + 1, 8], word: [low + 9, 11],
}) as const);

const hasFunction = (name: OpcodeName): boolean => name === 'math' || isSend(name);
const codeIn = (table: readonly unknown[], item: unknown): number => table.indexOf(item);

export function encode(instr: Instruction): Int32Array {
  const words = new Int32Array(4);
  const put = (field: Field, value: number | boolean) => writeField(words, field, value);
  const { opcode, destination, sources, align16 } = instr;
  const codes = {
    ...instr,
    opcode: opcodes[opcode].code,
    size: codeIn(powers, instr.size),
    function: hasFunction(opcode) ? instr.function : codeIn(conditions, instr.condition),
  };
  for (const name of Object.keys(header) as (keyof typeof header)[]) put(header[name], codes[name]);
  put(flagField(sources.length === 3), instr.flag);

  if (sources.length === 3) {
    put(threeSourceFields.sourceType, codeIn(threeSourceTypes, sources[0].type));
    put(threeSourceFields.type, codeIn(threeSourceTypes, destination.type));
    put(threeSourceFields.mask, destination.mask);
    put(threeSourceFields.word, destination.at / 4);
    threeSources.forEach((fields, i) => {
      for (const name of ['abs', 'negate', 'swizzle'] as const) put(fields[name], sources[i][name]);
      put(fields.replicate, sources[i].vertical === 0);
      put(fields.word, sources[i].at / 4);
    });
    return words;
  }

  [destination, ...sources].forEach(({ file, type }, i) => {
    put(fileField(i), codeIn(files, file));
    put(typeField(i), codeIn(file === 'immediate' ? immediateTypes : registerTypes, type));
  });
  put(destinationFields.horizontal, codeIn(strides, destination.horizontal));
  if (align16) {
    put(destinationFields.row, destination.at / 16);
    put(destinationFields.mask, destination.mask);
  } else put(destinationFields.at, destination.at);
  for (const [i, source] of sources.entries()) {
    if (source.file === 'immediate') {
      put(immediateBits, source.at);
      break;
    }
    const fields = sourceFields[i];
    put(fields.abs, source.abs);
    put(fields.negate, source.negate);
    put(fields.vertical, codeIn(strides, source.vertical));
    if (align16) {
      put(fields.row, source.at / 16);
      put(fields.swizzleLow, source.swizzle & 15);
      put(fields.swizzleHigh, source.swizzle >> 4);
    } else {
      put(fields.at, source.at);
      put(fields.width, codeIn(powers, source.width));
      put(fields.horizontal, codeIn(strides, source.horizontal));
    }
  }
  return words;
}

let names: Map<number, OpcodeName> | undefined;

class Decoder {
  constructor(private readonly words: Int32Array) {}

  instruction(): Instruction {
    names ??= new Map((Object.keys(opcodes) as OpcodeName[]).map((name) => [opcodes[name].code, name]));
    const opcode = names.get(this.get(header.opcode));
    if (!opcode) throw new IllegalCode(`the opcode ${this.get(header.opcode)} is unknown`);
    const isThreeSource = opcodes[opcode].sources === 3;
    const [destination, ...sources] = isThreeSource
      ? this.threeSourceOperands()
      : [this.destination(), this.source(0), this.source(1)];
    return instruction(opcode, destination, sources, {
      size: this.item(powers, header.size),
      quarter: this.get(header.quarter),
      align16: this.has(header.align16),
      noMask: this.has(header.noMask),
      predicate: this.get(header.predicate),
      invert: this.has(header.invert),
      flag: this.get(flagField(isThreeSource)),
      condition: hasFunction(opcode) ? 'none' : this.item(conditions, header.function),
      function: hasFunction(opcode) ? this.get(header.function) : 0,
      saturate: this.has(header.saturate),
      writesAccumulator: this.has(header.writesAccumulator),
      switches: this.has(header.switches),
      dependencies: this.get(header.dependencies),
    });
  }

  private get(field: Field): number {
    return readField(this.words, field);
  }

  private has(field: Field): boolean {
    return this.get(field) !== 0;
  }

  private item<T>(table: readonly (T | undefined)[], field: Field): T {
    const item = table[this.get(field)];
    if (item === undefined) throw new IllegalCode(`the value ${this.get(field)} at bit ${field[0]} is unknown`);
    return item;
  }

  private register(index: number, places: Record<'at' | 'row' | 'indirect', Field>, fields: Partial<Operand>): Operand {
    if (this.has(places.indirect)) throw new IllegalCode('indirect addressing is not modelled');
    const at = this.has(header.align16) ? 16 * this.get(places.row) : this.get(places.at);
    return operand(
      this.item(files, fileField(index)),
      this.item<DataType>(registerTypes, typeField(index)),
      at,
      fields,
    );
  }

  private destination(): Operand {
    const mask = this.has(header.align16) ? this.get(destinationFields.mask) : 15;
    return this.register(0, destinationFields, { mask, horizontal: this.item(strides, destinationFields.horizontal) });
  }

  private source(i: number): Operand {
    const isImmediate = (index: number) => files[this.get(fileField(index + 1))] === 'immediate';
    if (isImmediate(i)) return immediate(this.get(immediateBits), this.item(immediateTypes, typeField(i + 1)));
    if (isImmediate(0)) return operand('arf', registerTypes[this.get(typeField(2))] ?? 'UD', 0, scalarRegion);
    const fields = sourceFields[i];
    const region = this.has(header.align16)
      ? { width: 4, swizzle: this.get(fields.swizzleLow) | (this.get(fields.swizzleHigh) << 4) }
      : { width: this.item(powers, fields.width), horizontal: this.item(strides, fields.horizontal) };
    const vertical = this.item(strides, fields.vertical);
    return this.register(i + 1, fields, {
      ...region,
      vertical,
      abs: this.has(fields.abs),
      negate: this.has(fields.negate),
    });
  }

  private threeSourceOperands(): Operand[] {
    const { type, sourceType, word, mask } = threeSourceFields;
    const sources = threeSources.map((fields) =>
      operand('grf', this.item(threeSourceTypes, sourceType), 4 * this.get(fields.word), {
        ...(this.has(fields.replicate) ? scalarRegion : { vertical: 4, width: 4 }),
        swizzle: this.get(fields.swizzle),
        abs: this.has(fields.abs),
        negate: this.has(fields.negate),
      }),
    );
    return [
      operand('grf', this.item(threeSourceTypes, type), 4 * this.get(word), { mask: this.get(mask) }),
      ...sources,
    ];
  }
}

/** An instruction with fewer than three sources is given two, whatever it reads. */
export function decode(words: Int32Array): Instruction {
  return new Decoder(words).instruction();
}

export function hasImmediate(words: Int32Array): boolean {
  return [1, 2].some((index) => files[readField(words, fileField(index))] === 'immediate');
}
