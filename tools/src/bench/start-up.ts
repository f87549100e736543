import { inNewProcess, timeRow, type Row } from './measure.js';

const shader = JSON.stringify(`#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { vec4 values[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  values[i] = normalize(values[i]) * 2.0;
}
`);

const rounds = 30;

/** For each script, the best of its new processes, in milliseconds. They take turns, so a busy spell hits all alike. */
function costsOf(scripts: readonly string[]): { cpu: number; wall: number }[] {
  const best = scripts.map(() => ({ cpu: Infinity, wall: Infinity }));
  for (let round = 0; round < rounds; round++) {
    scripts.forEach((script, i) => {
      const { output, milliseconds } = inNewProcess(`${script}
        const { user, system } = process.cpuUsage();
        console.log((user + system) / 1000);
        process.exit();`);
      best[i] = { cpu: Math.min(best[i].cpu, Number(output)), wall: Math.min(best[i].wall, milliseconds) };
    });
  }
  return best;
}

/** From a cold start to the code of one small shader, beyond a bare `node`. The peer only goes as far as SPIR-V. */
export function startUp(): Row[] {
  // The peer's module has a `then` that yields the module itself, so awaiting it would never end.
  const peerScript = `
    import load from '@webgpu/glslang';
    load().compileGLSL(${shader}, 'compute');`;
  const ourScript = `
    import { compileOnDemand } from '@tepui/compiler/on-demand';
    await compileOnDemand({ sources: [{ name: 'small.comp', text: ${shader} }] });`;
  const [bare, peer, ours] = costsOf(['', peerScript, ourScript]);
  return [
    timeRow('A new process, one small shader, CPU time', ours.cpu - bare.cpu, peer.cpu - bare.cpu),
    timeRow('A new process, one small shader, wall time', ours.wall - bare.wall, peer.wall - bare.wall),
  ];
}
