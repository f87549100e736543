/** The fixed-function state of a pipeline as scripts set it, a field at a time, and the names that they use. */
import type { BlendEquation, BlendFactor, ColorState, CompareOp, DepthBias, LogicOp } from '@tepui/simulator';
import type { RasterState, StencilFace, StencilOp, Topology, Viewport } from '@tepui/simulator';
import { TestSkip } from '../outcome.js';

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

export interface FixedState {
  viewport?: Viewport;
  patchVertices: number;
  primitiveRestart: boolean;
  discard: boolean;
  polygonMode: 'fill' | 'line' | 'point';
  cull: RasterState['cull'];
  frontFace: RasterState['frontFace'];
  lineWidth: number;
  depthClamp: boolean;
  readonly depth: { test: boolean; write: boolean; compare: CompareOp };
  readonly bounds: { test: boolean; min: number; max: number };
  readonly bias: Mutable<DepthBias> & { isOn: boolean };
  readonly stencil: { test: boolean; readonly front: Mutable<StencilFace>; readonly back: Mutable<StencilFace> };
  readonly blend: { isOn: boolean; readonly color: Mutable<BlendEquation>; readonly alpha: Mutable<BlendEquation> };
  readonly logic: { isOn: boolean; op: LogicOp };
  writeMask: number;
}

export function defaultState(): FixedState {
  const masks = { compareMask: 255, writeMask: 255 };
  const face = { compare: 'always', reference: 0, fail: 'keep', depthFail: 'keep', pass: 'keep', ...masks } as const;
  const equation = { op: 'add', source: 'one', destination: 'zero' } as const;
  return {
    patchVertices: 3,
    primitiveRestart: false,
    discard: false,
    polygonMode: 'fill',
    cull: 'none',
    frontFace: 'counter-clockwise',
    lineWidth: 1,
    depthClamp: false,
    depth: { test: false, write: false, compare: 'always' },
    bounds: { test: false, min: 0, max: 0 },
    bias: { isOn: false, constant: 0, clamp: 0, slope: 0 },
    stencil: { test: false, front: { ...face }, back: { ...face } },
    blend: { isOn: false, color: { ...equation }, alpha: { ...equation } },
    logic: { isOn: false, op: 'clear' },
    writeMask: 15,
  };
}

export function rasterState(state: FixedState): Partial<RasterState> {
  const { viewport, discard, polygonMode, cull, frontFace, lineWidth, depthClamp, depth, bounds, bias, stencil } =
    state;
  return {
    ...{ discard, polygonMode, cull, frontFace, lineWidth, depthClamp },
    ...(viewport && { viewport }),
    depthTest: depth.test ? { compare: depth.compare, write: depth.write } : undefined,
    depthBounds: bounds.test ? { min: bounds.min, max: bounds.max } : undefined,
    depthBias: bias.isOn ? { constant: bias.constant, clamp: bias.clamp, slope: bias.slope } : undefined,
    stencilTest: stencil.test ? { front: stencil.front, back: stencil.back } : undefined,
  };
}

/** Every target has the same state. */
export function colorState(
  { blend: { isOn, color, alpha }, logic, writeMask }: FixedState,
  length: number,
): ColorState {
  return {
    targets: Array.from({ length }, () => ({ blend: isOn ? { color, alpha } : undefined, writeMask })),
    logicOp: logic.isOn ? logic.op : undefined,
  };
}

/** A table of values under their own names, spelt as AmberScript does: `one_minus_src_alpha`. */
export const bySnakeCase = <Name extends string>(names: readonly Name[]): Record<string, Name> =>
  Object.fromEntries(names.map((name) => [name.replaceAll('-', '_'), name]));

export const compareOps: Readonly<Record<string, CompareOp>> = {
  ...bySnakeCase(['never', 'less', 'equal', 'greater', 'not-equal', 'always']),
  less_or_equal: 'less-equal',
  greater_or_equal: 'greater-equal',
};

// prettier-ignore
export const stencilOps = bySnakeCase<StencilOp>([
  'keep', 'zero', 'replace', 'invert',
  'increment-and-clamp', 'decrement-and-clamp', 'increment-and-wrap', 'decrement-and-wrap',
]);

export const blendFactors = bySnakeCase<BlendFactor>([
  ...(['zero', 'one', 'src-alpha-saturate'] as const),
  ...(['src', 'dst', 'constant', 'src1'] as const).flatMap((color) =>
    (['color', 'alpha'] as const).flatMap((part) => [`${color}-${part}`, `one-minus-${color}-${part}`] as const),
  ),
]);

export const blendOps = bySnakeCase<BlendEquation['op']>(['add', 'subtract', 'reverse-subtract', 'min', 'max']);

/** Those of `VK_EXT_blend_operation_advanced`, without their underscores, in which the two formats differ. */
const advancedBlendOps =
  /^((src|dst)(over|in|out|atop)?|zero|xor|multiply|screen|overlay|darken|lighten|(color|linear)(dodge|burn)|(hard|soft|vivid|linear|pin)light|difference|exclusion|invert(rgb|o[rv]g)?|hardmix|hsl(hue|saturation|color|luminosity)|plus(clamped(alpha)?|darker)?|minus(clamped)?|contrast|red|green|blue)$/i;

export function refuseAdvancedBlend(name = ''): void {
  if (advancedBlendOps.test(name.replace(/^VK_BLEND_OP_|_EXT$|_/g, '')))
    throw new TestSkip('needs VK_EXT_blend_operation_advanced');
}

export const polygonModes = bySnakeCase(['fill', 'line', 'point']);

export const topologies: Readonly<Record<string, Topology>> = {
  POINT_LIST: 'points',
  LINE_LIST: 'lines',
  LINE_STRIP: 'line-strip',
  TRIANGLE_LIST: 'triangles',
  TRIANGLE_STRIP: 'triangle-strip',
  TRIANGLE_FAN: 'triangle-fan',
  LINE_LIST_WITH_ADJACENCY: 'lines-adjacency',
  LINE_STRIP_WITH_ADJACENCY: 'line-strip-adjacency',
  TRIANGLE_LIST_WITH_ADJACENCY: 'triangles-adjacency',
  TRIANGLE_STRIP_WITH_ADJACENCY: 'triangle-strip-adjacency',
  PATCH_LIST: 'patches',
  GL_POINTS: 'points',
  GL_LINES: 'lines',
  GL_LINE_STRIP: 'line-strip',
  GL_TRIANGLES: 'triangles',
  GL_TRIANGLE_STRIP: 'triangle-strip',
  GL_TRIANGLE_FAN: 'triangle-fan',
  GL_LINES_ADJACENCY: 'lines-adjacency',
  GL_LINE_STRIP_ADJACENCY: 'line-strip-adjacency',
  GL_TRIANGLES_ADJACENCY: 'triangles-adjacency',
  GL_TRIANGLE_STRIP_ADJACENCY: 'triangle-strip-adjacency',
  GL_PATCHES: 'patches',
};
