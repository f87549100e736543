/** Tells ids from literals in an instruction that only the grammar explains. */
import { decodeString, type Instruction } from '@tepui/spirv';
import { isMask, nameOfValue, OperandCursor } from '@tepui/spirv/unstable';
import type { Source } from './source.js';

/** For each word of the operands, whether it is an id. */
export function idOperands(source: Source, { op, operands }: Instruction): boolean[] {
  const cursor = new OperandCursor(op);
  const isId: boolean[] = [];
  for (
    let kind = cursor.next();
    kind === 'type' || kind === 'result' || isId.length < operands.length;
    kind = cursor.next()
  ) {
    if (kind === 'type' || kind === 'result') continue;
    if (!kind) return source.invalid('there are too many operands');
    const word = operands[isId.length];
    const end = kind === 'string' ? (decodeString(operands, isId.length)?.end ?? operands.length) : isId.length + 1;
    while (isId.length < end) isId.push(kind === 'id');
    if (kind === 'id' || kind === 'int' || kind === 'float' || kind === 'string') continue;
    if (kind === 'number' || kind === 'extended' || kind === 'opcode') continue;
    const values = isMask(kind) ? Array.from({ length: 32 }, (_, bit) => 2 ** bit).filter((bit) => word & bit) : [word];
    for (const value of values.reverse()) {
      cursor.expectOperandsOf(kind, nameOfValue(kind, value) ?? source.invalid(`unknown ${kind} ${value}`));
    }
  }
  return isId;
}
