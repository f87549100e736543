/**
 * A strict emulator of RDNA3 (gfx1100). It runs encoded bytes from the register values that a driver would
 * write, and shares no arithmetic with the compiler. A missing wait, an unmet hazard or an illegal operand stops the
 * run with an `EmulationError`. See docs/emulator.md.
 */
export { EmulationError } from './error.js';
export { dispatch, type ComputeState, type Extent } from './launch/compute.js';
export { PixelShader, type PixelPort, type PixelState } from './launch/pixel.js';
export type { ShaderState } from './launch/shader.js';
export type { ExportedGroup } from './launch/group-exports.js';
export { maxGroupVertices } from './launch/group.js';
export { HullShader, type HullState, type PatchGroup } from './launch/hull.js';
export type { DomainGroup, DomainPoint, GroupPrimitive, GroupState, PrimitiveGroup } from './launch/vertex.js';
export { VertexShader, type VertexGroup, type VertexState } from './launch/vertex.js';
export { Memory } from './memory/memory.js';
export type { Usage } from './meter.js';
export { Program } from './program.js';
export type { ImageState, SamplerState, TextureUnit } from './texture-unit.js';
export type { Machine, Row } from './wave.js';

export type { FormatName } from '../isa/formats.js';
export type { PixelInput, WaveSize } from '../isa/registers.js';
