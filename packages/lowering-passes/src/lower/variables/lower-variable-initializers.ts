import { CompileError, memberCount, scalarCount, type Bits } from '@tepui/core';
import { Builder, definePass, features, intrinsics, Memory } from '@tepui/nir';
import type { DerefInstr, NirFunction, Shader, Variable } from '@tepui/nir';
import { buildElementLoop, isZeroedShared, valueShape } from '@tepui/nir/unstable';
import { zeroingFeatures, zeroSharedVariables } from './lower-shared-initializers.js';

/**
 * A uniform keeps its initializer: that is a default for the driver to upload, and no business of the shader's. Shared
 * variables that start as zeros are cleared as `lower-shared-initializers` does it, unless `shared` is off.
 */
export const lowerVariableInitializers = definePass({
  name: 'lower-variable-initializers',
  summary: 'Replaces the initializers of variables by stores at the start of the function.',
  defaults: { shared: true },
  looksFor: ({ shared }) => removed(shared).map((feature) => (shader: Shader) => feature.presentIn(shader)),
  removes: ({ shared }) => removed(shared),
  introduces: ({ shared }) => (shared ? zeroingFeatures() : [features.phis]),
  run(shader, { shared }) {
    const globals = shader.variables.filter((variable) => variable.mode !== 'uniform' && !isZeroedShared(variable));
    checkSize(shader, [...globals, ...shader.functions.flatMap(({ locals }) => locals)]);
    const progress = shader.functions.map((fn) => initialize(fn, fn.locals));
    progress.push(initialize(shader.entry, globals), shared && zeroSharedVariables(shader));
    return progress.includes(true);
  },
});

const removed = (shared: boolean) => [features.initializers, ...(shared ? [features.sharedInitializers] : [])];

/** Initializers become stores in the code, so their total size is limited. */
const mostScalars = 65_536;

function checkSize({ info: { file } }: Shader, variables: readonly Variable[]): void {
  const scalars = variables.reduce((sum, { initializer }) => sum + (initializer?.length ?? 0), 0);
  if (scalars <= mostScalars) return;
  const message = `initializers and constant tables hold ${scalars} scalars, but the limit is ${mostScalars}`;
  throw CompileError.of('limit', message, file === undefined ? undefined : { file, line: 0, column: 0 });
}

function initialize(fn: NirFunction, variables: readonly Variable[]): boolean {
  const initialized = variables.filter(({ initializer }) => initializer);
  const b = new Builder(fn).atStart(fn.body.first);
  for (const variable of initialized) {
    storeConstant(b, b.derefVar(variable), variable.initializer ?? [], 0);
    variable.initializer = undefined;
  }
  if (initialized.some(({ mode }) => mode === 'shared')) {
    b.intrinsic(intrinsics.barrier, [], { execution: 'workgroup', scope: 'workgroup', memory: Memory.shared });
  }
  return initialized.length > 0;
}

/** Takes scalars from position `start` on, and returns the position after the last. */
function storeConstant(b: Builder, deref: DerefInstr, scalars: readonly Bits[], start: number): number {
  const { type } = deref.data;
  const shape = valueShape(type);
  if (shape) {
    b.store(deref, b.constant(scalars.slice(start, start + shape.components), shape.bitSize));
    return start + shape.components;
  }
  if (type.kind === 'array' && type.specLength) {
    // A specialization constant sets the length, so the initializer can only repeat one element.
    buildElementLoop(b, type, (index) => storeConstant(b, b.derefArray(deref, index), scalars, start));
    return start + scalarCount(type);
  }
  let position = start;
  for (let i = 0; i < memberCount(type); i++) position = storeConstant(b, b.derefMember(deref, i), scalars, position);
  return position;
}
