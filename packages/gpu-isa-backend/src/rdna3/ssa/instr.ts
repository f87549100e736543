/**
 * An instruction in machine SSA: a row of the tables, its operands, and a payload whose type the row decides. Source
 * operand n is the row's `srcN`, those from the fifth on are an image's addresses, and the results are `dst` and `sdst`.
 *
 *     if (is(instr, pseudo.sign)) console.log(instr.data.bit);
 *     if (hasFormat(instr, 'MIMG')) instr.data.dmask &= used;
 */
import type { SourceLocation } from '@tepui/core';
import { MachineInstr, type Kind, type Operand } from '../../machine/index.js';
import type { Format, Opcode } from '../isa/index.js';

/** Of a vector ALU instruction. Most have none, and share `unmodified`. */
export interface Modifiers {
  /** A bit for each source. */
  readonly neg: number;
  readonly abs: number;
  readonly clamp: boolean;
  /** The DPP pattern by which the first source comes from another lane, active or not. */
  readonly lanePattern: number | undefined;
  /** As in `Instruction`: which halves of its sources it reads. */
  readonly opsel: number;
  readonly opselHi: number;
}

export const modifiers = (neg: number, abs: number, clamp = false, lanePattern?: number): Modifiers => ({
  neg,
  abs,
  clamp,
  lanePattern,
  opsel: 0,
  opselHi: 0,
});
export const withHalves = ({ neg, abs, clamp, lanePattern }: Modifiers, opsel: number, opselHi: number): Modifiers => ({
  neg,
  abs,
  clamp,
  lanePattern,
  opsel,
  opselHi,
});
export const unmodified = modifiers(0, 0);

export interface ScalarLoad {
  readonly offset: number;
  /** A descriptor is merged with no other load, so that it is aligned and stays whole. */
  readonly isDescriptor: boolean;
}

/** What all accesses by lanes have. */
export interface LaneAccess {
  /** Bits of `Flag`. */
  flags: number;
  /** It has a side effect while helper lanes are active, so runs with them switched off. */
  withoutHelpers: boolean;
}

export interface MemoryAccess extends LaneAccess {
  offset: number;
  /** A number from `formatNumber`, for the instructions that carry their own format. */
  bufferFormat: number;
}

export const memoryAccess = (offset = 0, flags = 0): MemoryAccess => ({
  flags,
  withoutHelpers: false,
  offset,
  bufferFormat: 0,
});

export interface ImageAccess extends LaneAccess {
  /** One of `Dim`. */
  readonly dim: number;
  /** A bit for each channel to move. */
  dmask: number;
}

export interface ParameterLoad {
  readonly attribute: number;
  readonly channel: number;
}

export interface Export {
  /** One of `ExportTarget`. */
  readonly target: number;
  readonly done: boolean;
  /** The wave must branch around it if no lane is active. */
  readonly needsLanes: boolean;
}

export type VectorFormat = 'VOP1' | 'VOP2' | 'VOPC' | 'VOP3' | 'VOP3P' | 'VINTERP';
export type ScalarFormat = 'SOP1' | 'SOP2' | 'SOPK' | 'SOPC' | 'SOPP';
export type MemoryFormat = 'DS' | 'MUBUF' | 'MTBUF' | 'FLAT' | 'GLOBAL' | 'SCRATCH';

interface Payloads
  extends Record<VectorFormat, Modifiers>, Record<ScalarFormat, undefined>, Record<MemoryFormat, MemoryAccess> {
  SMEM: ScalarLoad;
  MIMG: ImageAccess;
  LDSDIR: ParameterLoad;
  EXP: Export;
}

/** A row that exists only in machine SSA. */
export interface Pseudo<Data> extends Opcode<'SOPP'> {
  /** Only for the type checker: no row has it. */
  readonly payload: Data;
}

export type PayloadOf<Row extends Opcode> = Row extends Pseudo<infer Data> ? Data : Payloads[Row['format']];

export class Instr<Data = unknown> extends MachineInstr<Data> {
  /** See `locations.ts`. */
  declare location?: SourceLocation;

  constructor(
    kind: Kind,
    public op: Opcode,
    data: Data,
    defs: Operand[],
    uses: Operand[],
  ) {
    super(kind, data, defs, uses);
  }
}

export const is = <Row extends Opcode>(instr: Instr | undefined, row: Row): instr is Instr<PayloadOf<Row>> =>
  instr?.op === row;

export const hasFormat = <Own extends Exclude<Format, 'SOPP'>>(
  instr: Instr,
  format: Own,
): instr is Instr<Payloads[Own]> => instr.op.format === format;

export const isVectorAlu = (instr: Instr): instr is Instr<Modifiers> => instr.op.unit === 'valu';

/** An access to a buffer, or to global, scratch or shared memory. */
export const isMemoryAccess = (instr: Instr): instr is Instr<MemoryAccess> =>
  instr.op.unit === 'ds' || (instr.op.unit === 'vmem' && instr.op.format !== 'MIMG');

/** Turns an instruction into another, in place. */
export function become<Row extends Opcode>(instr: Instr, row: Row, data: PayloadOf<Row>): void {
  instr.op = row;
  instr.data = data;
}

/** The index in `uses` at which source operand `index` starts. */
export function operandStart({ useWidths }: Instr, index: number): number {
  if (!useWidths) return index;
  let start = 0;
  for (let i = 0; i < index; i++) start += useWidths[i];
  return start;
}
