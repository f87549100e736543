/** The features that the built-in passes and targets speak of. */
import { type BitSize, type Feature, type Payload } from '@tepui/core';
import { isSpecSized } from '@tepui/core/unstable';
import { callbacksOf } from './ir/callbacks.js';
import { computesVector } from './ir/census.js';
import type { Instr } from './ir/instr.js';
import { ownBitSize } from './ir/query.js';
import type { Shader } from './ir/shader.js';
import { stageMemory } from './ir/stage-memory.js';
import { isZeroedShared, variableModes, type Variable, type VariableMode } from './ir/variable.js';
import { someInstr } from './ir/walk.js';
import type { AluOp } from './ops/alu-op.js';
import { isVec } from './ops/alu.js';
import type { IntrinsicOp } from './ops/intrinsic-op.js';
import { intrinsics } from './ops/intrinsics.js';
import { defineFeature } from './pass.js';
import { finderOf } from './sought.js';

/** A feature that is present when any instruction passes `test`. */
export function instrFeature<Name extends string>(
  name: Name,
  test: (instr: Instr) => boolean,
  within?: Feature<Shader>,
): Feature<Shader, Name> {
  return defineFeature(name, (shader) => someInstr(shader, test), { within });
}

/** For each opcode, its features by bit size, with that of any size at 0. Optimisations ask for them all the time. */
const opcodeFeatures = new WeakMap<AluOp | IntrinsicOp, (Feature<Shader> | undefined)[]>();

/** An opcode, or an opcode at one bit size: for ALU opcodes their own size, for intrinsics that of the result. */
export function opcodeFeature(op: AluOp | IntrinsicOp, bitSize?: BitSize): Feature<Shader> {
  let bySize = opcodeFeatures.get(op);
  if (!bySize) opcodeFeatures.set(op, (bySize = []));
  return (bySize[bitSize ?? 0] ??= makeOpcodeFeature(op, bitSize));
}

function makeOpcodeFeature(op: AluOp | IntrinsicOp, bitSize: BitSize | undefined): Feature<Shader> {
  if (bitSize === undefined) return instrFeature(op.name, (instr) => instr.op === op);
  const sizeOf = (instr: Instr) => (instr.kind === 'alu' ? ownBitSize(instr) : instr.bitSize);
  const isPresent = (instr: Instr) => instr.op === op && sizeOf(instr) === bitSize;
  return instrFeature(`${op.name}@${bitSize}`, isPresent, opcodeFeature(op));
}

function someVariable(shader: Shader, test: (variable: Variable) => boolean): boolean {
  return shader.variables.some(test) || shader.functions.some((fn) => fn.locals.some(test));
}

/** Whether an instruction has a deref of `mode` as a source that names storage, rather than a resource. */
function accessesMode(instr: Instr, mode: VariableMode): boolean {
  if (instr.kind !== 'intrinsic' || instr.op === intrinsics.counter_atomic_deref) return false;
  if (instr.op.sources[0] !== 'deref' && instr.op !== intrinsics.copy_deref) return false;
  return instr.sources().some((source) => source.kind === 'deref' && source.data.mode === mode);
}

function usesResourceDeref(instr: Instr): boolean {
  if (instr.kind === 'tex') return instr.sources().some((source) => source.kind === 'deref');
  return (
    instr.kind === 'intrinsic' &&
    instr.op.sources.some((name, i) => isResourceSource(name) && instr.src(i).kind === 'deref')
  );
}

const maySpecialize = finderOf([intrinsics.load_spec_constant, 'cast']);
const isSpecializable = (instr: Instr) =>
  instr.op === intrinsics.load_spec_constant ||
  (instr.kind === 'deref' && instr.op === 'cast' && isSpecSized(instr.data.type));

const isResourceSource = (name: string) => name === 'buffer' || name === 'image' || name === 'structure';
const derefs = variableModes
  .filter((mode) => !stageMemory(mode))
  .map((mode) => [mode, instrFeature(`${mode}-derefs`, (instr) => accessesMode(instr, mode))]);

/** The features of NIR that passes and targets make claims about. See also `opcodeFeature`. */
export const features = Object.freeze({
  calls: instrFeature('calls', (instr) => instr.kind === 'call'),
  returns: instrFeature('returns', (instr) => instr.op === 'return'),
  /** Arithmetic on several channels at once. `mov` and `vec`, which only gather channels, do not count. */
  vectorAlu: instrFeature('vector-alu', (instr) => instr.kind === 'alu' && computesVector(instr.op, instr.components)),
  phis: instrFeature('phis', (instr) => instr.kind === 'phi'),
  vecs: instrFeature('vecs', (instr) => instr.kind === 'alu' && isVec(instr.op)),
  registers: defineFeature('registers', (shader) => someInstr(shader, ({ op }) => op === intrinsics.decl_reg), {
    fromPasses: true,
  }),
  /** Of two to four components. A wider one, such as a sparse texel, cannot be split. */
  vectorPhis: instrFeature(
    'vector-phis',
    (instr) => instr.kind === 'phi' && instr.components > 1 && instr.components <= 4,
  ),
  copies: instrFeature('copies', ({ op }) => op === intrinsics.copy_deref),
  /** Those of uniforms, which the driver applies, do not count, nor do `sharedInitializers`. */
  initializers: defineFeature('initializers', (shader) =>
    someVariable(
      shader,
      (variable) => variable.initializer !== undefined && variable.mode !== 'uniform' && !isZeroedShared(variable),
    ),
  ),
  /** Shared variables that start as zeros. */
  sharedInitializers: defineFeature('shared-initializers', ({ variables }) => variables.some(isZeroedShared)),
  /** Those of a shader with callbacks, which may share them with the entry point, do not count. */
  privateVariables: defineFeature(
    'private-variables',
    (shader) => shader.variables.some(({ mode }) => mode === 'private') && callbacksOf(shader).length === 0,
  ),
  specConstants: defineFeature(
    'spec-constants',
    (shader) =>
      shader.info.specWorkgroupSize !== undefined ||
      someVariable(shader, ({ type }) => isSpecSized(type)) ||
      (maySpecialize(shader) && someInstr(shader, isSpecializable)),
  ),
  /** For each mode that the basic stages have, loads, stores, copies and atomics through derefs of that mode. */
  derefs: Object.freeze(
    Object.fromEntries(derefs) as {
      [Mode in Exclude<VariableMode, Payload['kind'] | 'shader-record'>]: Feature<Shader, `${Mode}-derefs`>;
    },
  ),
  /** Buffers, images, textures and samplers that are named by a deref, and not yet by a handle. */
  resourceDerefs: instrFeature('resource-derefs', usesResourceDeref),
  counterDerefs: instrFeature('counter-derefs', ({ op }) => op === intrinsics.counter_atomic_deref),
  atomicCounters: instrFeature(
    'atomic-counters',
    ({ op }) => op === intrinsics.counter_atomic || op === intrinsics.counter_atomic_deref,
  ),
});
