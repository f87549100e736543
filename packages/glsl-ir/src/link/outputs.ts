/** The rules on what a whole stage writes. */
import { memberCount } from '@tepui/core';
import { flatLength } from '@tepui/core/unstable';
import { xfbAlignment, xfbSize } from '../checker/transform-feedback.js';
import { checkColourOutputs } from '../checker/whole-unit.js';
import type { Variable } from '../ir/index.js';
import type { Language } from '../language/language.js';
import type { Reporter } from '../source/reporter.js';
import { ownType } from './declarations.js';
import type { MergedStage } from './merge.js';
import { reportMismatch, wholeFile } from './mismatch.js';
import { forEachOverlap, type Range } from './ranges.js';

export function checkOutputs(merged: MergedStage, language: Language, reporter: Reporter): void {
  const { stage, variables, units, layout } = merged;
  const outputs = variables.filter(({ storage }) => storage === 'out');
  const written = (name: string): Variable | undefined =>
    outputs.find((output) => output.name === name && output.written);
  if (stage === 'fragment') {
    checkColourOutputs(outputs, reporter);
    return;
  }
  if (stage === 'vertex' && !language.atLeast(140, 100) && !written('gl_Position')) {
    reporter.error(wholeFile(units[0]), `a vertex shader must write 'gl_Position' in ${language.name}`);
  }
  const distances = [written('gl_ClipDistance'), written('gl_CullDistance')].filter((output) => output !== undefined);
  if (distances.length > 0) {
    const most = units[0].contents.limits.get('gl_MaxCombinedClipAndCullDistances');
    if (written('gl_ClipVertex')) {
      reporter.error(distances[0].location, `a shader cannot write both 'gl_ClipVertex' and '${distances[0].name}'`);
    }
    if (distances.reduce((sum, output) => sum + memberCount(ownType(output)), 0) > most) {
      reporter.error(distances[0].location, `there are more than ${most} clip and cull distances`);
    }
  }
  if (stage === 'geometry') checkStreams(merged, reporter);
  if (stage === 'mesh') checkPrimitiveIndices(merged, reporter);
  const captures = layout.xfbStrides ?? outputs.some((output) => output.layout.xfbOffset !== undefined);
  if (captures) checkTransformFeedback(merged, outputs, reporter);
}

const indexArrays = {
  points: 'gl_PrimitivePointIndicesEXT',
  lines: 'gl_PrimitiveLineIndicesEXT',
  triangles: 'gl_PrimitiveTriangleIndicesEXT',
};

function checkPrimitiveIndices(
  { variables, layout: { meshPrimitive = 'points' } }: MergedStage,
  reporter: Reporter,
): void {
  const own = indexArrays[meshPrimitive];
  for (const { name, location } of variables) {
    if (name !== own && Object.values(indexArrays).includes(name))
      reporter.error(location, `a mesh of ${meshPrimitive} has no '${name}'`, `its indices go in '${own}'`);
  }
}

function checkStreams({ units, layout }: MergedStage, reporter: Reporter): void {
  const streams = units[0].contents.limits.get('gl_MaxVertexStreams');
  for (const [stream, at] of units.flatMap(({ contents }) => [...contents.streamUses])) {
    if (stream < 0 || stream >= streams) reporter.error(at, `a stream must be from 0 to ${streams - 1}`);
    else if (stream > 0 && layout.outputPrimitive !== 'points') {
      reporter.error(at, "a stream other than 0 needs the output primitive 'points'");
    }
  }
}

function checkTransformFeedback(
  { layout, units }: MergedStage,
  outputs: readonly Variable[],
  reporter: Reporter,
): void {
  const ranges = outputs.flatMap((variable): Range[] => {
    const { xfbBuffer: space = 0, xfbOffset: start } = variable.layout;
    return start === undefined ? [] : [{ variable, space, start, end: start + xfbSize(ownType(variable)) }];
  });
  forEachOverlap(ranges, (a, b) =>
    reportMismatch(reporter, a.variable, b.variable, `overlaps '${a.variable.name}' at 'xfb_offset' ${b.start}`),
  );
  const mostBytes = units[0].contents.limits.get('gl_MaxTransformFeedbackInterleavedComponents') * 4;
  layout.xfbStrides?.forEach((stride = 0, buffer) => {
    if (stride % 4 === 0 && stride <= mostBytes) return;
    reporter.error(
      wholeFile(units[0]),
      `the stride of buffer ${buffer} must be a multiple of 4, and at most ${mostBytes}`,
    );
  });
  for (const { variable, space, end } of ranges) {
    const { name, location, type } = variable;
    const stride = layout.xfbStrides?.[space] ?? mostBytes;
    if (end > stride) {
      reporter.error(location, `'${name}' ends at byte ${end} of buffer ${space}, past its stride of ${stride}`);
    }
    const blocks = variable.perVertex ? 1 : flatLength(type) / flatLength(ownType(variable));
    if (space + blocks > units[0].contents.limits.get('gl_MaxTransformFeedbackBuffers')) {
      reporter.error(location, `'${name}' is in ${blocks} blocks, and there are too few buffers to capture each`);
    }
    if (stride % xfbAlignment(type) !== 0) reporter.error(location, `'${name}' needs a stride that is a multiple of 8`);
  }
}
