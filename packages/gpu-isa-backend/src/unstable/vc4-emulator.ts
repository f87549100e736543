/** What the device of `@tepui/simulator` needs to play Linux. */
export * from '../vc4/emulator/index.js';

export { layOutUniforms, type StreamLayout } from '../vc4/emulator/linux.js';
