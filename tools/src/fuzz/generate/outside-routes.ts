/** The routes through programs that we did not write: glslang, spirv-opt and the system's Vulkan driver. */
import { compile } from '@tepui/compiler';
import { createVulkanDevice } from '@tepui/shader-runner';
import { createNirDevice, createRdna3Device, type Device } from '@tepui/simulator';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { spirvTool } from '../../conformance/suite.js';
import { route, type Route } from './routes.js';

export function outsideRoutes(scratch: string): Route[] {
  const file = join(scratch, 'glslang.spv');
  let latest: { text: string; bytes: Uint8Array } | undefined;
  const glslang = (text: string): Uint8Array => {
    if (latest?.text === text) return latest.bytes;
    execFileSync('glslangValidator', ['--stdin', '-S', 'comp', '-V', '-o', file], { input: text });
    return (latest = { text, bytes: new Uint8Array(readFileSync(file)) }).bytes;
  };
  const optimized = (text: string): Uint8Array =>
    execFileSync(spirvTool('spirv-opt'), ['-O', '--scalar-block-layout', '-', '-o', '-'], { input: glslang(text) });
  const reading = (name: string, device: Device, produce: (text: string) => Uint8Array): Route => ({
    name,
    device,
    compile: (text) => compile({ ...device.compileOptions(), sources: [{ name, bytes: produce(text) }] }),
  });

  const vulkan = createVulkanDevice();
  const ours = route('vulkan', vulkan);
  const theirs = (text: string) => {
    const { reflection, shaders } = route('', vulkan, { optimize: false }).compile(text);
    return { reflection, shaders: shaders.map((shader) => Object.assign(shader, { code: glslang(text) })) };
  };
  return [
    { name: 'glslang, then vulkan', device: vulkan, compile: theirs },
    ours,
    reading('glslang, then nir', createNirDevice(), glslang),
    reading('spirv-opt, then rdna3', createRdna3Device(), optimized),
  ];
}
