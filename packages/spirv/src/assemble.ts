/** Reads the assembly syntax of SPIRV-Tools. Numeric ids keep their numbers, and named ones take those left free. */
import { CompileError } from '@tepui/core';
import { didYouMean } from '@tepui/core/unstable';
import { hasResult } from './binary.js';
import {
  enumerantsOf,
  enumValue,
  isEnumerant,
  isMask,
  OperandCursor,
  signatureText,
  type Enumeration,
  type OperandKind,
} from './grammar.js';
import { encodeString, type Instruction, type Module } from './module.js';
import { float32, NumberFormats, parseNumber, uint32, type NumberFormat } from './numbers.js';

interface Token {
  readonly text: string;
  readonly offset: number;
}

const numericId = /^%[1-9]\d{0,5}$/;

/** The version is that of a `; Version: 1.3` comment, or else 1.0. `file` names the text in diagnostics. */
export function assemble(text: string, file = '<spirv>'): Module {
  return new Assembler(text, file).module();
}

class Assembler {
  private readonly tokens: Token[] = [];
  private position = 0;
  private readonly ids = new Map<string, number>();
  private readonly reserved = new Set<number>();
  private lastNamedId = 0;
  private bound = 1;
  private readonly formats = new NumberFormats();

  constructor(
    private readonly text: string,
    private readonly file: string,
  ) {
    for (const { 0: token, index } of text.matchAll(/;.*|"[^"\\]*(?:\\[^][^"\\]*)*"?|=|[^\s;="]+/g)) {
      if (!token.startsWith(';')) this.tokens.push({ text: token, offset: index });
      if (numericId.test(token)) this.reserved.add(Number(token.slice(1)));
    }
  }

  module(): Module {
    const instructions: Instruction[] = [];
    while (this.position < this.tokens.length) instructions.push(this.instruction());
    const minor = Number(/; Version: 1\.(\d)/.exec(this.text)?.[1] ?? 0);
    return { version: 0x10000 | (minor << 8), generator: 0, bound: this.bound, instructions };
  }

  private instruction(): Instruction {
    let id = 0;
    if (this.peek(1) === '=') {
      id = this.id(this.take());
      this.take();
    }
    const start = this.take();
    if (!start.text.startsWith('Op')) throw this.error(start, `expected an instruction, but found '${start.text}'`);
    const op = start.text.slice('Op'.length);
    if (!isEnumerant('Op', op)) throw this.unknown(start, 'Op', op);
    if (hasResult(op) !== id > 0) throw this.error(start, `Op${op} ${id ? 'has no result' : 'needs a result id'}`);

    const type = signatureText('Op', op).startsWith('type') ? this.id(this.take()) : 0;
    const instruction = { op, type, id, operands: new Array<number>() };
    const cursor = new OperandCursor(op);
    let raw = false;
    while (!this.atInstruction()) {
      const token = this.take();
      // After a raw word the grammar no longer says what follows.
      raw ||= token.text.startsWith('!');
      const kind = raw ? untypedKind(token) : cursor.next();
      if (!kind) throw this.error(token, `Op${op} has too many operands`);
      for (const word of this.operand(kind, token, instruction, cursor)) instruction.operands.push(word);
    }
    if (!raw && !cursor.complete) throw this.error(start, `Op${op} has too few operands`);
    this.formats.note(instruction);
    return instruction;
  }

  private operand(kind: OperandKind, token: Token, instruction: Instruction, cursor: OperandCursor): number[] {
    switch (kind) {
      case 'type':
      case 'result':
      case 'id':
        return [this.id(token)];
      case 'int':
        return this.number({ ...token, text: token.text.replace(/^!/, '') }, uint32);
      case 'float':
        return this.number(token, float32);
      case 'number': {
        const format = this.formats.of(instruction);
        if (!format) throw this.error(token, 'the type of this literal is not a scalar type that is already declared');
        return this.number(token, format);
      }
      case 'string':
        return encodeString(this.string(token));
      case 'extended':
        return /^\d/.test(token.text) ? this.number(token, uint32) : [this.enumerant('GlslStd450', token, cursor)];
      default:
        return [this.enumerant(kind === 'opcode' ? 'Op' : kind, token, cursor)];
    }
  }

  private enumerant(kind: Enumeration, token: Token, cursor: OperandCursor): number {
    const parts = (isMask(kind) ? token.text.split('|') : [token.text]).map((name) => {
      if (!isEnumerant(kind, name)) throw this.unknown(token, kind, name);
      return { name, value: enumValue(kind, name) };
    });
    for (const { name } of parts.sort((a, b) => b.value - a.value)) cursor.expectOperandsOf(kind, name);
    return parts.reduce((mask, { value }) => (mask | value) >>> 0, 0);
  }

  private number(token: Token, format: NumberFormat): number[] {
    const words = parseNumber(token.text, format);
    if (!words) throw this.error(token, `expected a ${format.width}-bit ${format.kind}, but found '${token.text}'`);
    return words;
  }

  private string(token: Token): string {
    if (!token.text.startsWith('"')) throw this.error(token, `expected a string, but found '${token.text}'`);
    if (!token.text.slice(1).replace(/\\[^]/g, '').endsWith('"')) throw this.error(token, 'this string has no end');
    return token.text.slice(1, -1).replace(/\\([^])/g, '$1');
  }

  private id(token: Token): number {
    if (!/^%./.test(token.text)) throw this.error(token, `expected an id, but found '${token.text}'`);
    let id = numericId.test(token.text) ? Number(token.text.slice(1)) : this.ids.get(token.text);
    if (id === undefined) {
      do id = ++this.lastNamedId;
      while (this.reserved.has(id));
      this.ids.set(token.text, id);
    }
    this.bound = Math.max(this.bound, id + 1);
    return id;
  }

  private atInstruction(): boolean {
    const next = this.peek(0);
    return next === undefined || /^Op[A-Z]/.test(next) || this.peek(1) === '=';
  }

  private peek(ahead: number): string | undefined {
    return this.tokens.at(this.position + ahead)?.text;
  }

  private take(): Token {
    const token = this.tokens.at(this.position++);
    if (!token) throw this.error(this.tokens[this.tokens.length - 1], 'the text ends inside an instruction');
    return token;
  }

  private unknown(token: Token, kind: Enumeration, name: string): CompileError {
    const [noun, prefix] = kind === 'Op' ? ['instruction', 'Op'] : [kind, ''];
    const known = enumerantsOf(kind).map((other) => prefix + other);
    return this.error(token, `unknown ${noun} '${prefix}${name}'`, didYouMean(prefix + name, known));
  }

  private error({ offset }: Token, message: string, hint?: string): CompileError {
    const before = this.text.slice(0, offset).split('\n');
    const [line, column] = [before.length, before[before.length - 1].length + 1];
    const lineText = this.text.split(/\r?\n/)[line - 1];
    return CompileError.of('invalid', message, { file: this.file, line, column, lineText }, hint);
  }
}

function untypedKind({ text }: Token): OperandKind {
  return text.startsWith('%') ? 'id' : text.startsWith('"') ? 'string' : 'int';
}
