/** Runs pixel waves. Each holds quads of one primitive: up to eight, or sixteen in wave64. */
import {
  EXEC,
  ExportFormat,
  ExportTarget,
  pixelInputs,
  pixelRsrc1,
  readField,
  type PixelInput,
} from '../../isa/index.js';
import { signExtend } from '../alu/bits.js';
import { bitsOfSingle, halfFromBits } from '../alu/floats.js';
import { stop } from '../error.js';
import { laneCount, poison, Row, type Machine, type Wave } from '../wave.js';
import { createWave, runAlone, userSgprs, type ShaderState } from './shader.js';

/** The registers that a driver writes for a fragment shader. */
export interface PixelState extends ShaderState {
  /** `SPI_PS_INPUT_ENA` says which inputs are written, and `SPI_PS_INPUT_ADDR` which take up VGPRs. */
  readonly inputEnable: number;
  readonly inputAddress: number;
  /** `NUM_INTERP` of `SPI_PS_IN_CONTROL`. */
  readonly attributeCount: number;
  /** `SPI_SHADER_COL_FORMAT` and `SPI_SHADER_Z_FORMAT`. */
  readonly colorFormat: number;
  readonly depthFormat: number;
  /** `KILL_ENABLE` of `DB_SHADER_CONTROL`. */
  readonly mayKill: boolean;
  /** Its `PRIMITIVE_ORDERED_PIXEL_SHADER`. */
  readonly isOrdered?: boolean;
}

/** The rasterizer's side of a pixel wave. A row has the wave's lanes from `firstLane` on, which is 0 or 32. */
export interface PixelPort {
  /** Fills the lanes of one VGPR of an input. */
  input(name: PixelInput, component: number, row: Row, firstLane: number): void;
  /** Takes a channel of a colour export (0 to 7) or of depth (8), as 32-bit floats or integers. */
  output(target: number, channel: number, row: Row, firstLane: number): void;
}

/** Arbitrary, but not zero, so that a shader must put it in M0. */
const primitiveMask = 0x0180;
/** In the primitive mask: every quad of the wave is fully covered. */
const fullyCovered = 1 << 31;
const barycentricInputs = 0x7f;

/** In such a wave the hardware skips a centroid whose centre it gives too. */
const centreOf: Partial<Record<PixelInput, PixelInput>> = {
  perspectiveCentroid: 'perspectiveCentre',
  linearCentroid: 'linearCentre',
};

/** The first lane of each quad that has a lane of `lanes`. */
const quadsOf = (lanes: number): number => (lanes | (lanes >>> 1) | (lanes >>> 2) | (lanes >>> 3)) & 0x11111111;

/** The channel that each word of a 32-bit export feeds, by format. */
const wideChannels: Partial<Record<number, readonly number[]>> = {
  [ExportFormat.r32]: [0],
  [ExportFormat.gr32]: [0, 1],
  [ExportFormat.ar32]: [0, 3],
  [ExportFormat.abgr32]: [0, 1, 2, 3],
};

/** The other formats pack four channels into two words. */
const widen: Partial<Record<number, (half: number) => number>> = {
  [ExportFormat.float16]: (half) => bitsOfSingle(halfFromBits(half)),
  [ExportFormat.unorm16]: (half) => bitsOfSingle(half / 0xffff),
  [ExportFormat.snorm16]: (half) => bitsOfSingle(Math.max(signExtend(half, 16) / 0x7fff, -1)),
  [ExportFormat.uint16]: (half) => half,
  [ExportFormat.sint16]: (half) => signExtend(half, 16),
};

/** What 32 lanes of a wave have exported. */
class HalfExports {
  /** What went to the first dual-source target, until the second has come too. */
  evenPixels: (Int32Array | undefined)[] | undefined = undefined;
  done = false;
  /** The lanes of the last export, and those that every export so far has had. */
  surviving: number;
  complete: number;

  constructor(readonly coverage: number) {
    this.surviving = this.complete = coverage;
  }
}

/** Runs waves of a fragment shader for a rasterizer. */
export class PixelShader {
  /** P0, P10 and P20 of each channel of each attribute, which the caller sets for each primitive. */
  readonly parameters: Int32Array;
  /** Which of P0, P1 and P2 is the API's first vertex, which the caller sets for each primitive. */
  firstVertex = 0;
  /** Whether the primitive covers only some samples of one of the wave's pixels, which the caller sets for each wave. */
  splitsPixels = false;
  private readonly wave: Wave;
  private readonly scalars: Int32Array;
  private readonly inputs: { readonly name: PixelInput; readonly component: number; readonly vgpr: number }[] = [];
  private halves: HalfExports[] = [];
  private hasAwaitedOverlaps = false;

  constructor(
    machine: Machine,
    private readonly state: PixelState,
    private readonly port: PixelPort,
  ) {
    const { inputEnable, inputAddress, attributeCount, colorFormat } = state;
    if (inputEnable & ~inputAddress) stop('SPI_PS_INPUT_ENA enables an input that SPI_PS_INPUT_ADDR lacks');
    if (!(inputEnable & barycentricInputs)) stop('SPI_PS_INPUT_ENA must enable a barycentric input');
    if (colorFormat !== 0 && (colorFormat >>> 0).toString(16).includes('0'))
      stop('SPI_SHADER_COL_FORMAT has a gap, but colour exports are numbered without any');
    if (state.isOrdered && colorFormat === 0 && state.depthFormat === 0)
      stop('a wave in primitive order would hang, since with no export format its last export is skipped');
    this.parameters = new Int32Array(12 * attributeCount);
    this.wave = createWave(machine, state, { stage: this });
    this.scalars = userSgprs(state, true);
    let register = 0;
    pixelInputs.forEach(([name, count], bit) => {
      for (let component = 0; (inputAddress >> bit) & 1 && component < count; component++) {
        const vgpr = register++;
        if (vgpr >= state.program.vgprCount) stop('PGM_RSRC1 allocates too few VGPRs for the inputs');
        if ((inputEnable >> bit) & 1) this.inputs.push({ name, component, vgpr });
      }
    });
  }

  /** Shades the lanes of `coverage`, which are among the first 32, and returns those that were not killed. */
  run(coverage: number): number {
    return this.runHalves([coverage])[0];
  }

  /** Likewise, with a word for each 32 lanes of the wave. */
  runHalves(words: readonly number[]): number[] {
    const { wave, state } = this;
    const coverage = wave.halves.map((_, half) => words.at(half) ?? 0);
    state.program.start(wave);
    wave.scalars.set(this.scalars);
    const isFull = !this.splitsPixels && coverage.every((lanes) => (quadsOf(lanes) & quadsOf(~lanes)) === 0);
    wave.scalars[this.scalars.length] = primitiveMask | (isFull ? fullyCovered : 0);
    if (readField([state.program.rsrc1], pixelRsrc1.loadProvokingVertex))
      wave.scalars[this.scalars.length + 1] = this.firstVertex * (0x55555555 >>> (32 - wave.size / 2));
    wave.scalars.set(coverage, EXEC);
    for (const { name, component, vgpr } of this.inputs) {
      const centre = isFull ? centreOf[name] : undefined;
      if (centre && this.inputs.some((input) => input.name === centre)) continue;
      wave.inEachHalf(({ vgprs, firstLane }) => this.port.input(name, component, vgprs[vgpr], firstLane));
    }
    this.halves = coverage.map((lanes) => new HalfExports(lanes));
    this.hasAwaitedOverlaps = false;
    runAlone(state.program, wave);
    return this.halves.map((half) => this.finish(half));
  }

  /** @internal Waves run one after another, so there is nothing to wait for. */
  awaitOverlaps(): void {
    this.hasAwaitedOverlaps = true;
  }

  /** @internal */
  parameter(channel: number, m0: number, values: Int32Array): void {
    if ((m0 & ~fullyCovered) !== primitiveMask) stop('m0 does not hold the primitive mask');
    if (3 * channel >= this.parameters.length) stop('the attribute is beyond NUM_INTERP of SPI_PS_IN_CONTROL');
    for (let index = 0; index < 3; index++) values[index] = this.parameters[3 * channel + index];
    values[3] = poison;
  }

  /** @internal */
  export(target: number, words: readonly (Row | undefined)[], lanes: number, done: boolean): void {
    const half = this.halves[this.wave.half];
    if (half.done) stop('it follows the export that has `done`');
    half.done = done;
    if (done && this.state.isOrdered) {
      if (lanes !== 0 && !this.hasAwaitedOverlaps) stop('the wave never waited for the waves that it overlaps');
      if (this.wave.scoreboard.isAccessing()) stop('the wave leaves its critical section while an access is in flight');
    }
    if (lanes & ~half.coverage) stop('it exports from helper lanes: exec must hold only covered pixels');
    // With no format there is no room for an export, so the hardware skips it, and learns of no discard.
    if (this.state.colorFormat !== 0 || this.state.depthFormat !== 0) half.surviving = lanes;
    if (words.every((row) => !row)) return;
    half.complete &= lanes;
    if (target === ExportTarget.dualSource0) half.evenPixels = words.map((row) => row?.ints.slice());
    else if (target === ExportTarget.dualSource1) this.outputBothSources(words);
    else this.output(target, words);
  }

  /** Each export has a pixel's two sources in a pair of lanes. The port gets them as targets 0 and 1. */
  private outputBothSources(oddPixels: readonly (Row | undefined)[]): void {
    const evenPixels = this.halves[this.wave.half].evenPixels ?? stop('dual_src_blend1 must follow dual_src_blend0');
    for (const source of [0, 1]) {
      const words = evenPixels.map((even, index) => {
        const odd = oddPixels[index]?.ints;
        if (!even || !odd) return undefined;
        return new Row(Int32Array.from(even, (_, lane) => (lane & 1 ? odd : even)[(lane & ~1) + source]).buffer);
      });
      this.output(ExportTarget.mrt0 + source, words);
    }
  }

  private output(target: number, words: readonly (Row | undefined)[]): void {
    if (target > ExportTarget.mrtz) stop('a pixel wave exports only colours and depth');
    const { colorFormat, depthFormat } = this.state;
    const format = target === ExportTarget.mrtz ? depthFormat : (colorFormat >>> (4 * target)) & 15;
    const channels = wideChannels[format];
    const unpack = widen[format];
    const { firstLane } = this.wave;
    if (!channels && !unpack) stop('the export format registers do not enable this target');
    for (let index = 0; index < 4; index++) {
      const row = words[unpack ? index >> 1 : index];
      if (row && unpack) this.port.output(target, index, this.unpacked(row, 16 * (index & 1), unpack), firstLane);
      else if (row && channels && index < channels.length) this.port.output(target, channels[index], row, firstLane);
    }
  }

  private unpacked({ ints }: Row, shift: number, unpack: (half: number) => number): Row {
    const [row] = this.wave.temporaries;
    for (let lane = 0; lane < laneCount; lane++) row.ints[lane] = unpack((ints[lane] >> shift) & 0xffff);
    return row;
  }

  private finish({ coverage, done, complete, surviving: last }: HalfExports): number {
    const { colorFormat, depthFormat, mayKill } = this.state;
    if (!done && (colorFormat !== 0 || depthFormat !== 0 || mayKill)) {
      stop('the pixel wave ended without an export that has `done`');
    }
    const surviving = last & coverage;
    if (surviving !== coverage && !mayKill)
      stop('the pixel wave killed lanes, but DB_SHADER_CONTROL lacks KILL_ENABLE');
    if (surviving & ~complete) stop('a pixel survived that one of the exports left out');
    return surviving;
  }
}
