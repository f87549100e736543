import { inNewProcess, timeRow, type Row } from './measure.js';

const shader = JSON.stringify(`#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { vec4 values[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  values[i] = normalize(values[i]) * 2.0;
}
`);

/** The best of five new processes, in milliseconds. */
function costOf(script: string): { cpu: number; wall: number } {
  const runs = Array.from({ length: 5 }, () =>
    inNewProcess(`${script}
      const { user, system } = process.cpuUsage();
      console.log((user + system) / 1000);
      process.exit();`),
  );
  return {
    cpu: Math.min(...runs.map(({ output }) => Number(output))),
    wall: Math.min(...runs.map(({ milliseconds }) => milliseconds)),
  };
}

/** From a cold start to the code of one small shader, beyond a bare `node`. The peer only goes as far as SPIR-V. */
export function startUp(): Row[] {
  const bare = costOf('');
  // The peer's module has a `then` that yields the module itself, so awaiting it would never end.
  const peer = costOf(`
    import load from '@webgpu/glslang';
    load().compileGLSL(${shader}, 'compute');`);
  const ours = costOf(`
    import { compileOnDemand } from '@tepui/compiler/on-demand';
    await compileOnDemand({ sources: [{ name: 'small.comp', text: ${shader} }] });`);
  return [
    timeRow('A new process, one small shader, CPU time', ours.cpu - bare.cpu, peer.cpu - bare.cpu),
    timeRow('A new process, one small shader, wall time', ours.wall - bare.wall, peer.wall - bare.wall),
  ];
}
