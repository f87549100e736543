/** The commands that stand in for other compilers. They have an entry apart from `tepui`, so as to start sooner. */
export { glslang } from './drop-in/glslang.js';
export { glslc } from './drop-in/glslc.js';
