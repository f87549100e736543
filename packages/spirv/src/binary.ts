/** The binary form. Reading checks the framing of each instruction; what the operands mean is the caller's to check. */
import { CompileError, type Cause } from '@tepui/core';
import { enumName, enumValue, isEnumerant, signatureText, type Op } from './grammar.js';
import { headerWords, highestBound, longestInstruction, magicNumber, type Instruction, type Module } from './module.js';

const newestVersion = 0x10600;

/** Whether `bytes` start as a module does, in either byte order. */
export function isSpirv(bytes: Uint8Array): boolean {
  if (bytes.length < 4) return false;
  const view = new DataView(bytes.buffer, bytes.byteOffset, 4);
  return view.getUint32(0, true) === magicNumber || view.getUint32(0, false) === magicNumber;
}

/** Reads a module of either byte order. `file` names it in diagnostics. */
export function readModule(bytes: Uint8Array, file = '<spirv>'): Module {
  const error = (word: number, message: string, cause: Cause = 'invalid'): CompileError =>
    CompileError.of(cause, message, { file, line: 0, column: 0, word });
  if (!isSpirv(bytes)) throw error(0, 'not a SPIR-V module: it does not start with the magic number 0x07230203');
  const length = bytes.length >>> 2;
  if (length < headerWords) throw error(length, 'the module is truncated inside its header');
  if (bytes.length % 4) throw error(length, `the module is truncated: ${bytes.length} bytes are not whole words`);

  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const littleEndian = view.getUint32(0, true) === magicNumber;
  const wordAt = (index: number): number => view.getUint32(index * 4, littleEndian);
  const [version, generator, bound] = [wordAt(1), wordAt(2), wordAt(3)];
  if (version < 0x10000 || version > newestVersion) {
    throw error(1, `SPIR-V ${versionText(version)} is not supported: versions 1.0 to 1.6 are`, 'unsupported');
  }
  if (bound > highestBound) throw error(3, `the id bound, ${bound}, is over the limit of ${highestBound}`, 'limit');

  const instructions: Instruction[] = [];
  for (let word = headerWords; word < length;) {
    const count = wordAt(word) >>> 16;
    const op = enumName('Op', wordAt(word) & 0xffff);
    if (!op) throw error(word, `unknown opcode ${wordAt(word) & 0xffff}`);
    const end = word + count;
    if (end > length) {
      throw error(word, `the module is truncated: Op${op} takes ${count} words, but ${length - word} remain`);
    }
    const signature = signatureText('Op', op);
    const needed = 1 + requiredOperands(signature);
    if (count < needed) throw error(word, `Op${op} has ${count} words, but needs at least ${needed}`);

    let next = word + 1;
    const type = signature.startsWith('type') ? wordAt(next++) : 0;
    let id = 0;
    if (hasResult(op)) {
      id = wordAt(next++);
      if (id === 0 || id >= bound) throw error(word, `Op${op} defines %${id}, but ids run from 1 to below ${bound}`);
    }
    const operands: number[] = [];
    while (next < end) operands.push(wordAt(next++));
    instructions.push({ op, type, id, operands, word });
    word = end;
  }
  return { version, generator, bound, instructions };
}

/** Writes a module in the machine's byte order, as Vulkan takes it. */
export function writeModule({ version, generator, bound, instructions }: Module): Uint8Array {
  let length = headerWords;
  for (const instruction of instructions) length += wordCount(instruction);
  const words = new Uint32Array(length);
  words.set([magicNumber, version, generator, bound]);
  let offset = headerWords;
  let lastOp: Op | undefined;
  let opcode = 0;
  for (const instruction of instructions) {
    const { op, type, id, operands } = instruction;
    const count = wordCount(instruction);
    if (count > longestInstruction) {
      throw CompileError.of('limit', `Op${op} would take ${count} words, and SPIR-V allows ${longestInstruction}`);
    }
    // Opcodes come in long runs, as names and decorations do, so the last look-up is reused.
    if (op !== lastOp) opcode = isEnumerant('Op', op) ? enumValue('Op', op) : Number(op);
    lastOp = op;
    words[offset++] = (count << 16) | opcode;
    if (type) words[offset++] = type;
    if (id) words[offset++] = id;
    for (let i = 0; i < operands.length; i++) words[offset++] = operands[i];
  }
  return new Uint8Array(words.buffer);
}

export function versionText(version: number): string {
  return `${(version >>> 16) & 0xff}.${(version >>> 8) & 0xff}`;
}

/** Whether an instruction with this opcode defines an id. */
export function hasResult(op: Op): boolean {
  const signature = signatureText('Op', op);
  return signature.startsWith('type result') || signature.startsWith('result');
}

function wordCount({ type, id, operands }: Instruction): number {
  return 1 + (type ? 1 : 0) + (id ? 1 : 0) + operands.length;
}

function requiredOperands(signature: string): number {
  let count = signature ? 1 : 0;
  for (let i = 0; i < signature.length; i++) {
    if (signature[i] === ' ') count++;
    else if (signature[i] === '?' || signature[i] === '*') count--;
  }
  return count;
}
