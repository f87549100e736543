/** The instructions that the hardware lacks, each with the type of its payload. */
import { alu, type AluOp } from '@tepui/nir';
import { op, type Opcode } from '../isa/index.js';
import { rows } from '../isa/tables/define.js';
import type { Instr, Pseudo, VectorFormat } from './instr.js';

/** A change to the sign of a float: first `abs`, then `neg`. */
export interface SignChange {
  /** Where the sign is in the word. */
  readonly bit: number;
  readonly neg: boolean;
  readonly abs: boolean;
}

/** The instruction that sets SCC from two sources. */
export type ScalarTest = Opcode<'SOPC' | 'SOP2'>;

export interface Reduction {
  readonly opcode: Opcode<VectorFormat>;
  readonly identity: number;
  /** Each lane gets the total of its cluster, or the total of the lanes below it, with or without its own. */
  readonly kind: 'total' | 'inclusive' | 'exclusive';
  readonly clusterSize: number;
}

const describers = new Map<Opcode, (data: never) => string>();

/** It is made as the hardware's rows are, and has no field of its own, so that V8 sees rows of one shape only. */
function define<Data = undefined>(name: string, describe?: (data: Data) => string): Pseudo<Data> {
  const [row] = rows('SOPP', '=', 0, { [name]: -1 });
  if (describe) describers.set(row, describe);
  return row as Opcode<'SOPP'> as Pseudo<Data>;
}

export const pseudo = {
  /** The row of a copy, a phi, a spill and the other kinds that all targets share. */
  generic: define('generic'),
  /** Defines the registers that the hardware fills. */
  start: define('start'),
  /** Gives the 64-bit address of the constant data. */
  constantData: define('constant_data'),
  /** Works in either file. It is mostly folded into its users. */
  sign: define<SignChange>('sign', ({ bit, neg, abs }) => `${abs ? 'abs ' : ''}${neg ? 'neg ' : ''}bit:${bit}`),
  /** Tests sources 0 and 1, then picks source 2 if the test holds, or else source 3. */
  select: define<ScalarTest>('select', ({ name }) => name),
  /** Tests its sources, and goes to the first successor if the test fails. */
  branchUnless: define<ScalarTest>('branch_unless', ({ name }) => name),
  /** Combines a value across the lanes of the wave. A second result is an SGPR to work in. */
  reduce: define<Reduction>(
    'reduce',
    ({ opcode, kind, clusterSize }) => `${opcode.name} ${kind} cluster:${clusterSize}`,
  ),
  /**
   * In wave64, reads source 0 in the lane that source 1 numbers. Source 2 is set where that lane is in the same half of
   * the wave.
   */
  shuffle: define('shuffle'),
  /** Ends the wave if no lane is active. Unlike a branch, it leaves the rest of the shader in one block. */
  endIfNoLanes: define('end_if_no_lanes'),
  /** Asks for room for an NGG group's exports, as much as m0 says. */
  allocate: define('allocate'),
  /** Does nothing, but as a barrier keeps accesses in order. */
  fence: define('fence'),
  /** Waits for the accesses of shared memory that are in flight. */
  waitForShared: define('wait_for_shared'),
  /** Waits for those, and for all loads by lanes. */
  waitForLoads: define('wait_for_loads'),
  setFloatMode: define<FloatMode>('set_float_mode'),
} as const;

/** The words that follow the operands of a pseudo-instruction when it is printed. */
export const describePayload = ({ op: row, data }: Instr): string => describers.get(row)?.(data as never) ?? '';

/** How the lanes' values are combined, for each NIR operation that can reduce them. */
export const reductions = new Map<AluOp, Pick<Reduction, 'opcode' | 'identity'>>([
  [alu.iadd, { opcode: op.v_add_nc_u32, identity: 0 }],
  [alu.imul, { opcode: op.v_mul_lo_u32, identity: 1 }],
  [alu.imin, { opcode: op.v_min_i32, identity: 0x7fffffff }],
  [alu.imax, { opcode: op.v_max_i32, identity: 0x80000000 }],
  [alu.umin, { opcode: op.v_min_u32, identity: -1 }],
  [alu.umax, { opcode: op.v_max_u32, identity: 0 }],
  [alu.iand, { opcode: op.v_and_b32, identity: -1 }],
  [alu.ior, { opcode: op.v_or_b32, identity: 0 }],
  [alu.ixor, { opcode: op.v_xor_b32, identity: 0 }],
  [alu.fadd, { opcode: op.v_add_f32, identity: 0 }],
  [alu.fmul, { opcode: op.v_mul_f32, identity: 0x3f800000 }],
  [alu.fmin, { opcode: op.v_min_f32, identity: 0x7f800000 }],
  [alu.fmax, { opcode: op.v_max_f32, identity: 0xff800000 }],
]);

/** The fields of the MODE register, as `PGM_RSRC1` has them. */
export type FloatMode = Readonly<Record<'roundMode' | 'denormals32' | 'denormals16And64', number>>;
