/** The hardware's layouts and numbers, for the device of `@tepui/simulator`. A driver has headers of its own for them. */
export * from '../rdna3/emulator/index.js';

export { packFields, readField } from '../rdna3/isa/bit-fields.js';
export { bufferDescriptor, firstImageType, imageDescriptor } from '../rdna3/isa/descriptors.js';
export { Channel, RangeCheck, Wrap } from '../rdna3/isa/descriptors.js';
export { formatNumber } from '../rdna3/isa/formats.js';
export { Dim, ExportTarget } from '../rdna3/isa/instruction.js';
export { computeRsrc1, computeRsrc2, depthShaderControl, pixelControl, pixelRsrc1 } from '../rdna3/isa/registers.js';
export { exportedShadingRate, ExportFormat, vertexExportConfig, vertexOutputControl } from '../rdna3/isa/registers.js';
export * from '../rdna3/isa/group-registers.js';
