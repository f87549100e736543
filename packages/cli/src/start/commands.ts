/** The entry of the scripts. Each command loads only its own code. */
import type { Job } from '../drop-in/translate.js';

export { allowJitTuning } from '../tune-jit.js';

export const main = async (args: readonly string[]) => (await import('../index.js')).main(args);
export const glslc = async (args: readonly string[]) => (await import('../drop-in/glslc.js')).glslc(args);
export const glslang = async (args: readonly string[]) => (await import('../drop-in/glslang.js')).glslang(args);
export const translate = async (job: Job) => (await import('../drop-in/translate.js')).translate(job);
