/** Reading a source's region into one number for each channel, and writing a result with its conversion. */
import { restrictedFloat, typeBytes, type DataType, type Instruction, type Operand } from '../isa/instruction.js';
import { destinationByte, sourceByte } from '../isa/restrictions.js';
import { fileBase, type ThreadState } from './state.js';

export type Reader = (thread: ThreadState) => Float64Array;
/** It leaves in `values` what it has written. */
export type Writer = (thread: ThreadState, values: Float64Array, channels: number) => void;

const leastNormal = 2 ** -126;
/** Single-precision arithmetic takes and gives zero for a denormal. */
const flush = (value: number): number => (Math.abs(value) < leastNormal ? value * 0 : value);

const isSigned = (type: DataType): boolean => !type.startsWith('U');

function immediateValue({ type, at: bits }: Operand, channel: number): number {
  if (type === 'F') return flush(new Float32Array(Int32Array.of(bits).buffer)[0]);
  if (type === 'VF') return restrictedFloat((bits >> (8 * (channel & 3))) & 255);
  const raised = type.endsWith('V') ? bits << (28 - 4 * (channel & 7)) : bits << (32 - 8 * typeBytes[type]);
  const shift = type.endsWith('V') ? 28 : 32 - 8 * typeBytes[type];
  return isSigned(type) ? raised >> shift : raised >>> shift;
}

export function reader(instr: Instruction, source: Operand): Reader {
  const { size } = instr;
  const { type, negate, abs } = source;
  const values = new Float64Array(size);
  if (source.file === 'immediate') {
    for (let c = 0; c < size; c++) values[c] = immediateValue(source, c);
    return () => values;
  }
  const bytes = Int32Array.from(values, (_, c) => fileBase(source) + sourceByte(instr, source, c));
  if (type === 'F') {
    const sign = negate ? -1 : 1;
    return ({ floats }) => {
      for (let c = 0; c < size; c++)
        values[c] = sign * flush(abs ? Math.abs(floats[bytes[c] >> 2]) : floats[bytes[c] >> 2]);
      return values;
    };
  }
  const [unused, signed] = [32 - 8 * typeBytes[type], isSigned(type)];
  return ({ words }) => {
    for (let c = 0; c < size; c++) {
      let raised = (words[bytes[c] >> 2] >> (8 * (bytes[c] & 3))) << unused;
      if (abs && signed && raised < 0) raised = -raised;
      if (negate) raised = -raised;
      values[c] = signed ? raised >> unused : raised >>> unused;
    }
    return values;
  };
}

/** @param isFloat Whether the values are floats, which become integers by truncation and clamping. */
export function writer(instr: Instruction, isFloat: boolean): Writer {
  const { size, saturate, destination } = instr;
  const { type } = destination;
  const width = typeBytes[type];
  const places = Int32Array.from(
    { length: size },
    (_, c) => (fileBase(destination) + destinationByte(instr, c)) / width,
  );
  if (type === 'F') {
    return ({ floats }, values, channels) => {
      for (let c = 0; c < size; c++) {
        const value = flush(Math.fround(values[c]));
        values[c] = !saturate ? value : value > 0 ? Math.min(value, 1) : 0;
        if ((channels >> c) & 1) floats[places[c]] = values[c];
      }
    };
  }
  const [unused, signed] = [32 - 8 * width, isSigned(type)];
  const least = signed ? -(2 ** (8 * width - 1)) : 0;
  const most = least + 2 ** (8 * width) - 1;
  return ({ words, halves, bytes }, values, channels) => {
    for (let c = 0; c < size; c++) {
      const raised = (isFloat || saturate ? Math.min(Math.max(values[c], least), most) : values[c]) << unused;
      values[c] = signed ? raised >> unused : raised >>> unused;
      if (((channels >> c) & 1) === 0) continue;
      if (width === 4) words[places[c]] = raised;
      else (width === 2 ? halves : bytes)[places[c]] = values[c];
    }
  };
}
