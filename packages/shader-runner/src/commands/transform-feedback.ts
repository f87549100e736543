/** Commands that capture vertices with transform feedback, and check what was captured. */
import { numericType } from '@tepui/core';
import { TestFailure, TestSkip } from '../outcome.js';
import { componentValue, parseComponent } from '../script/values.js';
import { locate } from './buffers.js';
import type { Commands } from './command.js';
import { drawingMode, vertexRange } from './draw.js';

const types = { float: numericType('float'), double: numericType('double') };
const queries = { GL_PRIMITIVES_GENERATED: 'generated', GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN: 'written' } as const;
const bufferCount = 4;

export const transformFeedbackCommands: Commands = {
  'xfb buffer object'({ state }, args) {
    const index = args.count();
    if (index >= bufferCount) throw new TestFailure(`there are only ${bufferCount} transform feedback buffers`);
    state.feedbackBuffers.set(index, new Uint8Array(args.count()));
  },
  'xfb draw arrays'(gl, args) {
    const { state, program } = gl;
    if (!program.device.features?.includes('transformFeedback'))
      throw new TestSkip(`needs transform feedback, which the device ${program.device.name} does not have`);
    const buffers = Array.from({ length: bufferCount }, (_, index) => state.feedbackBuffers.get(index));
    const transformFeedback = (state.lastFeedback = { buffers, bytes: [], generated: [], written: [] });
    gl.draw({ mode: drawingMode(args), ...vertexRange(gl, args), transformFeedback });
  },
  'verify query_object'({ state }, args) {
    const name = args.peek();
    const counter = args.oneOf(queries, 'a query');
    if (!state.lastFeedback) throw new TestFailure("no 'xfb draw arrays' has counted primitives");
    const [observed, expected] = [state.lastFeedback[counter].at(0) ?? 0, args.count()];
    if (observed !== expected) throw new TestFailure(`${name} is ${observed}, but should be ${expected}`);
  },
  'probe xfb buffer'({ state }, args) {
    const type = args.oneOf(types, 'a type');
    const [buffer, index] = [args.count(), args.count()];
    const bytes = locate(state.feedbackBuffers, buffer, (index * type.bitSize) / 8, type);
    const observed = Number(componentValue(new Uint32Array(bytes.slice().buffer), type));
    const expected = Number(componentValue(parseComponent(args.word('a value'), type), type));
    if (Math.abs(observed - expected) <= state.tolerance[0]) return;
    throw new TestFailure(`${type.name} ${index} of buffer ${buffer} is ${observed}, but should be ${expected}`);
  },
};
