/** What only Tepui's own packages use. */
export * from './index.js';

export { catalogue } from './catalogue.js';
export { optimizeForSize, prepareForSpirv } from './presets.js';
export { descriptorArrays, looseUniformBuffer } from './shared/descriptors.js';
export { ioBlockName, ioMemberType, movingIoMembers } from './shared/io-blocks.js';
