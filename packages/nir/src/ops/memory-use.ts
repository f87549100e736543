/** The memory that an intrinsic reaches, and what follows from that. */
import { Access } from '@tepui/core';
import { accessOf, isUnchanging } from '../ir/access.js';
import { isVolatileIn } from '../ir/builtins.js';
import type { IntrinsicInstr } from '../ir/instr.js';
import type { VariableMode } from '../ir/variable.js';
import type { Effect, ValueShape } from './intrinsic-op.js';

/** Where data lives: the mode of a variable, or one of the places that have none. */
export type MemorySpace = VariableMode | 'image' | 'counter' | 'constant' | 'scratch' | 'register';

/** What an opcode does to memory. */
export interface MemoryUse {
  /** `deref` stands for the mode of the deref that is its first source. */
  readonly space: MemorySpace | 'deref';
  /** An atomic reads and writes in one step, and gives the old value. */
  readonly action: 'read' | 'write' | 'atomic';
}

/**
 * Who can change each space while a shader runs: nobody, only the invocation itself, or others too. A parameter may
 * refer to anything, and a tessellation control shader shares its outputs.
 */
// prettier-ignore
const writers = {
  input: 'nobody', 'system-value': 'nobody', uniform: 'nobody', ubo: 'nobody', 'push-constant': 'nobody', constant: 'nobody',
  local: 'itself', private: 'itself', scratch: 'itself', register: 'itself',
  ssbo: 'others', global: 'others', shared: 'others', image: 'others', counter: 'others', param: 'others', output: 'others',
  'shader-record': 'nobody', 'task-payload': 'others', 'hit-attribute': 'others',
  'ray-payload': 'others', 'ray-payload-in': 'others', 'callable-data': 'others', 'callable-data-in': 'others',
} as const satisfies Record<MemorySpace, string>;

export const resultOfAccess: Record<MemoryUse['action'], ValueShape | undefined> = {
  read: [0, 0],
  write: undefined,
  atomic: [1, 0],
};

/** The space that an instruction reads or writes, if it does. */
export function memorySpaceOf(instr: IntrinsicInstr): MemorySpace | undefined {
  const space = instr.op.memory?.space;
  if (space !== 'deref') return space;
  const deref = instr.src(0);
  return deref.kind === 'deref' ? deref.data.mode : 'param';
}

export function effectOfAccess({ space, action }: MemoryUse): Effect | ((instr: IntrinsicInstr) => Effect) {
  if (action !== 'read') return 'writes';
  if (space === 'deref' || writers[space] === 'others') return effectOfRead;
  return writers[space] === 'nobody' ? 'pure' : 'reads';
}

function effectOfRead(instr: IntrinsicInstr): Effect {
  const space = memorySpaceOf(instr) ?? 'param';
  if (space === 'system-value') return effectOfSystemValue(instr);
  const writer = writers[space];
  if (writer !== 'others') return writer === 'nobody' ? 'pure' : 'reads';
  const access = accessOf(instr);
  if (access & Access.volatile) return 'writes';
  return isUnchanging(access) ? 'pure' : 'reads';
}

/** Of a read of a system value, through a deref or by its own intrinsic. */
export function effectOfSystemValue(instr: IntrinsicInstr): Effect {
  const deref = instr.srcCount > 0 ? instr.src(0) : undefined;
  const builtin = deref?.kind === 'deref' ? deref.data.variable?.builtin : instr.op.systemValue;
  return isVolatileIn(instr.block.fn.shader.stage, builtin) ? 'reads' : 'pure';
}
