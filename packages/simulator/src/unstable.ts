/** What only `@tepui/shader-runner` uses, to fill and read its textures. */
export * from './index.js';

export { levelExtent } from './resources.js';
export { isFormat } from './texture/formats.js';
export { Texel } from './texture/texel.js';
