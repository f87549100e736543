/** What `compile()` needs to check the linker's options before it starts. */
export * from '../linker/index.js';

export { resourceLimitShapes } from '../linker/limits.js';
