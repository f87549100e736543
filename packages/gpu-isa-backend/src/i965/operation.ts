/** What the target keeps on each instruction of machine SSA, and the structure of a kernel around its blocks. */
import type { SourceLocation } from '@tepui/core';
import type { MachineBlock, MachineFunction, MachineInstr } from '@tepui/gpu-isa-backend/machine';
import type { DataType, Instruction, Operand } from './isa/instruction.js';
import type { Descriptor } from './isa/messages.js';
import type { OpcodeName } from './isa/opcodes.js';

/** How a kernel uses the channels: as two vertices of four components, or as 8 or 16 scalar invocations. */
export type Mode = 'vec4' | 'simd8' | 'simd16';
export const widthOf = (mode: Mode): 8 | 16 => (mode === 'simd16' ? 16 : 8);

/** Several instructions, which `finish/` spells out once registers are known. */
export type Macro = 'mul-high' | 'or-channels' | 'start-live-mask' | 'halt-target' | 'barrier' | 'fence' | 'end-thread';

/** The flag register f1.0, which has a bit for each fragment that is neither a helper nor discarded. */
export const liveFlag = 2;

/** Inputs follow the pushed constants, whose number is known only at the end. Until then they are counted from here. */
export const firstInputByte = 1 << 16;

export type Predication = Pick<Instruction, 'predicate' | 'invert' | 'flag'>;

/** A message's header starts as a copy of g0, or for a render target of g0 and g1. */
export type Header =
  | { readonly kind: 'sampler'; readonly control: number }
  | { readonly kind: 'target'; readonly index: number; readonly hasLiveMask: boolean }
  | { readonly kind: 'scratch' | 'urb' };

export interface Message {
  /** But for its lengths, which follow from the operands. */
  readonly descriptor: Descriptor;
  /** The first of the operands are then undefined, and keep its place. */
  readonly header?: Header;
  /** In vec4, the channels that take part. By default all. */
  readonly mask?: number;
}

export interface Operation {
  readonly opcode: OpcodeName | Macro;
  /** Of the result. */
  readonly type: DataType;
  /** One for each of the first uses. Where that is a value, its register is added to `at`. */
  readonly sources: readonly Operand[];
  readonly fields: Partial<Instruction>;
  /** Its regions do not stretch to sixteen channels, so each eight have an instruction. */
  readonly inHalves?: boolean;
  readonly message?: Message;
}

export type Instr = MachineInstr<Operation>;
export type Block = MachineBlock<Operation>;

/** The hardware's control flow is structured as NIR's is, so the structure is kept beside the graph. */
export type Node =
  | { readonly kind: 'block'; readonly block: Block }
  | {
      readonly kind: 'if';
      readonly test: Predication;
      readonly thenList: readonly Node[];
      readonly elseList: readonly Node[];
    }
  | { readonly kind: 'loop'; readonly body: readonly Node[] }
  | { readonly kind: 'break' | 'cont' };

/** A kernel from selection on. A register of `fn` is as wide as a value: in SIMD16 it is a pair of the hardware's. */
export interface Program {
  readonly mode: Mode;
  readonly fn: MachineFunction<Operation>;
  readonly body: readonly Node[];
  /** In the hardware's registers. */
  readonly firstPushRegister: number;
  readonly firstInputRegister: number;
  /** At least a header and a value, for the expansion of one instruction. */
  readonly firstTemporary: number;
  /** If the caller wants them: the statement that each instruction comes from, before and after its expansion. */
  readonly locations?: Map<Instr | Instruction, SourceLocation>;
}
