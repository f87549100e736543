/** A vertex shader, as an NGG shader in passthrough mode: its wave also exports the primitives, as they came. */
import { intrinsics, is, type IntrinsicInstr, type Shader } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import type { Varying, VertexLaunch } from '../abi.js';
import { ExportTarget, geometryRsrc1, geometryRsrc2, op, packWord, sgpr, vgpr } from '../isa/index.js';
import type { ArgumentLayout, UserSgprs } from '../select/arguments.js';
import { activateLanes } from '../select/lanes.js';
import type { Selection } from '../select/selection.js';
import { emitExport } from './export-formats.js';
import type { Entry, HardwareStage, LaunchBasis, SelectShader } from './stage.js';
import { vertexExit } from './vertex-exports.js';
import { VertexFetch, type VertexBuffer } from './vertex-fetch.js';

class VertexEntry implements Entry {
  readonly mayHaveNoLanes = true;
  readonly vertexBuffers: VertexBuffer[] = [];
  private fetch: VertexFetch | undefined = undefined;

  /** First the lanes that have a primitive export it. Then those that have a vertex run. */
  activate({ b, args }: Selection): void {
    const waveInfo = args.get('wave-info');
    activateLanes(b, b.alu(op.s_lshr_b32, waveInfo, b.constant(8)));
    emitExport(b, ExportTarget.prim, [args.get('primitive')], true);
    activateLanes(b, waveInfo);
  }

  begin(s: Selection): void {
    this.fetch = new VertexFetch(s, this.vertexBuffers);
  }

  read(_: Selection, instr: IntrinsicInstr): readonly Operand[] | undefined {
    return is(instr, intrinsics.load_input) ? this.fetch?.load(instr) : undefined;
  }
}

export class VertexStage implements HardwareStage {
  readonly waves = 1;
  readonly userSgprs: UserSgprs = { first: 8, least: 0, forResources: 22 };

  /** @param wanted What the fragment shader reads, if that is known. */
  constructor(
    private readonly shader: Shader,
    private readonly wanted: readonly Varying[] | undefined,
  ) {}

  select(selectShader: SelectShader): (basis: LaunchBasis) => VertexLaunch {
    const entry = new VertexEntry();
    const { parameters, registers: exported } = selectShader(this.shader, entry, vertexExit(this.wanted));
    return ({ common, rsrc1, rsrc2, layout }) => {
      const registers = {
        PGM_RSRC1: packWord(geometryRsrc1, rsrc1),
        PGM_RSRC2: packWord(geometryRsrc2, rsrc2, { esVgprCount: layout.has('instance-id') ? 3 : 0 }),
        ...exported,
      };
      return { stage: 'vertex', ...common, vertexBuffers: entry.vertexBuffers, parameters, registers };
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
    return layout.has('instance-id') ? 9 : 6;
  }
}
