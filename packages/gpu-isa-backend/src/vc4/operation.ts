/** The machine code before scheduling: operations that each fill one slot of an instruction. */
import { Kind, MachineInstr, type MachineFunction } from '@tepui/gpu-isa-backend/machine';
import type { Uniform } from './abi.js';
import { conditions, type AddOp, type MulOp, type ReadPort, type WritePort } from './isa/tables.js';

/** A value, a word of the uniform stream, a port, or an accumulator with a fixed job. Equal uniforms are one object. */
export type Source = number | Uniform | ReadPort | 'r3' | 'r4' | 'r5';

export const noValue = -1;

export interface Operation {
  /** Either ALU can do a `mov`. `ldtmu0` and `ldtmu1` are signals, and `payload` stands for what is in register 15 at the start. */
  opcode: AddOp | MulOp | 'mov' | 'ldtmu0' | 'ldtmu1' | 'payload-a' | 'payload-b';
  sources: Source[];
  /** It writes a value, a port or neither. */
  result: number;
  port: WritePort | undefined;
  condition: number;
  setsFlags: boolean;
  /** In SSA form, what a conditional or one-byte write leaves of its result. */
  background: Source | undefined;
  /** The byte that takes the result as a colour, and the byte of r4 that is read as one, as their modes. */
  pack: number;
  unpack: number;
  rotation: number;
  /** The uniform that the TMU takes from the stream when this writes to it. */
  config: Uniform | undefined;
  /** Where its last source, a uniform, must come from, if Linux demands one way. */
  lastSourceFrom: 'small-immediate' | 'stream' | undefined;
}

export type Instr = MachineInstr<Operation>;

/** Blocks follow one another. The last block of a loop also leads back to its first, if `repeatIf` holds in any lane. */
export interface Program {
  readonly fn: MachineFunction<Operation>;
  readonly loops: readonly { readonly first: number; readonly last: number; readonly repeatIf: number }[];
}

export function operation(opcode: Operation['opcode'], sources: Source[], rest?: Partial<Operation>): Operation {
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

export const loadsTmu = ({ opcode }: Operation): boolean => opcode === 'ldtmu0' || opcode === 'ldtmu1';

export function valuesRead({ sources, background }: Operation): number[] {
  return [...sources, background].filter((source) => typeof source === 'number');
}

export function instrOf(data: Operation): Instr {
  return new MachineInstr(Kind.target, data, data.result === noValue ? [] : [data.result], valuesRead(data));
}
