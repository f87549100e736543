/** The end of a fragment shader: the exports of colour and depth. */
import type { Builtin } from '@tepui/nir';
import { ABSENT, type Operand } from '../../machine/index.js';
import type { Format, FragmentLaunch } from '../abi.js';
import { depthShaderControl, ExportFormat, ExportTarget, op, packWord, quadPerm } from '../isa/index.js';
import { exec } from '../ssa/program.js';
import type { Builder } from '../select/builder.js';
import { repeatingMask } from '../select/lanes.js';
import { finishAccesses, hasCriticalSection } from '../select/ordering.js';
import {
  channelsOf,
  emitExport,
  exportFormatFor,
  exportWords,
  isIntegerFormat,
  type ExportFormatName,
} from './export-formats.js';
import type { Selection } from '../select/selection.js';
import type { Exit } from './stage.js';

const maxColorTargets = 8;
const widestFormat = '32_32_32_32_FLOAT';
const conservativeDepth = { any: 0, unchanged: 0, less: 1, greater: 2 };

export interface FragmentExports {
  readonly dualSource: boolean;
  readonly registers: Pick<
    FragmentLaunch['registers'],
    'SPI_SHADER_Z_FORMAT' | 'SPI_SHADER_COL_FORMAT' | 'CB_SHADER_MASK' | 'DB_SHADER_CONTROL'
  >;
}

interface Export {
  readonly format: ExportFormatName;
  readonly words: readonly Operand[];
}

interface Color extends Export {
  readonly location: number;
}

function targetFormat({ options }: Selection, location: number): Format | undefined {
  return options.colorFormats ? (options.colorFormats.at(location) ?? undefined) : widestFormat;
}

/** The colours that have a target, as they are exported. */
function colorsOf(s: Selection): Color[] {
  const { blendedTargets, alphaToCoverage = true } = s.options;
  const colors: Color[] = [];
  for (let location = 0; location < maxColorTargets; location++) {
    const given = s.outputs.locations.get(location);
    const declared = given && targetFormat(s, location);
    if (!declared) continue;
    const use = { blends: blendedTargets?.includes(location) ?? true, needsAlpha: alphaToCoverage && location === 0 };
    const format = declared === widestFormat ? 'abgr32' : exportFormatFor(declared, use);
    colors.push({ location, format, words: exportWords(s.b, format, given) });
  }
  return colors;
}

/** The two sources of the blender. The second counts as location 1, in the first's format. */
function blendSources(s: Selection): Color[] {
  const { b, outputs } = s;
  if ([...outputs.locations.keys(), ...outputs.secondSources.keys()].some((location) => location > 0)) {
    throw s.unsupported('dual-source blending with more than one colour target');
  }
  const declared = targetFormat(s, 0);
  if (!declared) return [];
  const narrowest = exportFormatFor(declared, { blends: true, needsAlpha: true });
  const format = channelsOf(narrowest).length < 4 ? 'abgr32' : narrowest;
  return [outputs.locations, outputs.secondSources].map((colors, location) => {
    const channels = (colors.get(0) ?? [ABSENT, ABSENT, ABSENT, ABSENT]).map((word) =>
      word === ABSENT ? b.zero : word,
    );
    return { location, format, words: exportWords(b, format, channels) };
  });
}

/**
 * The depth export, whose channels are the depth, the stencil reference, the sample mask and an alpha. If there is one,
 * alpha to coverage reads that alpha and not the first colour's. So it also carries an alpha that has no target.
 */
function depthExport(s: Selection, [depth, stencil, mask]: readonly Operand[]): Export | undefined {
  const first = targetFormat(s, 0);
  const isNeeded = !first || depth !== ABSENT || stencil !== ABSENT || mask !== ABSENT;
  const mayCover = (s.options.alphaToCoverage ?? true) && !(first && isIntegerFormat(first));
  const alpha = isNeeded && mayCover ? (s.outputs.locations.get(0)?.[3] ?? ABSENT) : ABSENT;
  const channels = [depth, stencil, mask, alpha];
  if (channels.every((word) => word === ABSENT)) return undefined;
  const holdsAll = (format: ExportFormatName): boolean =>
    channels.every((word, channel) => word === ABSENT || channelsOf(format).includes(channel));
  const format = (['r32', 'gr32', 'ar32'] as const).find(holdsAll) ?? 'abgr32';
  return { format, words: exportWords(s.b, format, channels) };
}

/** One export takes both sources of each even pixel, in its lane and the next. The other does so for the odd pixels. */
function interleaveSources(b: Builder, [first, second]: readonly Color[]): [number, Operand[]][] {
  const covered = b.program.newMask();
  b.control(b.masks.move, covered, exec);
  b.control(b.masks.wholeQuads, exec, exec);
  const evenLanes = repeatingMask(b, 0x55555555);
  const neighbour = (word: Operand): Operand => b.dpp(op.v_mov_b32, quadPerm(1, 0, 3, 2), word);
  const even = first.words.map((word, i) => b.alu(op.v_cndmask_b32, neighbour(second.words[i]), word, evenLanes));
  const odd = second.words.map((word, i) => b.alu(op.v_cndmask_b32, word, neighbour(first.words[i]), evenLanes));
  b.control(b.masks.move, exec, covered);
  return [
    [ExportTarget.dualSource0, even],
    [ExportTarget.dualSource1, odd],
  ];
}

export const fragmentExit: Exit<FragmentExports> = { end: exportFragment };

function exportFragment(s: Selection): FragmentExports {
  const { b, outputs, survey } = s;
  const { earlyFragmentTests: early = false, depthLayout = 'any' } = s.shader.info;
  const isOrdered = hasCriticalSection(s.shader);
  const written = (name: Builtin): Operand => outputs.builtins.get(name)?.[0] ?? ABSENT;
  // After early tests, a new depth or stencil reference has no effect.
  const [depth, stencil] = early ? [ABSENT, ABSENT] : [written('frag_depth'), written('frag_stencil_ref')];
  const mask = written('sample_mask');
  const z = depthExport(s, [depth, stencil, mask]);
  const dualSource = s.options.dualSource ?? outputs.secondSources.size > 0;
  const colors = dualSource ? blendSources(s) : colorsOf(s);

  if (s.wholeQuads) b.control(b.masks.and, exec, exec, b.liveLanes);
  const exports: [target: number, words: readonly Operand[]][] = z ? [[ExportTarget.mrtz, z.words]] : [];
  if (dualSource && colors.length > 0) exports.push(...interleaveSources(b, colors));
  else colors.forEach(({ words }, index) => exports.push([ExportTarget.mrt0 + index, words]));
  let colorFormat = 0;
  let colorMask = 0;
  colors.forEach(({ location, format }, index) => {
    colorFormat |= ExportFormat[format] << (4 * index);
    for (const channel of channelsOf(format)) colorMask |= 1 << (4 * location + channel);
  });
  // The last export tells what was discarded and ends the interlock, but the hardware skips it unless it has a format.
  const needsFormat =
    (survey.discards || isOrdered) && colors.length === 0 && [depth, stencil, mask].every((word) => word === ABSENT);
  if (needsFormat) colorFormat = ExportFormat.r32;
  if (needsFormat || exports.length === 0) exports.push([ExportTarget.mrt0, []]);
  if (isOrdered) finishAccesses(b);
  exports.forEach(([target, words], i) => emitExport(b, target, words, i === exports.length - 1));

  const DB_SHADER_CONTROL = packWord(depthShaderControl, {
    exportsDepth: +(depth !== ABSENT),
    exportsStencil: +(stencil !== ABSENT),
    exportsSampleMask: +(mask !== ABSENT),
    conservativeDepth: depth === ABSENT ? 0 : conservativeDepth[depthLayout],
    kill: +survey.discards,
    order: +(early || !survey.writesMemory),
    runsOnHierarchyFail: +(survey.writesMemory && !early),
    runsOnNoOp: +survey.writesMemory,
    depthBeforeShader: +early,
    postDepthCoverage: +(s.shader.info.postDepthCoverage === true),
    primitiveOrdered: +isOrdered,
    overridesRate: +isOrdered,
  });
  const registers = {
    SPI_SHADER_Z_FORMAT: ExportFormat[z?.format ?? 'none'],
    SPI_SHADER_COL_FORMAT: colorFormat >>> 0,
    CB_SHADER_MASK: colorMask >>> 0,
    DB_SHADER_CONTROL,
  };
  return { dualSource, registers };
}
