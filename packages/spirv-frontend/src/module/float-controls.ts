/** The execution modes and decorations of `SPV_KHR_float_controls` and its successor. */
import { FloatControls, type ShaderInfo } from '@tepui/nir';
import { enumValue, type Enumerant } from '@tepui/spirv';
import { sizedFloatModes } from '@tepui/spirv/unstable';
import type { Declarations } from './declarations.js';

type SizedMode = keyof typeof sizedFloatModes;

const floatSizes = [16, 32, 64];
const specials = FloatControls.preserveNan | FloatControls.preserveInfinity | FloatControls.preserveSignedZero;
const opposites: readonly (readonly [SizedMode, SizedMode])[] = [
  ['DenormPreserve', 'DenormFlushToZero'],
  ['RoundingModeRTE', 'RoundingModeRTZ'],
];

export const floatModeNames = [...Object.keys(sizedFloatModes), 'FPFastMathDefault'];

export function addSizedMode(info: Partial<ShaderInfo>, mode: SizedMode, bitSize: number): void {
  const field = sizedFloatModes[mode];
  info[field] = floatSizes.filter((size) => size === bitSize || info[field]?.includes(size));
}

/** What an `FPFastMathMode` mask leaves an optimisation to respect. */
export function fastMathControls(mask: number): number {
  const unless = (allowed: Enumerant<'FPFastMathMode'>, control: number): number =>
    mask & (enumValue('FPFastMathMode', allowed) | enumValue('FPFastMathMode', 'Fast')) ? 0 : control;
  return (
    unless('NotNaN', FloatControls.preserveNan) |
    unless('NotInf', FloatControls.preserveInfinity) |
    unless('NSZ', FloatControls.preserveSignedZero) |
    unless('AllowTransform', FloatControls.exact)
  );
}

/** Gathers an entry point's modes into its `info`. */
export class FloatModes {
  /** The `FPFastMathMode` mask of each size that has a default. */
  private readonly defaults = new Map<number, number>();

  constructor(
    private readonly module: Declarations,
    private readonly info: Partial<ShaderInfo>,
  ) {
    if (module.capabilities.has('FloatControls2')) info.fastMathFlags = true;
  }

  /** Reads the current instruction, which declares one of `floatModeNames`. */
  read(mode: string): void {
    const { module, info } = this;
    const { source } = module;
    if (mode === 'FPFastMathDefault') {
      const { plain } = module.type(source.word(2));
      if (plain.kind !== 'scalar') return source.invalid('a fast-math default is for a scalar type');
      if (plain.class === 'float') this.defaults.set(plain.bitSize, module.constants.number(source.word(3)));
      return;
    }
    const bitSize = source.word(2);
    source.check(floatSizes.includes(bitSize), `there are no ${bitSize}-bit floats`);
    addSizedMode(info, mode as SizedMode, bitSize);
    const clash = opposites.find((pair) => pair.every((name) => info[sizedFloatModes[name]]?.includes(bitSize)));
    if (clash) source.invalid(`${clash.join(' and ')} exclude each other`);
  }

  /** The `FloatControls` of the instructions on each size that has any. Once one size has a default, the rest allow nothing. */
  controls(): ReadonlyMap<number, number> {
    const { defaults, info } = this;
    const controlsOf = (size: number) =>
      (defaults.size > 0 ? fastMathControls(defaults.get(size) ?? 0) : 0) |
      (info.keepsSpecials?.includes(size) ? specials : 0) |
      (info.keepsDenormals?.includes(size) ? FloatControls.preserveDenormals : 0);
    return new Map(
      floatSizes.map((size) => [size, controlsOf(size)] as const).filter(([, controls]) => controls !== 0),
    );
  }
}
