/**
 * The VideoCore IV target. It is written as an outside team would write one, on public exports alone.
 *
 * `lower/` holds its NIR passes, which leave scalar code with no branch but those that all lanes take. `select/` turns that into
 * operations, `schedule/` pairs them and gives them registers, and `isa/` encodes, decodes and prints the result.
 */
export type { Attribute, DescriptorPlace, Entry, FragmentLaunch, Launch, Uniform, Varying } from './abi.js';
export type { Vc4Options, VertexEntry, VertexLaunch } from './abi.js';
export type { ColorBuffer, CompareOp, CompiledState, TextureState } from './abi.js';
export { implicitVaryings } from './abi.js';
export { colorFormats, textureFormats, type ColorFormat, type FormatLayout, type TextureFormat } from './formats.js';
export { disassemble } from './isa/disassemble.js';
export { buildStencilSetup, buildTextureBorder, type StencilFace, type StencilOp } from './state-words.js';
export { vc4 } from './target.js';
export { buildTextureConfig, type TextureDescription } from './texture-config.js';
