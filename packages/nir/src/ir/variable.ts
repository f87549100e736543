import type { Bits, Type } from '@tepui/core';
import type { Builtin } from './builtins.js';
import type { VerbatimVariable } from './verbatim.js';

/**
 * Memory that a task or ray stage shares with the shaders that it starts. A mode that ends in `-in` is the other side
 * of its namesake. The instructions that start a shader may read and write it.
 */
// prettier-ignore
export const payloadModes = [
  'task-payload', 'ray-payload', 'ray-payload-in', 'hit-attribute', 'callable-data', 'callable-data-in',
] as const;

/**
 * Where storage lives. `uniform` holds OpenGL's loose uniforms, and all samplers, images and counters. `private` is
 * global to one invocation, and `local` to one call. A `param` is a reference to what the caller passes. `global` is
 * device memory, reached only through a cast.
 */
export const variableModes = [
  'input',
  'output',
  'system-value',
  'uniform',
  'ubo',
  'ssbo',
  'push-constant',
  'shared',
  'private',
  'local',
  'param',
  'global',
  'shader-record',
  ...payloadModes,
] as const;
/** Where a variable lives. */
export type VariableMode = (typeof variableModes)[number];

/** `default` is smooth, except that OpenGL's shade model decides for the built-in colours. */
export type Interpolation = 'default' | 'smooth' | 'flat' | 'noperspective' | 'explicit';
/** Where in a pixel an input is interpolated. */
export type Sampling = 'center' | 'centroid' | 'sample';

/** Storage that derefs lead into. */
export interface Variable {
  /** Need not be unique. A block's own name is that of its type. */
  name: string;
  type: Type;
  mode: VariableMode;
  builtin: Builtin | undefined;
  /** Of an input, an output, or a loose or opaque OpenGL uniform. */
  location: number | undefined;
  /** The `base` that `lower-io` gave it, in the driver's own units. It has none if that pass met no access to it. */
  driverLocation: number | undefined;
  /** The first 32-bit component of its location that an input or output uses. */
  component: number;
  /** The dual-source index of a fragment output, or the attachment index of a subpass input. */
  index: number;
  /** Front ends give OpenGL resources no `set`; linking then moves `binding` to `unit`, and assigns both. */
  set: number | undefined;
  binding: number | undefined;
  /** OpenGL's own binding point, once linking has assigned `set` and `binding`. */
  unit: number | undefined;
  /** In bytes: a counter's in its buffer, and after linking a loose uniform's in theirs. A shared variable has one once it is lowered, if a deref of it remains. */
  offset: number | undefined;
  interpolation: Interpolation;
  sampling: Sampling;
  patch: boolean;
  /** The outermost array index selects a vertex, and takes no locations. */
  perVertex: boolean;
  /** A mesh shader's output, whose outermost index then selects a primitive, or the fragment input that it feeds. */
  perPrimitive: boolean;
  /** How many array dimensions, after the vertex index, come from an array of input or output blocks. */
  blockDimensions: number;
  /** Locations between the elements of such an array, or 0 if this member's elements are contiguous. */
  blockStride: number;
  invariant: boolean;
  mediump: boolean;
  /** A set of `Access` bits. */
  access: number;
  /** A shared variable that is a structure with an explicit layout. All such start at the same byte, and so overlap. */
  sharedBlock: boolean;
  /** An image's format as GLSL spells it, such as `rgba8`. */
  format: string | undefined;
  /** The vertex stream of a geometry shader's output. */
  stream: number;
  /** Where transform feedback captures an output, if it has an offset. Each block of an array takes the next buffer. */
  xfbBuffer: number;
  xfbOffset: number | undefined;
  /** The value at the start of the invocation (of the call, for a local): its scalars in order, column by column. */
  initializer: readonly Bits[] | undefined;
  spirv: VerbatimVariable | undefined;
}

/** Whether it is shared memory that starts as zeros, which all invocations of the workgroup must bring about together. */
export function isZeroedShared({ mode, initializer }: Variable): boolean {
  return mode === 'shared' && initializer !== undefined && initializer.every((bits) => !bits);
}

/** A variable that is in no shader yet, with defaults for what `properties` leaves out. */
export function createVariable(name: string, type: Type, mode: VariableMode, properties?: Partial<Variable>): Variable {
  const variable: Variable = {
    name,
    type,
    mode,
    builtin: undefined,
    location: undefined,
    driverLocation: undefined,
    component: 0,
    index: 0,
    set: undefined,
    binding: undefined,
    unit: undefined,
    offset: undefined,
    interpolation: 'default',
    sampling: 'center',
    patch: false,
    perVertex: false,
    perPrimitive: false,
    blockDimensions: 0,
    blockStride: 0,
    invariant: false,
    mediump: false,
    access: 0,
    sharedBlock: false,
    format: undefined,
    stream: 0,
    xfbBuffer: 0,
    xfbOffset: undefined,
    initializer: undefined,
    spirv: undefined,
  };
  return properties ? Object.assign(variable, properties) : variable;
}
