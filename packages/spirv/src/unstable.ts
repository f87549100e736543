/** What only Tepui's own front end and back end use. */
export * from './index.js';

export { hasResult } from './binary.js';
export { disassembleInstruction } from './disassemble.js';
export { isEnumerant, isMask, nameOfValue, OperandCursor, opWithNumber } from './grammar.js';
export { abstractDeclarations } from './abstract-types.js';
export { smallFloatEncodings } from './small-floats.js';
export { rayBuiltins, rayExtensions, stageStorageClasses } from './ray-names.js';
export { sizedFloatModes } from './float-modes.js';
export { countedLoopControls } from './loop-controls.js';
