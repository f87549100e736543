/**
 * The NGG stage, which feeds the rasterizer: a vertex or evaluation shader, perhaps merged with a geometry shader.
 * One that needs no other lane's work runs in passthrough mode: its wave also exports the primitives, as they came.
 */
import type { Shader } from '@tepui/nir';
import type { PrimitiveLaunch, Varying, VertexLaunch } from '../abi.js';
import type { Chip } from '../chip.js';
import { ExportTarget, geometryRsrc1, geometryRsrc2, ldsGranule, op, packWord, sgpr, vgpr } from '../isa/index.js';
import type { ArgumentLayout, UserSgprs } from '../select/arguments.js';
import { activateLanes } from '../select/lanes.js';
import type { Selection } from '../select/selection.js';
import { emitExport } from './export-formats.js';
import { groupRegisters, outputPrimitiveType } from './group-state.js';
import { FirstEntry, plainExit, secondEntry } from './merged.js';
import type { HardwareStage, LaunchBasis, SelectShader } from './stage.js';
import { vertexExit } from './vertex-exports.js';

class PassthroughEntry extends FirstEntry {
  override readonly mayHaveNoLanes = true;

  /** First the lanes that have a primitive export it. Then those that have a vertex run. */
  override activate({ b, args }: Selection): void {
    const waveInfo = args.get('wave-info');
    activateLanes(b, b.alu(op.s_lshr_b32, waveInfo, b.constant(8)));
    emitExport(b, ExportTarget.prim, [args.get('primitive')], true);
    activateLanes(b, waveInfo);
  }
}

export class VertexStage implements HardwareStage {
  readonly waves: number;
  readonly userSgprs: UserSgprs = { first: 8, least: 0, forResources: 22 };
  private readonly last: Shader;
  private readonly isTessellated: boolean;

  /** @param wanted What the fragment shader reads, if that is known. */
  constructor(
    private readonly shaders: readonly Shader[],
    private readonly chip: Chip,
    private readonly wanted: readonly Varying[] | undefined,
  ) {
    this.last = shaders[shaders.length - 1];
    this.isTessellated = shaders[0].stage === 'tess-eval';
    this.waves = Math.ceil((this.last.info.groupLanes ?? 1) / chip.waveSize);
  }

  select(selectShader: SelectShader): (basis: LaunchBasis) => VertexLaunch | PrimitiveLaunch {
    const { shaders, last } = this;
    const { groupLanes, sharedSize: ldsBytes = 0 } = last.info;
    const entry = groupLanes === undefined ? new PassthroughEntry() : new FirstEntry();
    const isMerged = shaders.length > 1;
    if (isMerged) selectShader(shaders[0], entry, plainExit);
    const { parameters, registers: exported } = selectShader(
      last,
      isMerged ? secondEntry : entry,
      vertexExit(this.wanted),
    );
    const { vertexBuffers } = entry;
    return ({ common, rsrc1, rsrc2, layout }) => {
      const registers = {
        PGM_RSRC1: packWord(geometryRsrc1, rsrc1, { gsVgprCount: this.primitiveVgprs(layout) - 1 }),
        PGM_RSRC2: packWord(geometryRsrc2, rsrc2, {
          esVgprCount: this.vertexVgprs(layout) - 1,
          readsPatches: +this.isTessellated,
          ldsSize: Math.ceil(ldsBytes / ldsGranule),
        }),
        ...exported,
        ...groupRegisters(shaders, layout, this.chip),
      };
      if (last.stage === 'vertex')
        return { stage: 'vertex', ...common, vertexBuffers, parameters, ldsBytes, registers };
      const stage = last.stage === 'geometry' ? 'geometry' : 'tess-eval';
      const withType = { ...registers, VGT_GS_OUT_PRIM_TYPE: outputPrimitiveType(last) };
      return { stage, ...common, vertexBuffers, parameters, ldsBytes, registers: withType };
    };
  }

  placeArguments(layout: ArgumentLayout): number {
    layout.place('ring-table-low', sgpr(0));
    layout.place('ring-table-high', sgpr(1));
    layout.place('wave-info', sgpr(3));
    layout.place('attribute-offset', sgpr(5));
    layout.place('primitive', vgpr(0));
    layout.place('vertex-id', vgpr(5));
    layout.place('instance-id', vgpr(8));
    if (this.last.info.groupLanes !== undefined) {
      layout.place('group-info', sgpr(2));
      [0, 1, 4].forEach((register, pair) => layout.place('corners', vgpr(register), pair));
      layout.place('primitive-id', vgpr(2));
      layout.place('invocation', vgpr(3));
    }
    if (this.isTessellated) {
      layout.place('patch-offset', sgpr(4));
      [5, 6].forEach((register, axis) => layout.place('tess-coord', vgpr(register), axis));
      layout.place('patch-in-group', vgpr(7));
      layout.place('patch-id', vgpr(8));
    }
    return 5 + this.vertexVgprs(layout);
  }

  /** How many VGPRs, from v0, the hardware must fill for a primitive. With six vertices it fills all five. */
  private primitiveVgprs(layout: ArgumentLayout): number {
    if (this.last.info.groupLanes === undefined) return 1;
    return layout.has('invocation') ? 4 : layout.has('primitive-id') ? 3 : 2;
  }

  /** How many, from v5, for a vertex. */
  private vertexVgprs(layout: ArgumentLayout): number {
    if (this.isTessellated) return layout.has('patch-id') ? 4 : 3;
    return layout.has('instance-id') ? 4 : 1;
  }
}
