/** What only `@tepui/compiler` uses. Its tests check, from the lists, that nothing in a module is dropped in silence. */
export * from './index.js';

export { spirvFrontEnd } from './translate.js';
export { appliedDecorations, hintDecorations } from './module/decorations.js';
export { executionModeNames } from './module/execution-modes.js';
