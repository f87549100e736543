/**
 * A GPU in software. A `Device` runs compiled programs on plain typed arrays. The simulated devices share the
 * fixed-function stages (`raster/`) and the texture unit (`texture/`), and differ in how they execute a shader.
 */
export { UnsupportedByDevice } from './device.js';
export type * from './device.js';
export { createImage, createView, defaultSampler, levelExtent } from './resources.js';
export type * from './resources.js';
export { formatInfo, isFormat, type ChannelKind, type Format, type FormatInfo } from './texture/formats.js';
export { Texel } from './texture/texel.js';
export { createRdna3Device } from './rdna3/device.js';
export { createVc4Device } from './vc4/device.js';
export { createNirDevice, interpretStage, type StageOptions } from './nir/device.js';
