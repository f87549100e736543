/**
 * The reference interpreter. It runs a batch of invocations in lockstep, one operation at a time across all lanes, and
 * computes what is the same in every lane once. Lanes form subgroups of 32 and quads of 4; a workgroup is one batch,
 * whose subgroups take turns when one of them loops for long.
 *
 * It knows control flow, calls, arithmetic, variables, buffers, counters, derivatives, subgroup operations and
 * ray queries. What belongs to the hardware around a shader (textures, images, lowered inputs and outputs, geometry
 * and mesh emits), and any plug-in's intrinsics, its `Host` implements.
 */
export type { Column } from './column.js';
export type { DebugMessage } from './debug-printf.js';
export type { Host, Operation, Resource, Step } from './host.js';
export { Interpreter, type InterpreterOptions } from './interpreter.js';
export { InterpreterError, UnimplementedError, type Lanes } from './machine.js';
export { applyAtomic } from './memory.js';
export { asRegisterHardware } from './register-hardware.js';
export type { Triple } from './system-values.js';
export type { AccelerationStructure, RayGeometry, RayInstance } from './ray-traversal.js';
