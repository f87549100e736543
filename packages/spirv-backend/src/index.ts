/**
 * NIR to SPIR-V: the back end of a driver that is layered on Vulkan.
 *
 * A module is built as a graph of instructions (`module/`), of which only what is needed is written; so emission
 * never asks whether something will be used. `function/` gives NIR's untyped values their types and lays out control
 * flow, `instructions/` maps opcodes by topic, and `idioms/` finds again what SPIR-V has single instructions for.
 */
export { spirvTarget, type SpirvLaunch, type SpirvTargetOptions } from './target.js';
export type { SpirvEnv, SpirvVersion } from './environment.js';
export type { DepthSwizzle } from './lower-depth-swizzles.js';
export type { Patch } from './passthrough-control.js';
