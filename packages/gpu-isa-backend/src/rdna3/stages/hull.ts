/** The hull stage: a vertex shader and a tessellation control shader, merged. A group is one wave, of whole patches. */
import type { Shader, ShaderInfo } from '@tepui/nir';
import type { HullLaunch } from '../abi.js';
import type { Chip } from '../chip.js';
import { hullConfig, hullRsrc1, hullRsrc2, ldsGranule, packWord, sgpr, shaderStages, vgpr } from '../isa/index.js';
import { TessDomain, tessellatorMode, TessOutput, TessSpacing } from '../isa/index.js';
import type { ArgumentLayout, UserSgprs } from '../select/arguments.js';
import { FirstEntry, plainExit, secondEntry } from './merged.js';
import type { HardwareStage, LaunchBasis, SelectShader } from './stage.js';

function tessellator({ tessPrimitive = 'triangles', tessSpacing, tessWinding, tessPointMode }: ShaderInfo): number {
  const output = tessPointMode ? 'points' : tessPrimitive === 'isolines' ? 'lines' : (tessWinding ?? 'ccw');
  return packWord(tessellatorMode, {
    domain: TessDomain[tessPrimitive],
    spacing: TessSpacing[tessSpacing ?? 'equal'],
    output: TessOutput[output],
  });
}

export class HullStage implements HardwareStage {
  readonly waves = 1;
  /** Six more than a vertex shader's may go to the default levels. */
  readonly userSgprs: UserSgprs = { first: 8, least: 0, forResources: 19 };

  /** @param shaders The one that writes the patches is the last. */
  constructor(
    private readonly shaders: readonly Shader[],
    private readonly chip: Chip,
  ) {}

  select(selectShader: SelectShader): (basis: LaunchBasis) => HullLaunch {
    const { shaders } = this;
    const entry = new FirstEntry();
    shaders.forEach((shader, i) => selectShader(shader, i ? secondEntry : entry, plainExit));
    const { info } = shaders[shaders.length - 1];
    const { sharedSize: ldsBytes = 0, groupPrimitives: patches, patchVertices: inputVertices, outputVertices } = info;
    return ({ common, rsrc1, rsrc2, layout }) => {
      const registers = {
        PGM_RSRC1: packWord(hullRsrc1, rsrc1, { lsVgprCount: layout.has('instance-id') ? 3 : 0 }),
        PGM_RSRC2: packWord(hullRsrc2, rsrc2, { ldsSize: Math.ceil(ldsBytes / ldsGranule) }),
        VGT_SHADER_STAGES_EN: packWord(shaderStages, {
          ls: 1,
          hs: 1,
          dynamicHs: 1,
          hullWave32: +(this.chip.waveSize === 32),
        }),
        VGT_LS_HS_CONFIG: packWord(hullConfig, { patches, inputVertices, outputVertices }),
        VGT_TF_PARAM: tessellator(info),
      };
      return { stage: 'tess-control', ...common, vertexBuffers: entry.vertexBuffers, ldsBytes, registers };
    };
  }

  placeArguments(layout: ArgumentLayout): number {
    layout.place('ring-table-low', sgpr(0));
    layout.place('ring-table-high', sgpr(1));
    layout.place('patch-offset', sgpr(2));
    layout.place('wave-info', sgpr(3));
    layout.place('factor-offset', sgpr(4));
    layout.place('patch-id', vgpr(0));
    layout.place('control-point', vgpr(1));
    layout.place('vertex-id', vgpr(2));
    layout.place('instance-id', vgpr(5));
    return layout.has('instance-id') ? 6 : 3;
  }
}
