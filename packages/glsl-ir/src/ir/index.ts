export type * from './expression.js';
export type * from './intrinsic.js';
export type * from './shader.js';
export type * from './statement.js';
export * from './variable.js';
export * from './visit.js';
export * from './non-uniform.js';
