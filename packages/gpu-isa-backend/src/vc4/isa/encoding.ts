/** An instruction as its fields, and their places in its 64 bits. */
import { instructionBytes, nopAddress, signals } from './tables.js';

/** Does nothing. Each format uses only some of the fields, and leaves the others as they are here. */
// prettier-ignore
export const nop = Object.freeze({
  signal: 1, unpack: 0, pm: 0, pack: 0, addCondition: 0, mulCondition: 0, setFlags: 0, writeSwap: 0,
  addWrite: nopAddress, mulWrite: nopAddress, mulOp: 0, addOp: 0, readA: nopAddress, readB: nopAddress,
  addA: 0, addB: 0, mulA: 0, mulB: 0, immediate: 0, branchCondition: 0, relative: 0, addsRegister: 0,
});

export type Instruction = Record<keyof typeof nop, number>;
type Layout = readonly (readonly [field: keyof Instruction, lowestBit: number, width: number])[];

// prettier-ignore
const destinations: Layout = [['signal', 60, 4], ['writeSwap', 44, 1], ['addWrite', 38, 6], ['mulWrite', 32, 6]];
// prettier-ignore
const modifiers: Layout = [
  ['unpack', 57, 3], ['pm', 56, 1], ['pack', 52, 4], ['addCondition', 49, 3], ['mulCondition', 46, 3], ['setFlags', 45, 1],
];
// prettier-ignore
const aluLayout: Layout = [
  ...destinations, ...modifiers, ['mulOp', 29, 3], ['addOp', 24, 5], ['readA', 18, 6], ['readB', 12, 6],
  ['addA', 9, 3], ['addB', 6, 3], ['mulA', 3, 3], ['mulB', 0, 3],
];
const loadLayout: Layout = [...destinations, ...modifiers, ['immediate', 0, 32]];
// prettier-ignore
const branchLayout: Layout = [
  ...destinations, ['branchCondition', 52, 4], ['relative', 51, 1], ['addsRegister', 50, 1], ['readA', 45, 5],
  ['immediate', 0, 32],
];

function layoutOf(signal: number): Layout {
  return signal === signals.branch ? branchLayout : signal === signals.loadImmediate ? loadLayout : aluLayout;
}

export function encode(instructions: readonly Instruction[]): Uint8Array {
  const bytes = new Uint8Array(instructions.length * instructionBytes);
  const view = new DataView(bytes.buffer);
  instructions.forEach((instruction, index) => {
    for (const [field, bit, width] of layoutOf(instruction.signal)) {
      const value = instruction[field];
      if (width < 32 && value >>> width) throw new RangeError(`${value} does not fit in the field ${field}`);
      const at = index * instructionBytes + 4 * (bit >> 5);
      view.setInt32(at, view.getInt32(at, true) | (value << (bit & 31)), true);
    }
  });
  return bytes;
}

export function decode(bytes: Uint8Array): Instruction[] {
  if (bytes.length % instructionBytes) throw new RangeError(`${bytes.length} bytes are no whole QPU instructions`);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return Array.from({ length: bytes.length / instructionBytes }, (_, index) => {
    const words = [0, 4].map((half) => view.getInt32(index * instructionBytes + half, true));
    const instruction: Instruction = { ...nop };
    for (const [field, bit, width] of layoutOf(words[1] >>> 28)) {
      instruction[field] = (words[bit >> 5] >> (bit & 31)) & (-1 >>> (32 - width));
    }
    return instruction;
  });
}
