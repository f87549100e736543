/** Devices that spoil one stage's code or launch before they run it. */
import { createRdna3Device } from '../device.js';

export function tampered(stage, change) {
  const device = createRdna3Device();
  const changed = (shader) => (shader.stage === stage ? { ...shader, ...change(shader) } : shader);
  return { ...device, load: (program) => device.load({ ...program, shaders: program.shaders.map(changed) }) };
}

export const withRegisters = (stage, change) =>
  tampered(stage, ({ launch }) => ({
    launch: { ...launch, registers: { ...launch.registers, ...change(launch.registers) } },
  }));

const nop = 0xbf800000;

export const withoutWord = (stage, matches) =>
  tampered(stage, ({ code }) => ({
    code: new Uint8Array(new Uint32Array(code.slice().buffer).map((word) => (matches(word) ? nop : word)).buffer),
  }));
