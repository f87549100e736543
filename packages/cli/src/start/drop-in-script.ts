/** The entry of the scripts for `tepui-glslc` and `tepui-glslang`. */
export { glslang, glslc } from '../drop-in.js';
export { translate } from '../drop-in/translate.js';
export { allowJitTuning } from '../tune-jit.js';
