/** A fragment shader. Its VGPRs start with the inputs that `SPI_PS_INPUT_ENA` enables, in the order of its bits. */
import type { Shader } from '@tepui/nir';
import type { FragmentLaunch } from '../abi.js';
import type { Chip } from '../chip.js';
import { packWord, pixelControl, pixelInputs, pixelRsrc1, pixelRsrc2, vgpr } from '../isa/index.js';
import type { ArgumentLayout, UserSgprs } from '../select/arguments.js';
import { unsupported } from '../select/selection.js';
import { fragmentExit } from './fragment-exports.js';
import { FragmentEntry } from './fragment-inputs.js';
import type { HardwareStage, LaunchBasis, SelectShader } from './stage.js';

/** Bits of `SPI_PS_INPUT_ENA`. */
const perspectiveCentre = 0x2;
const anyPerspective = 0xf;
const anyBarycentrics = 0x7f;
const sampleCoverage = 0x4000;

export class FragmentStage implements HardwareStage {
  readonly waves = 1;
  readonly userSgprs: UserSgprs;
  private enabledInputs = 0;

  constructor(
    private readonly shader: Shader,
    private readonly chip: Chip,
  ) {
    this.userSgprs = { first: 0, least: chip.errata.leastUserSgprs, forResources: 22 };
  }

  select(selectShader: SelectShader): (basis: LaunchBasis) => FragmentLaunch {
    const entry = new FragmentEntry();
    const { inputs } = entry;

    const { dualSource, registers: exported } = selectShader(this.shader, entry, fragmentExit);
    return ({ common, rsrc1, rsrc2, layout }) => {
      const registers = {
        PGM_RSRC1: packWord(pixelRsrc1, rsrc1, { loadProvokingVertex: +layout.has('provoking-vertices') }),
        PGM_RSRC2: packWord(pixelRsrc2, rsrc2),
        SPI_PS_INPUT_ENA: this.enabledInputs,
        SPI_PS_INPUT_ADDR: this.enabledInputs,
        SPI_PS_IN_CONTROL: packWord(pixelControl, {
          attributeCount: inputs.length,
          wave32: +(this.chip.waveSize === 32),
        }),
        ...exported,
      };
      const perSample = this.shader.info.perSample ?? false;
      const innerCoverage = layout.has('inner-coverage');
      return { stage: 'fragment', ...common, inputs, perSample, innerCoverage, dualSource, registers };
    };
  }

  placeArguments(layout: ArgumentLayout): number {
    layout.place('primitive-mask', layout.userSgprCount);
    layout.place('provoking-vertices', layout.userSgprCount + 1);

    let enabled = 0;
    for (let bit = 0; bit < pixelInputs.length; bit++) if (layout.has(pixelInputs[bit][0])) enabled |= 1 << bit;
    // The driver chooses which of the two kinds of coverage the one register gets.
    if (layout.has('inner-coverage')) {
      if (enabled & sampleCoverage) throw unsupported(this.shader, 'reading both the sample mask and full coverage');
      enabled |= sampleCoverage;
    }
    // The hardware needs some barycentrics, and perspective ones to give w.
    if (!(enabled & (layout.has('w') ? anyPerspective : anyBarycentrics))) enabled |= perspectiveCentre;
    this.enabledInputs = enabled;

    let vgprs = 0;
    for (let bit = 0; enabled >> bit !== 0; bit++) {
      if (!((enabled >> bit) & 1)) continue;
      const [name, count] = pixelInputs[bit];
      if (name === 'sampleCoverage') layout.place('inner-coverage', vgpr(vgprs));
      for (let index = 0; index < count; index++) layout.place(name, vgpr(vgprs++), index);
    }
    return vgprs;
  }
}
