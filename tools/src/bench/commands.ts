/** `tepui-glslc` as a build meets it: a new process for each call, in wall time, in turns with glslc. */
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../build/packages.js';
import type { BenchContext, Row } from './measure.js';
import { medianRow, wallMilliseconds } from './turns.js';

type CommandLine = readonly [program: string, ...args: string[]];

const ours = [process.execPath, join(root, 'packages/cli/bin/tepui-glslc.js'), '-O'] as const;
const glslc = [join(process.env.SHADERC_PREFIX ?? join(root, '.cache/shaderc'), 'bin/glslc'), '-O'] as const;

const shaderCount = 45;
const rounds = 15;

/** A folder with the GLSL of the Vulkan samples, and caches of its own that start empty. */
class Build {
  readonly folder = mkdtempSync(join(tmpdir(), 'tepui-bench-'));
  readonly files: string[] = [];

  constructor(shared: string, copies = 1) {
    const samples = join(shared, 'corpus/vulkan-samples/glsl');
    const paths = readdirSync(samples, { recursive: true, encoding: 'utf8' });
    for (let copy = 0; copy < copies; copy++) {
      for (const path of paths.filter((each) => /\.(vert|tesc|tese|geom|frag|comp)$/.test(each)).sort()) {
        // Outputs are named after the file alone.
        const name = `${copy}-${path.replace(/[\\/]/g, '-')}`;
        copyFileSync(join(samples, path), join(this.folder, name));
        this.files.push(name);
      }
    }
  }

  time([program, ...args]: CommandLine): number {
    const env = { ...process.env, XDG_CACHE_HOME: join(this.folder, 'user'), TEPUI_CACHE_DIR: '' };
    return wallMilliseconds(() => execFileSync(program, args, { cwd: this.folder, env, stdio: 'pipe' }));
  }

  /** The times of each side, which runs once before, to fill the caches. */
  inTurns(count: number, sidesOf: (round: number) => readonly CommandLine[]): number[][] {
    for (const side of sidesOf(0)) this.time(side);
    const times = sidesOf(0).map((): number[] => []);
    for (let round = 0; round < count; round++) {
      sidesOf(round).forEach((side, index) => times[index].push(this.time(side)));
    }
    return times;
  }

  measure(rowsOf: (build: Build) => Row[]): Row[] {
    try {
      return rowsOf(this);
    } finally {
      rmSync(this.folder, { recursive: true });
    }
  }
}

export function commandTime({ shared }: BenchContext): Row[] {
  return new Build(shared).measure((build) => {
    const step = build.files.length / shaderCount;
    const files = Array.from({ length: shaderCount }, (_, index) => build.files[Math.floor(index * step)]);
    const firstEver = build.time([...ours, files[0]]);
    const [one, peerOne, bare] = build.inTurns(shaderCount, (round) => [
      [...ours, files[round]],
      [...glslc, files[round]],
      [process.execPath, '--eval', '0'],
    ]);
    const [many, peerMany, again] = build.inTurns(rounds, () => [
      [...ours, '-c', ...files],
      [...glslc, '-c', ...files],
      [...ours, '-c', ...files, '--cache-dir', 'cache'],
    ]);
    return [
      medianRow('One shader in a new process, against glslc -O', one, peerOne),
      medianRow(`${shaderCount} shaders in one new process, against glslc -O -c`, many, peerMany),
      medianRow('A second build of those, from the cache', again, peerMany),
      medianRow('Node alone, against glslc -O on one shader', bare, peerOne),
      medianRow('One shader in the first run after an install', [firstEver], peerOne),
    ];
  });
}

export function commandThreads({ shared }: BenchContext): Row[] {
  return [1, 4].flatMap((copies) =>
    new Build(shared, copies).measure((build) => {
      const line = [...ours, '--target-env=vulkan1.2', '-c', ...build.files] as const;
      const [chosen, alone] = build.inTurns(5, () => [line, [...line, '-j1']]);
      return [medianRow(`${build.files.length} shaders in one call, against one thread`, chosen, alone)];
    }),
  );
}
