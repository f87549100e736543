/** Commands that run shaders. */
import { numericType } from '@tepui/core';
import type { Context } from '../gl/context.js';
import { drawingModes, type DrawingMode } from '../gl/primitives.js';
import { TestFailure } from '../outcome.js';
import { floatWords } from '../script/values.js';
import type { VertexColumn } from '../script/vertex-data.js';
import type { Words } from '../script/words.js';
import type { Commands } from './command.js';

function corners(name: string, [x, y, width, height]: readonly number[]): VertexColumn {
  const words = floatWords([x, y, x + width, y, x, y + height, x + width, y + height]);
  return { name, arrayIndex: 0, matrixColumn: 0, type: numericType('float', 2), words };
}

/** `[tex] [ortho] [patch] X Y WIDTH HEIGHT`, and with `tex` the same again for the texture coordinate. */
function drawRectangle(gl: Context, args: Words, instanced: boolean): void {
  const [textured, inPixels, patch] = ['tex', 'ortho', 'patch'].map((word) => args.accept(word));
  const instanceCount = instanced ? args.count() : 1;
  const { width, height } = gl.state.window;
  const toClipSpace = (value: number, i: number): number =>
    Math.fround(2 * Math.fround(value / (i % 2 ? height : width)) - (i < 2 ? 1 : 0));
  const rectangle = args.floats(4);
  const columns = [corners('piglit_vertex', inPixels ? rectangle.map(toClipSpace) : rectangle)];
  if (textured) columns.unshift(corners('piglit_texcoord', args.floats(4)));
  const mode = patch ? drawingModes.GL_PATCHES : drawingModes.GL_TRIANGLE_STRIP;
  gl.draw({ mode, first: 0, count: 4, instanceCount, columns, patchVertices: 4 });
}

export function drawingMode(args: Words): DrawingMode {
  return args.oneOf<DrawingMode>(drawingModes, 'a drawing mode');
}

export function vertexRange({ vertexData }: Context, args: Words): { first: number; count: number } {
  const [first, count] = [args.count(), args.count()];
  if (vertexData && first + count > vertexData.count) {
    throw new TestFailure(`[vertex data] has only ${vertexData.count} rows`);
  }
  return { first, count };
}

export const drawCommands: Commands = {
  compute: (gl, args) => gl.dispatch([args.count(), args.count(), args.count()]),
  'draw rect': (gl, args) => drawRectangle(gl, args, false),
  'draw instanced rect': (gl, args) => drawRectangle(gl, args, true),
  'draw arrays': (gl, args) => gl.draw({ mode: drawingMode(args), ...vertexRange(gl, args) }),
  'draw arrays instanced'(gl, args) {
    const hasBase = args.accept('base');
    const draw = { mode: drawingMode(args), ...vertexRange(gl, args), instanceCount: args.count() };
    gl.draw({ ...draw, firstInstance: hasBase ? args.count() : 0 });
  },
  'draw elements'(gl, args) {
    const [mode, count, baseVertex] = [drawingMode(args), args.count(), args.count()];
    if (count > gl.elements.length) throw new TestFailure(`[elements] has only ${gl.elements.length} indices`);
    gl.draw({ mode, first: 0, count, elements: gl.elements, baseVertex });
  },
};
