/** A compute shader has no inputs or outputs: only the ids of its workgroup and its invocations. */
import { CompileError } from '@tepui/core';
import type { Shader } from '@tepui/nir';
import type { ComputeLaunch } from '../abi.js';
import type { Chip } from '../chip.js';
import { computeRsrc1, computeRsrc2, ldsGranule, packWord, vgpr, workgroupVgprLimit } from '../isa/index.js';
import type { ArgumentLayout, UserSgprs } from '../select/arguments.js';
import type { Entry, Exit, HardwareStage, LaunchBasis, SelectShader } from './stage.js';

const axes = [0, 1, 2];
const entry: Entry = { mayHaveNoLanes: false };
const exit: Exit<undefined> = { end: () => undefined };

export class ComputeStage implements HardwareStage {
  readonly waves: number;
  readonly userSgprs: UserSgprs;
  private readonly size: ComputeLaunch['workgroupSize'];
  private readonly invocations: number;

  constructor(
    private readonly shader: Shader,
    private readonly chip: Chip,
  ) {
    this.size = shader.info.workgroupSize ?? [1, 1, 1];
    this.invocations = this.size[0] * this.size[1] * this.size[2];
    this.waves = Math.ceil(this.invocations / chip.waveSize);
    // Of 16 user SGPRs, it may need one for the push constants and three for the counts of workgroups.
    this.userSgprs = { first: 0, least: chip.errata.leastUserSgprs, forResources: 12 };
  }

  select(selectShader: SelectShader): (basis: LaunchBasis) => ComputeLaunch {
    selectShader(this.shader, entry, exit);
    return (basis) => this.describe(basis);
  }

  placeArguments(layout: ArgumentLayout): number {
    let next = layout.userSgprCount;
    for (const axis of axes) if (layout.has('workgroup-id', axis)) layout.place('workgroup-id', next++, axis);
    layout.place('workgroup-info', next);
    layout.place('local-ids', vgpr(0));
    return 1;
  }

  private describe({ common, rsrc1, rsrc2, layout }: LaunchBasis): ComputeLaunch {
    const { size: workgroupSize, invocations } = this;
    const { limits } = this.chip;
    const { sharedSize: ldsBytes = 0, file } = this.shader.info;
    const tooLarge = (message: string): CompileError =>
      CompileError.of('limit', message, file === undefined ? undefined : { file, line: 0, column: 0 });
    if (invocations > limits.workgroupInvocations)
      throw tooLarge(`the workgroup has ${invocations} invocations, and the limit is ${limits.workgroupInvocations}`);
    if (ldsBytes > limits.ldsBytes)
      throw tooLarge(`the shader needs ${ldsBytes} bytes of shared memory, and the limit is ${limits.ldsBytes}`);

    const lastAxis = workgroupSize.findLastIndex((size) => size > 1);
    const registers = {
      PGM_RSRC1: packWord(computeRsrc1, rsrc1, {
        wgpMode: +(common.vgprs > workgroupVgprLimit(this.waves, false, common.waveSize)),
      }),
      PGM_RSRC2: packWord(computeRsrc2, rsrc2, {
        workgroupIds: axes.reduce((mask, axis) => mask | (+layout.has('workgroup-id', axis) << axis), 0),
        workgroupInfo: +layout.has('workgroup-info'),
        localIds: Math.max(0, lastAxis),
        ldsSize: Math.ceil(ldsBytes / ldsGranule),
      }),
    };
    return { stage: 'compute', ...common, workgroupSize, ldsBytes, registers };
  }
}
