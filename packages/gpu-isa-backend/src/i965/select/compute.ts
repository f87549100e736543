/** A compute shader. g0 has the workgroup's id, and each thread's local ids are among its pushed constants. */
import { byIntrinsic, intrinsics, is, someInstr, type IntrinsicInstr, type Shader } from '@tepui/nir';
import type { CommonLaunch, ComputeLaunch } from '../abi.js';
import { ivyBridge } from '../chip.js';
import type { Mode } from '../operation.js';
import { checkLimit } from '../unsupported.js';
import { Emitter } from './emitter.js';
import { constant, ref, type Ref } from './refs.js';
import { scalarIntrinsic } from './scalar.js';
import { Selection, type Result } from './selection.js';
import type { Tables } from './tables.js';

export type ComputeInterface = Omit<ComputeLaunch, keyof CommonLaunch>;

export const invocationsOf = ({ workgroupSize: [x, y, z] }: ComputeInterface): number => x * y * z;

export function surveyCompute(shader: Shader): ComputeInterface {
  const { workgroupSize = [1, 1, 1], sharedSize: sharedBytes = 0 } = shader.info;
  const usesBarrier = someInstr(
    shader,
    (instr) => is(instr, intrinsics.barrier) && instr.data.execution === 'workgroup',
  );
  const layout = { stage: 'compute', workgroupSize, sharedBytes, usesBarrier } as const;
  checkLimit(shader, 'bytes of shared memory', sharedBytes, ivyBridge.sharedBytes);
  checkLimit(shader, 'invocations in a workgroup', invocationsOf(layout), 16 * ivyBridge.threadsInWorkgroup);
  return layout;
}

const axes = [0, 1, 2];
const workgroupIdWords = [1, 6, 7];

export class ComputeSelection extends Selection {
  protected readonly inputRegisters = 0;

  constructor(shader: Shader, tables: Tables, mode: Mode) {
    super(shader, new Emitter(mode, tables, 1));
  }

  protected stageIntrinsic(instr: IntrinsicInstr): Result {
    return (ComputeSelection.handlers.get(instr.op) ?? scalarIntrinsic)(this, instr);
  }

  protected end(): undefined {
    this.e.act('end-thread');
  }

  private localId(axis: number): Ref {
    if (this.shader.info.workgroupSize?.[axis] === 1) return constant(0);
    return this.e.pushedRegister(Array.from({ length: 16 }, (_, channel) => ({ kind: 'local-id', axis, channel })));
  }

  private static readonly handlers = byIntrinsic<ComputeSelection, Result>({
    load_workgroup_id: () => workgroupIdWords.map((word) => ref('uniform', 4 * word)),
    load_num_workgroups: ({ e }) => axes.map((axis) => e.word({ kind: 'workgroup-count', axis })),
    load_local_invocation_id: (s) => axes.map((axis) => s.localId(axis)),
  });
}
