/** The part that Linux plays: it admits each program once, and checks and completes its uniforms for each draw. */
import { layOutUniforms, type StreamLayout } from '@tepui/gpu-isa-backend/unstable/vc4-emulator';
import type { Entry } from '@tepui/gpu-isa-backend/vc4';
import { EmulationError, Program } from '@tepui/gpu-isa-backend/vc4-emulator';
import { hasCubeStride } from './textures.js';

export interface LoadedProgram extends Pick<Entry, 'uniforms'> {
  readonly program: Program;
  readonly layout: StreamLayout;
}

const bufferAddresses = ['buffer-address', 'constant-data-address'];

function refuse(reason: string): never {
  throw new EmulationError(`Linux refuses the draw: ${reason}`);
}

/** @param threaded What the shader record says of it. */
export function loadProgram(code: Uint8Array, { offset, size, uniforms }: Entry, threaded = false): LoadedProgram {
  const program = new Program(code.subarray(offset, offset + size));
  if (program.isThreaded !== threaded) refuse('the shader record and the program disagree on threads');
  const layout = layOutUniforms(program);
  if (layout.uniformWords !== uniforms.length) refuse(`the stream must have ${layout.uniformWords} words`);
  const addresses = uniforms.filter((uniform) =>
    uniform.kind === 'texture-config' ? uniform.parameter === 0 : bufferAddresses.includes(uniform.kind),
  );
  if (addresses.length !== layout.lookups.length) refuse('it relocates one address for each lookup, and no other');
  return { program, layout, uniforms };
}

/** @param sizeAt How many bytes there are in the buffer object at an address. */
export function completeUniforms(
  { streamAddresses, lookups }: StreamLayout,
  stream: Int32Array,
  streamAddress: number,
  sizeAt: (address: number) => number,
): void {
  for (const word of streamAddresses) stream[word] = streamAddress;
  for (const { direct, words } of lookups) {
    const values = words.map((word) => stream[word]);
    if (direct && (values[1] >>> 0) + 4 > sizeAt(values[0])) refuse('a read of memory could leave its buffer');
    if (!direct && !hasCubeStride(values)) refuse('a cube map has no stride');
  }
}
