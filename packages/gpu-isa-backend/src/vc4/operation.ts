/** The machine code before scheduling: operations that each fill one slot of an instruction. */
import type { SourceLocation } from '@tepui/core';
import { Kind, MachineInstr, type MachineFunction } from '@tepui/gpu-isa-backend/machine';
import type { Uniform } from './abi.js';
import { aluOps, conditions, move, readPorts, signals, writePorts } from './isa/tables.js';
import type { AluRow, File, Port, ReadPort, WritePort } from './isa/tables.js';

export interface OpcodeRow extends AluRow {
  /** It takes no ALU, but the instruction's one signal, and loads r4. */
  readonly signal?: number;
  /** It moves the oldest result of this TMU into r4. */
  readonly loadsTmu?: 0 | 1;
  /** It is no instruction, and names what the hardware has put in this file before a fragment shader starts. */
  readonly payloadIn?: File;
}

const opcodes = {
  ...aluOps,
  mov: move,
  ldtmu0: { signal: signals.ldtmu0, loadsTmu: 0 },
  ldtmu1: { signal: signals.ldtmu1, loadsTmu: 1 },
  loadc: { signal: signals.loadc },
  'payload-a': { payloadIn: 'a' },
  'payload-b': { payloadIn: 'b' },
} as const satisfies Record<string, OpcodeRow>;
export type Opcode = keyof typeof opcodes;

/** Rotations read r3, the SFU, TMUs and tile buffer answer in r4, and a read of a varying leaves its constant part in r5. */
export const fixedAccumulators = { r3: 3, r4: 4, r5: 5 } as const;

/** A value, a word of the uniform stream, a port, or an accumulator with a fixed job. Equal uniforms are one object. */
export type Source = number | Uniform | ReadPort | keyof typeof fixedAccumulators;

export const noValue = -1;

export interface Operation {
  opcode: Opcode;
  sources: Source[];
  /** The value that it writes, or `noValue`. */
  result: number;
  /** The port that it writes in place of a value. */
  port: WritePort | undefined;
  condition: number;
  setsFlags: boolean;
  /**
   * A conditional write leaves some lanes as they were, and a packed one some bytes. In SSA form its result is a new
   * value, which takes those lanes or bytes from this source.
   */
  background: Source | undefined;
  /** The pack mode that turns the result, a float from 0 to 1, into one byte of a colour. */
  pack: number;
  /** The unpack mode that turns one byte of the texel in r4 into such a float. */
  unpack: number;
  /** By how many lanes the result is rotated. */
  rotation: number;
  /** The uniform that the TMU takes from the stream when this writes to it. */
  config: Uniform | undefined;
  /** Its last source is a uniform, and Linux's validator accepts the operation only if it is encoded in this way. */
  lastSourceFrom: 'small-immediate' | 'stream' | undefined;
  /** The statement that it comes from, if the compiler was asked for locations. */
  location?: SourceLocation;
}

export type Instr = MachineInstr<Operation>;

/** Blocks follow one another, but for these ways out of their ends. */
export interface Program {
  readonly fn: MachineFunction<Operation>;
  /** The last block of a loop leads back to its first, if `repeatIf` holds in any lane. */
  readonly loops: readonly { readonly first: number; readonly last: number; readonly repeatIf: number }[];
  /** The block before `first` leads to the one after `last`, unless `enterIf` holds in any lane. Inner ones come first. */
  readonly skips: readonly { readonly first: number; readonly last: number; readonly enterIf: number }[];
  /** The blocks after which the other thread runs, in order. */
  readonly switches: readonly number[];
}

/** It is taken if `condition` holds in any of the lanes, or in all. */
export interface Branch {
  readonly to: number;
  readonly condition: number;
  readonly lanes: 'any' | 'all';
}

/** By the block that each ends. */
export function branchesOf({ loops, skips }: Program): Map<number, Branch> {
  const branches = new Map<number, Branch>();
  for (const { first, last, repeatIf } of loops) branches.set(last, { to: first, condition: repeatIf, lanes: 'any' });
  for (const { first, last, enterIf } of skips)
    branches.set(first - 1, { to: last + 1, condition: enterIf ^ 1, lanes: 'all' });
  return branches;
}

/** The blocks that a branch leads to, whether it is taken or not. */
export function landingsOf(program: Program): Set<number> {
  return new Set([...branchesOf(program)].flatMap(([from, { to }]) => [from + 1, to]));
}

export function operation(opcode: Opcode, sources: Source[], rest?: Partial<Operation>): Operation {
  return {
    opcode,
    sources,
    result: noValue,
    port: undefined,
    condition: conditions.always,
    setsFlags: false,
    background: undefined,
    pack: 0,
    unpack: 0,
    rotation: 0,
    config: undefined,
    lastSourceFrom: undefined,
    ...rest,
  };
}

export const rowOf = ({ opcode }: Operation): OpcodeRow => opcodes[opcode];
export const loadsTmu = (data: Operation): boolean => rowOf(data).loadsTmu !== undefined;
export const loadsR4 = (data: Operation): boolean => rowOf(data).signal !== undefined;
export const accessesTile = (data: Operation): boolean => data.opcode === 'loadc' || portWritten(data).unit === 'tlb';
export const portWritten = ({ port }: Operation): Port => writePorts[port ?? 'nop'];
export const isReadPort = (source: unknown): source is ReadPort => typeof source === 'string' && source in readPorts;

export function valuesRead({ sources, background }: Operation): number[] {
  return [...sources, background].filter((source) => typeof source === 'number');
}

export function instrOf(data: Operation): Instr {
  return new MachineInstr(Kind.target, data, data.result === noValue ? [] : [data.result], valuesRead(data));
}
