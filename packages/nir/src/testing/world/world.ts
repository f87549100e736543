/**
 * A made-up world for a program to run in, at any level of lowering. It is built from the declarations that the program
 * has before any pass, so that each later form of it meets the same data.
 */
import { basicStages, scalarCount, type Stage } from '@tepui/core';
import { takesDerivatives } from '../../interpreter/across-lanes.js';
import { Interpreter, UnimplementedError, type Host } from '../../interpreter/index.js';
import { defaultSubgroupSize } from '../../interpreter/machine.js';
import type { Instr } from '../../ir/instr.js';
import { is } from '../../ir/narrow.js';
import type { Shader, ShaderInfo } from '../../ir/shader.js';
import { someInstr } from '../../ir/walk.js';
import { intrinsics } from '../../ops/intrinsics.js';
import { Buffers } from './buffers.js';
import { Images, imageStep } from './images.js';
import { Run, type Variant } from './run.js';
import { textureStep } from './sampling.js';
import { hash, type Seed } from './seeds.js';
import { StageIo } from './stage-io.js';
import { setSystemValues } from './system-values.js';
import { Declarations, Varyings } from './varyings.js';

export type Program = readonly Shader[];

export interface Conditions {
  readonly seed: Seed;
  readonly maxSteps: number;
  readonly variant?: Variant;
  /** Runs each group of so many lanes on its own, from one barrier to the next. */
  readonly apart?: number;
}

/** What fixed function does for the shader, as it asks. */
// prettier-ignore
const modes: readonly (keyof ShaderInfo)[] = [
  'earlyFragmentTests', 'postDepthCoverage', 'inputPrimitive', 'outputPrimitive', 'outputVertices', 'invocations',
  'tessPrimitive', 'tessSpacing', 'tessWinding', 'tessPointMode',
];

const subgroupSizeOf = ({ info }: Shader): number => info.subgroupSize ?? defaultSubgroupSize;

function laneCount(shader: Shader): number {
  const { stage, info } = shader;
  const subgroupSize = Math.max(subgroupSizeOf(shader), defaultSubgroupSize);
  if (stage === 'compute') return info.workgroupSize?.reduce((product, size) => product * size) ?? subgroupSize;
  return stage === 'tess-control' ? (info.outputVertices ?? 1) : subgroupSize;
}

/** How many neighbouring lanes must run together. */
export function lockstepWidth(program: Program): number {
  const has = (test: (instr: Instr, stage: Stage) => boolean) =>
    program.some((shader) => someInstr(shader, (instr) => test(instr, shader.stage)));
  const needsSubgroup = (instr: Instr) =>
    is(instr, intrinsics.barrier)
      ? instr.data.execution === 'subgroup'
      : instr.kind === 'intrinsic' && instr.op.convergent && !instr.op.derivative && !instr.op.interpolatesAt;
  if (has(needsSubgroup)) return Math.max(4, ...program.map(subgroupSizeOf));
  return has((instr, stage) => (stage === 'fragment' || instr.kind !== 'tex') && takesDerivatives(instr)) ? 4 : 1;
}

/** Under most seeds half of a workgroup's subgroups run ahead of the others, which shows a missing barrier. */
function staggering(seed: Seed, lanes: number, subgroupSize: number): ((lane: number) => number) | undefined {
  const bits = Math.ceil(Math.log2(lanes / subgroupSize));
  if (bits <= 0) return undefined;
  const bit = (seed.id >> 1) % bits;
  return (lane) => ((Math.floor(lane / subgroupSize) >> bit) ^ seed.id) & 1;
}

export class World {
  readonly buffers: Buffers;
  private readonly images = new Images();
  private readonly declarations: readonly Declarations[];

  constructor(
    original: Program,
    private readonly implement: Host['implement'],
  ) {
    this.buffers = new Buffers(original);
    this.declarations = original.map((shader) => new Declarations(shader));
  }

  run(program: Program, conditions: Conditions): Run {
    const run = new Run(conditions.seed, conditions.variant, conditions.maxSteps);
    const { report, ...memory } = this.buffers.open(run);
    let previous: Varyings | undefined;
    for (const [index, shader] of program.entries()) {
      const varyings = new Varyings(
        run,
        this.declarations[index],
        previous,
        shader.stage === 'compute' ? 0 : laneCount(shader),
      );
      const helpers = this.runStage(shader, conditions, run, memory, varyings);
      varyings.report(index === program.length - 1, helpers);
      for (const mode of modes)
        run.results.set(`the ${shader.stage} shader's ${mode}`, { value: JSON.stringify(shader.info[mode] ?? false) });
      previous = varyings;
    }
    report();
    return run;
  }

  /** Returns which lanes are helpers at the end. */
  private runStage(
    shader: Shader,
    { seed, maxSteps, apart }: Conditions,
    run: Run,
    memory: Host,
    varyings: Varyings,
  ): Uint8Array {
    const { stage, variables, info } = shader;
    if (!basicStages.includes(stage)) throw new UnimplementedError(`there is no made-up world for the ${stage} stage`);
    const lanes = laneCount(shader);
    const isHelper = (lane: number): boolean => interpreter.helpers[lane] !== 0;
    const io = new StageIo(shader, run, varyings, this.buffers, isHelper);
    const resources = { run, images: this.images, isHelper };
    const host: Host = {
      ...memory,
      undefinedBits: (bitSize, isStray) => run.undefinedBits(bitSize, isStray),
      implement: (operation) => {
        const { instr } = operation;
        const own = this.implement?.(operation);
        if (instr.kind === 'tex') return own ?? textureStep(instr, operation, resources);
        return own ?? io.step(instr, operation) ?? imageStep(instr, operation, resources);
      },
    };
    const rank = apart
      ? (lane: number) => Math.floor(lane / apart)
      : staggering(seed, lanes, Math.max(subgroupSizeOf(shader), 4));
    const groups = apart ? Math.ceil(lanes / apart) : rank ? 2 : 1;
    const interpreter: Interpreter = new Interpreter(shader, host, {
      capacity: lanes,
      maxSteps: maxSteps * groups,
      rank,
    });

    for (const variable of variables) {
      if (variable.mode === 'uniform' && scalarCount(variable.type) > 0)
        interpreter.write(variable, 0, this.buffers.looseUniform(variable, seed));
    }
    if (stage === 'compute') {
      const along = (axis: number) => (seed.id % 3 === axis ? 2 : 1);
      interpreter.dispatch([along(0), along(1), along(2)]);
    } else {
      if (stage === 'fragment' && seed.hasHelpers)
        interpreter.helpers.forEach((_, lane, helpers) => (helpers[lane] = Number(hash(lane) < 0.2)));
      setSystemValues(interpreter, seed, lanes, stage === 'tess-control' ? lanes : (info.invocations ?? 1));
      interpreter.run(lanes);
    }
    run.steps += interpreter.steps;
    return interpreter.helpers;
  }
}
