/**
 * Our prologues and descriptor loads against RADV's. One device launches its code and ours, with descriptors in the
 * same places, and the two must write the same values.
 */
import { compile } from '@tepui/compiler';
import { defaultAddressHigh, type WaveSize } from '@tepui/gpu-isa-backend/rdna3';
import { createRdna3Device } from '@tepui/simulator';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { radvCode } from '../../bench/peers.js';
import type { AbiProgram } from '../aco/launch-parts.js';
import { abiPrograms } from '../aco/programs.js';
import { attempt, type Suite } from '../suite.js';

/** The two compilers order and fuse float operations differently. */
const tolerance = 1e-3;

function check({ name, sources, bindings, radvLaunches, run }: AbiProgram, scratch: string, waveSize: WaveSize): void {
  const files = Object.entries(sources).map(([stage, text]) => ({ name: join(scratch, `${name}.${stage}`), text }));
  const modules = files.map((file) => {
    writeFileSync(file.name, file.text);
    execFileSync('glslangValidator', ['-V', '--target-env', 'vulkan1.1', file.name, '-o', `${file.name}.spv`]);
    return `${file.name}.spv`;
  });
  const device = createRdna3Device({ setLayouts: [{ set: 0, bindings }], waveSize, patchControlPoints: 3 });
  const ours = compile({ sources: files, api: 'vulkan', validate: true, ...device.compileOptions() });

  const descriptors = bindings.map((binding) => ({ set: 0, ...binding }));
  const common = {
    waveSize,
    descriptors,
    pushConstantBytes: 0,
    addressHigh: defaultAddressHigh,
    vgprs: 32,
    scratchBytesPerLane: 0,
  };
  const launches = radvLaunches(common);
  const shaders = radvCode(modules, waveSize).map((code, index) => ({
    ...ours.shaders[index],
    code,
    launch: launches[index],
  }));

  const expected = run(device.load({ ...ours, shaders }));
  if (new Set(expected).size < 30) throw new Error("RADV's code wrote next to nothing");
  run(device.load(ours)).forEach((value, index) => {
    if (Math.abs(value - expected[index]) <= tolerance) return;
    throw new Error(`value ${index} is ${value}, where RADV's code gives ${expected[index]}`);
  });
}

export const acoAbi: Suite = {
  name: 'aco-abi',
  run: ({ scratch }) =>
    abiPrograms.flatMap((program) =>
      (program.waveSizes ?? ([32, 64] as const)).map((size) =>
        attempt(`${program.name}, wave${size}`, () => check(program, scratch, size)),
      ),
    ),
};
