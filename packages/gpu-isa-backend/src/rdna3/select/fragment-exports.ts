/** The end of a fragment shader: the exports of colour and depth. */
import { ABSENT, type Operand } from '../../machine/index.js';
import type { Format, FragmentLaunch } from '../abi.js';
import { depthShaderControl, ExportFormat, ExportTarget, op, packFields, quadPerm, type Opcode } from '../isa/index.js';
import { exec, SGPR } from '../ssa/program.js';
import type { Builder } from './builder.js';
import type { Selection } from './selection.js';
import { emitExport } from './vertex.js';

const maxColorTargets = 8;

/** The narrowest export format that loses nothing of a target's. */
function exportFormatFor(format: Format): keyof typeof ExportFormat {
  const parts = format.split('_');
  const kind = parts.pop();
  const bits = Math.max(...parts.map(Number));
  if (bits > 16) return parts.length === 1 ? 'r32' : parts.length === 2 ? 'gr32' : 'abgr32';
  if (kind === 'UINT' || kind === 'SINT') return kind === 'UINT' ? 'uint16' : 'sint16';
  if (bits < 16 || kind === 'FLOAT') return 'float16';
  return kind === 'UNORM' ? 'unorm16' : kind === 'SNORM' ? 'snorm16' : 'abgr32';
}

/** What packs two channels into a word. */
const packers: Partial<Record<keyof typeof ExportFormat, Opcode>> = {
  float16: op.v_cvt_pk_rtz_f16_f32,
  unorm16: op.v_cvt_pk_norm_u16_f32,
  snorm16: op.v_cvt_pk_norm_i16_f32,
  uint16: op.v_cvt_pk_u16_u32,
  sint16: op.v_cvt_pk_i16_i32,
};
const channelCounts: Partial<Record<keyof typeof ExportFormat, number>> = { r32: 1, gr32: 2 };

export interface FragmentExports {
  readonly dualSource: boolean;
  readonly registers: Pick<
    FragmentLaunch['registers'],
    'SPI_SHADER_Z_FORMAT' | 'SPI_SHADER_COL_FORMAT' | 'CB_SHADER_MASK' | 'DB_SHADER_CONTROL'
  >;
}

interface Color {
  readonly target: number;
  readonly format: keyof typeof ExportFormat;
  readonly words: readonly Operand[];
}

/** The colours that have a target, as they are exported. A second source goes as target 1, in the first's format. */
function colorsOf(s: Selection, dualSource: boolean): Color[] {
  const { b, io, options } = s;
  if (dualSource && [...io.locations.keys(), ...io.secondSources.keys()].some((location) => location > 0)) {
    throw s.unsupported('dual-source blending with more than one colour target');
  }
  const black = [b.zero, b.zero, b.zero, b.zero];
  const outputs = dualSource
    ? [io.locations.get(0) ?? black, io.secondSources.get(0) ?? black]
    : Array.from({ length: maxColorTargets }, (_, location) => io.locations.get(location));
  return outputs.flatMap((given, target) => {
    const declared = options.colorFormats ? options.colorFormats.at(dualSource ? 0 : target) : '32_32_32_32_FLOAT';
    if (!given || !declared) return [];
    // The blender may want the alpha of a source, even if the target has none.
    const narrowest = exportFormatFor(declared);
    const format = dualSource && narrowest in channelCounts ? 'abgr32' : narrowest;
    const packer = packers[format];
    const defined = given.map((word) => (word === ABSENT ? b.zero : word));
    const words = packer
      ? [0, 2].map((i) => b.alu(packer, defined[i], defined[i + 1]))
      : (dualSource ? defined : given).slice(0, channelCounts[format] ?? 4);
    return [{ target, format, words }];
  });
}

/** One export takes both sources of each even pixel, in its lane and the next. The other does so for the odd pixels. */
function interleaveSources(b: Builder, [first, second]: readonly Color[]): [number, Operand[]][] {
  const covered = b.program.newValue(SGPR);
  b.control(op.s_mov_b32, covered, exec);
  b.control(op.s_wqm_b32, exec, exec);
  const evenLanes = b.copy(b.constant(0x55555555), SGPR);
  const neighbour = (word: Operand): Operand => b.dpp(op.v_mov_b32, quadPerm(1, 0, 3, 2), word);
  const even = first.words.map((word, i) => b.alu(op.v_cndmask_b32, neighbour(second.words[i]), word, evenLanes));
  const odd = second.words.map((word, i) => b.alu(op.v_cndmask_b32, word, neighbour(first.words[i]), evenLanes));
  b.control(op.s_mov_b32, exec, covered);
  return [
    [ExportTarget.dualSource0, even],
    [ExportTarget.dualSource1, odd],
  ];
}

export function finishFragmentShader(s: Selection): FragmentExports {
  const { b, io, survey } = s;
  const exports: [target: number, words: readonly Operand[]][] = [];
  const [depth, stencil, mask] = (['frag_depth', 'frag_stencil_ref', 'sample_mask'] as const).map(
    (name) => io.builtins.get(name)?.[0] ?? ABSENT,
  );
  let depthFormat: number = depth === ABSENT ? ExportFormat.none : ExportFormat.r32;
  if (stencil !== ABSENT || mask !== ABSENT) depthFormat = mask === ABSENT ? ExportFormat.gr32 : ExportFormat.abgr32;
  if (depthFormat !== ExportFormat.none) exports.push([ExportTarget.mrtz, [depth, stencil, mask]]);

  const dualSource = s.options.dualSource ?? io.secondSources.size > 0;
  const colors = colorsOf(s, dualSource);
  if (dualSource && colors.length > 0) exports.push(...interleaveSources(b, colors));
  else for (const { target, words } of colors) exports.push([ExportTarget.mrt0 + target, words]);
  let colorFormat = 0;
  let colorMask = 0;
  for (const { target, format } of colors) {
    colorFormat |= ExportFormat[format] << (4 * target);
    colorMask |= ((1 << (channelCounts[format] ?? 4)) - 1) << (4 * target);
  }
  // A wave must end with an export, which also tells what was discarded.
  if (exports.length === 0) exports.push([ExportTarget.mrt0, []]);
  exports.forEach(([target, words], i) => emitExport(b, target, words, i === exports.length - 1));

  const early = s.shader.info.earlyFragmentTests ?? false;
  const [DB_SHADER_CONTROL] = packFields(depthShaderControl, {
    exportsDepth: +(depth !== ABSENT),
    exportsStencil: +(stencil !== ABSENT),
    exportsSampleMask: +(mask !== ABSENT),
    kill: +survey.discards,
    order: +(early || !survey.writesMemory),
    runsOnHierarchyFail: +(survey.writesMemory && !early),
    runsOnNoOp: +survey.writesMemory,
    depthBeforeShader: +early,
  });
  const registers = {
    SPI_SHADER_Z_FORMAT: depthFormat,
    SPI_SHADER_COL_FORMAT: colorFormat >>> 0,
    CB_SHADER_MASK: colorMask >>> 0,
    DB_SHADER_CONTROL,
  };
  return { dualSource, registers };
}
