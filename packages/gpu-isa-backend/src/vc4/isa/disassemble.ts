import { decode, type Instruction } from './encoding.js';
import { addOps, aluOps, branchConditions, conditions, delaySlots, fileMux, fileSize } from './tables.js';
import { firstRotation, instructionBytes, move, nameOf, nopAddress, packModes, portAt, readPorts } from './tables.js';
import { signals, smallImmediateBits, unpackModes, writePorts } from './tables.js';
import type { Alu, AluRow, File, Port } from './tables.js';

/** One line for each instruction: the add slot, the multiply slot, and any signal. */
export function disassemble(code: Uint8Array): string[] {
  return decode(code).map((instruction, index) => {
    if (instruction.signal === signals.branch) return branch(instruction, index);
    const slots = [slot(instruction, 'add'), slot(instruction, 'mul')];
    return [slots[0].padEnd(30), slots[1], ...remarks(instruction)].join(' ; ');
  });
}

function branch({ branchCondition, relative, addsRegister, readA, immediate }: Instruction, index: number): string {
  const condition = nameOf(branchConditions, branchCondition) ?? branchCondition;
  const target = relative ? `@${index + 1 + delaySlots + immediate / instructionBytes}` : hexadecimal(immediate);
  return `${relative ? 'brr' : 'bra'}.${condition} ${target}${addsRegister ? ` + ra${readA}` : ''}`;
}

const hexadecimal = (bits: number) => `0x${(bits >>> 0).toString(16)}`;

function addressName(ports: Record<string, Port>, address: number, file: File): string {
  if (address === nopAddress) return '-';
  return (address < fileSize ? undefined : portAt(ports, address, file)) ?? `r${file}${address}`;
}

function slot(instruction: Instruction, unit: Alu): string {
  const { signal, setFlags, writeSwap, pack, pm, readB } = instruction;
  const isAdd = unit === 'add';
  const isLoad = signal === signals.loadImmediate;
  const condition = instruction[`${unit}Condition`];
  const code = instruction[`${unit}Op`];
  if (isLoad ? condition === conditions.never : code === 0) return 'nop';

  const [name = `op${code}`, row] = Object.entries<AluRow>(aluOps).find(([, each]) => each[unit] === code) ?? [];
  const muxes = [instruction[`${unit}A`], instruction[`${unit}B`]];
  const isMove = code === move[unit] && muxes[0] === muxes[1];
  const sources = muxes.slice(0, isMove || row?.unary ? 1 : 2).map((mux) => source(instruction, mux));
  const file = isAdd === (writeSwap === 0) ? 'a' : 'b';
  const packing = (pm ? !isAdd : file === 'a') ? packModes[pack & 7] + (pack & 8 ? '.sat' : '') : '';
  const mnemonic = [
    isLoad ? 'ldi' : isMove ? 'mov' : name,
    ...(condition === conditions.always ? [] : [nameOf(conditions, condition)]),
    ...(setFlags && (isAdd || (!isLoad && instruction.addOp === addOps.nop)) ? ['setf'] : []),
  ].join('.');
  const destination = addressName(writePorts, instruction[`${unit}Write`], file) + packing;
  const rotates = !isAdd && signal === signals.smallImmediate && readB >= firstRotation;
  const rotation = rotates ? ` >> ${readB - firstRotation || 'r5'}` : '';
  return `${mnemonic} ${destination}, ${isLoad ? hexadecimal(instruction.immediate) : sources.join(', ')}${rotation}`;
}

function source({ signal, readA, readB, unpack, pm }: Instruction, mux: number): string {
  const unpacking = mux === (pm ? 4 : fileMux.a) ? unpackModes[unpack] : '';
  if (mux < fileMux.a) return `r${mux}${unpacking}`;
  if (mux === fileMux.a) return addressName(readPorts, readA, 'a') + unpacking;
  if (signal !== signals.smallImmediate) return addressName(readPorts, readB, 'b');
  const bits = smallImmediateBits(readB);
  if (readB < 32) return String(bits);
  const float = 2 ** ((bits >> 23) - 127);
  return float < 1 ? String(float) : float.toFixed(1);
}

function remarks({ signal }: Instruction): string[] {
  return signal === signals.none || signal >= signals.smallImmediate ? [] : [nameOf(signals, signal) ?? ''];
}
