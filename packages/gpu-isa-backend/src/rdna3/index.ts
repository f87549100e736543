/**
 * The target for RDNA3 (gfx1100). `target.ts` has its NIR pipeline, with its own passes in `lower/`, and
 * `generate.ts` the phases from there: `select/` and `stages/` make the machine SSA of `ssa/`, `optimize/` improves it,
 * `allocate.ts` gives it registers, and `finish/` turns it into the physical instructions of `isa/`. `chip.ts` describes
 * the chip, and `abi.ts` is the contract with a driver.
 */
export type { BindingLayout, DescriptorAddress, DescriptorRequest, Format, Rdna3Options, SetLayout } from './abi.js';
export type { CommonLaunch, ComputeLaunch, DescriptorPlace, FragmentInput, FragmentLaunch, Launch } from './abi.js';
export type { GroupLaunch, GroupRegisters, HullLaunch, NggLaunch, PrimitiveLaunch } from './abi.js';
export type { UserSgpr, Varying, VertexAttribute, VertexLaunch } from './abi.js';
export {
  attributeRingOffset,
  combinedSamplerOffset,
  defaultAddressHigh,
  descriptorBytes,
  patchRingOffset,
  primitiveTypes,
  tessFactorRingOffset,
} from './abi.js';
export { buildAttributeRingDescriptor, buildBufferDescriptor } from './descriptor-builders.js';
export { buildImageDescriptor, buildNullDescriptor, buildSamplerDescriptor } from './descriptor-builders.js';
export type { BufferDescription, ImageDescription, SamplerDescription } from './descriptor-builders.js';
export type { FormatName } from './isa/formats.js';
export type { WaveSize } from './isa/registers.js';
export { chooseWaveSize } from './lower/choose-wave-size.js';
export { lowerAddresses } from './lower/lower-addresses.js';
export { lowerArguments } from './lower/lower-arguments.js';
export { lowerDescriptors, type DescriptorOptions } from './lower/lower-descriptors.js';
export { lowerGroups } from './lower/lower-groups.js';
export { lowerNonUniform } from './lower/lower-non-uniform.js';
export { rdna3 } from './target.js';
