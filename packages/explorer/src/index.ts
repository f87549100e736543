/**
 * A web page that shows a shader's way through the compiler. What is exported here only serves or copies its files,
 * which the build makes from three folders: `state/` is what a link holds, `worker/` runs the compiler and the
 * emulators away from the page's thread, and `page/` shows what they report.
 */
export { serveExplorer, type ExplorerServer } from './serve.js';
export { writeExplorer, type ExplorerOptions } from './site.js';
export type { TargetName } from './state/targets.js';
