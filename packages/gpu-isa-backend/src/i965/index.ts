/**
 * The Ivy Bridge target. It is written as an outside team would write one, on public exports alone.
 *
 * `lower/` holds its NIR passes. `select/` makes machine SSA, scalar or vec4, `optimize/` improves it, and `/machine`
 * gives it registers. `finish/` then spells it out as instructions, which `isa/` encodes, compacts and prints.
 */
export type { Barycentric, CommonLaunch, ComputeLaunch, DescriptorPlace, FragmentLaunch, I965Options } from './abi.js';
export type { Kernel, Launch, PushedWord, SamplerState, Surface, VaryingSlot, VertexLaunch } from './abi.js';
export { disassemble } from './isa/print.js';
export { i965 } from './target.js';
