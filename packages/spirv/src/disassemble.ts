/** Prints modules in the assembly syntax of SPIRV-Tools. Words that the grammar does not explain print as `!N`. */
import { checkOptions, type OptionShapes } from '@tepui/core';
import { versionText } from './binary.js';
import { enumName, isMask, nameOfValue, OperandCursor, type Enumeration, type OperandKind } from './grammar.js';
import { decodeString, type Instruction, type Module } from './module.js';
import { float32, formatNumber, NumberFormats, wordsOf } from './numbers.js';

const opcodeColumn = 15;

/** Ids take the names that `OpName` gives them, unless `rawIds` is set. */
export function disassemble(module: Module, options: { readonly rawIds?: boolean } = {}): string {
  checkOptions(options, { 'rawIds?': 'boolean' } satisfies OptionShapes<typeof options>);
  const printer = new Printer(options.rawIds ? new Map() : friendlyNames(module));
  const lines = module.instructions.map((instruction) => {
    const [result, rest] = printer.print(instruction);
    return result.padStart(opcodeColumn) + rest;
  });
  return ['; SPIR-V', `; Version: ${versionText(module.version)}`, `; Bound: ${module.bound}`, ...lines, ''].join('\n');
}

/** One instruction on its own, for a diagnostic. */
export function disassembleInstruction(instruction: Instruction): string {
  return new Printer(new Map()).print(instruction).join('');
}

function friendlyNames({ instructions }: Module): Map<number, string> {
  const names = new Map<number, string>();
  const taken = new Set<string>();
  for (const { op, operands } of instructions) {
    if (op !== 'Name' || names.has(operands[0])) continue;
    const name = (decodeString(operands, 1)?.text ?? '').replace(/\W/g, '_').replace(/^(?=\d)/, '_');
    const unique = taken.has(name) ? `${name}_${operands[0]}` : name;
    if (name === '' || taken.has(unique)) continue;
    taken.add(unique);
    names.set(operands[0], unique);
  }
  return names;
}

/** An operand's text and how many words it took. */
type Printed = [text: string, words: number];

class Printer {
  private readonly formats = new NumberFormats();
  private readonly glslImports = new Set<number>();

  constructor(private readonly names: ReadonlyMap<number, string>) {}

  print(instruction: Instruction): [result: string, rest: string] {
    const { op, type, id, operands } = instruction;
    const parts = type ? [`Op${op}`, this.id(type)] : [`Op${op}`];
    const cursor = new OperandCursor(op);
    let index = 0;
    while (index < operands.length) {
      const kind = cursor.next();
      const printed = kind && this.operand(kind, instruction, index, cursor);
      if (!printed) break;
      parts.push(printed[0]);
      index += printed[1];
    }
    const unexplained = operands.slice(index).map((word) => `!${word}`);
    this.formats.note(instruction);
    if (op === 'ExtInstImport' && decodeString(operands, 0)?.text === 'GLSL.std.450') this.glslImports.add(id);
    return [id ? `${this.id(id)} = ` : '', [...parts, ...unexplained].join(' ')];
  }

  private id(id: number): string {
    return `%${this.names.get(id) ?? id}`;
  }

  private operand(kind: OperandKind, from: Instruction, index: number, cursor: OperandCursor): Printed | undefined {
    const word = from.operands[index];
    switch (kind) {
      case 'type':
      case 'result':
      case 'id':
        return [this.id(word), 1];
      case 'int':
        return [String(word), 1];
      case 'float':
        return [formatNumber([word], float32), 1];
      case 'string': {
        const string = decodeString(from.operands, index);
        return string && [`"${string.text.replace(/["\\]/g, '\\$&')}"`, string.end - index];
      }
      case 'number': {
        const format = this.formats.of(from);
        if (!format || index + wordsOf(format) > from.operands.length) return undefined;
        return [formatNumber(from.operands.slice(index, index + wordsOf(format)), format), wordsOf(format)];
      }
      case 'extended':
        return [(this.glslImports.has(from.operands[0]) && enumName('GlslStd450', word)) || String(word), 1];
      default: {
        const text = enumerantText(kind === 'opcode' ? 'Op' : kind, word, cursor);
        return text === undefined ? undefined : [text, 1];
      }
    }
  }
}

function enumerantText(kind: Enumeration, word: number, cursor: OperandCursor): string | undefined {
  const bits = Array.from({ length: 32 }, (_, bit) => 2 ** bit).filter((bit) => word & bit);
  const values = isMask(kind) && word !== 0 ? bits : [word];
  const names = values.flatMap((value) => nameOfValue(kind, value) ?? []);
  if (names.length < values.length) return undefined;
  for (const name of names.toReversed()) cursor.expectOperandsOf(kind, name);
  return names.join('|');
}
