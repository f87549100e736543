/** Runs the machine code that the page lists, on its emulator. */
import type { CompiledProgram } from '@tepui/compiler';
import { createImage, createRdna3Device, createVc4Device, drawCall, type Device } from '@tepui/simulator';
import type { TargetName } from '../../state/state.js';
import type { Picture } from '../report.js';
import { bindingsFor } from './bindings.js';
import { geometryFor } from './geometry.js';

const devices: Partial<Record<TargetName, () => Device>> = { rdna3: createRdna3Device, vc4: createVc4Device };

export function drawPicture(target: TargetName, program: CompiledProgram | undefined, size = 224): Picture {
  if (!program) return { reason: 'There is no code to run.' };
  if (program.shaders.at(-1)?.stage !== 'fragment') return { reason: 'Only a fragment shader draws a picture.' };
  const device = devices[target]?.();
  if (!device) return { reason: 'SPIR-V is not machine code. Choose rdna3 or vc4 for a picture.' };
  try {
    return { size, pixels: asShown(draw(device, target, program, size), size, program.reflection.api === 'opengl') };
  } catch (error) {
    return { reason: `The emulator stopped: ${error instanceof Error ? error.message : String(error)}` };
  }
}

function draw(device: Device, target: TargetName, program: CompiledProgram, size: number): Uint8Array {
  const { reflection } = program;
  const { shaders, attributes, count } = geometryFor(target, program);
  const extent = { width: size, height: size };
  const color = createImage({ format: 'rgba8unorm', ...extent });
  const depth = createImage({ format: 'depth32float', ...extent });
  new Float32Array(depth.levels[0].buffer).fill(1);
  const call = drawCall({
    ...bindingsFor(reflection, size),
    attributes,
    count,
    framebuffer: { ...extent, colors: [color], depth },
    raster: {
      nearZ: reflection.api === 'opengl' ? -1 : 0,
      frontFace: 'clockwise',
      depthTest: { compare: 'less-equal', write: true },
    },
  });
  device.load({ reflection, shaders }).draw(call);
  return color.levels[0];
}

/** As a screen shows it: with no alpha, and for OpenGL with row 0 at the bottom. */
function asShown(texels: Uint8Array, size: number, flipped: boolean): Uint8ClampedArray<ArrayBuffer> {
  const pixels = new Uint8ClampedArray(texels.length);
  const stride = 4 * size;
  for (let row = 0; row < size; row++) {
    pixels.set(texels.subarray(row * stride, (row + 1) * stride), (flipped ? size - 1 - row : row) * stride);
  }
  for (let alpha = 3; alpha < pixels.length; alpha += 4) pixels[alpha] = 255;
  return pixels;
}
