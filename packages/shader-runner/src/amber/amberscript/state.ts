/** The lines of a pipeline that set fixed-function state. */
import { blendFactors, blendOps, compareOps, polygonModes, refuseAdvancedBlend, stencilOps } from '../fixed-state.js';
import type { FixedState } from '../fixed-state.js';
import type { Reader } from '../reader.js';
import type { Pipeline } from '../script.js';
import { onOrOff, readExtent } from './buffers.js';

type Settings = Record<string, () => unknown>;

function depthSettings(reader: Reader, state: FixedState): Settings {
  const after = (word: string): number => reader.expect(word).real();
  return {
    TEST: () => (state.depth.test = onOrOff(reader)),
    WRITE: () => (state.depth.write = onOrOff(reader)),
    CLAMP: () => (state.depthClamp = onOrOff(reader)),
    COMPARE_OP: () => (state.depth.compare = reader.oneOf(compareOps, 'a comparison')),
    // As in Amber, this sets the bounds but does not turn their test on.
    BOUNDS: () => Object.assign(state.bounds, { min: after('min'), max: after('max') }),
    BIAS: () =>
      Object.assign(state.bias, {
        isOn: true,
        constant: after('constant'),
        clamp: after('clamp'),
        slope: after('slope'),
      }),
  };
}

function stencilSettings(reader: Reader, { stencil }: FixedState): Settings {
  const { front, back } = stencil;
  const faces = reader.oneOf({ front: [front], back: [back], front_and_back: [front, back] }, 'a face');
  const set = (settings: Partial<typeof front>) => faces.forEach((face) => Object.assign(face, settings));
  const op = () => reader.oneOf(stencilOps, 'a stencil operation');
  return {
    TEST: () => (stencil.test = onOrOff(reader)),
    FAIL_OP: () => set({ fail: op() }),
    PASS_OP: () => set({ pass: op() }),
    DEPTH_FAIL_OP: () => set({ depthFail: op() }),
    COMPARE_OP: () => set({ compare: reader.oneOf(compareOps, 'a comparison') }),
    COMPARE_MASK: () => set({ compareMask: reader.count() }),
    WRITE_MASK: () => set({ writeMask: reader.count() }),
    REFERENCE: () => set({ reference: reader.count() }),
  };
}

function blendSettings(reader: Reader, { blend }: FixedState): Settings {
  const factor = () => reader.oneOf(blendFactors, 'a blend factor');
  const op = () => {
    refuseAdvancedBlend(reader.peek());
    // Amber spells these two so.
    const misspelt = { substract: blendOps.subtract, reverse_substract: blendOps.reverse_subtract };
    return reader.oneOf({ ...blendOps, ...misspelt }, 'a blend operation');
  };
  blend.isOn = true;
  return {
    SRC_COLOR_FACTOR: () => (blend.color.source = factor()),
    DST_COLOR_FACTOR: () => (blend.color.destination = factor()),
    COLOR_OP: () => (blend.color.op = op()),
    SRC_ALPHA_FACTOR: () => (blend.alpha.source = factor()),
    DST_ALPHA_FACTOR: () => (blend.alpha.destination = factor()),
    ALPHA_OP: () => (blend.alpha.op = op()),
  };
}

export function stateLines(reader: Reader, pipeline: Pipeline): Settings {
  const { state } = pipeline;
  const block = (settingsOf: (reader: Reader, state: FixedState) => Settings) => () => {
    const settings = settingsOf(reader, state);
    reader.untilEnd(() => reader.oneOf(settings, 'a setting')());
  };
  return {
    DEPTH: block(depthSettings),
    STENCIL: block(stencilSettings),
    BLEND: block(blendSettings),
    POLYGON_MODE: () => (state.polygonMode = reader.oneOf(polygonModes, 'a polygon mode')),
    PATCH_CONTROL_POINTS: () => (state.patchVertices = reader.count(32, 1)),
    FRAMEBUFFER_SIZE: () => Object.assign(pipeline, { width: readExtent(reader), height: readExtent(reader) }),
    VIEWPORT() {
      const [x, y, width, height] = [reader.real(), reader.real(), reader.expect('SIZE').real(), reader.real()];
      const viewport = { x, y, width, height, minDepth: 0, maxDepth: 1 };
      reader.options({
        MIN_DEPTH: () => (viewport.minDepth = reader.real()),
        MAX_DEPTH: () => (viewport.maxDepth = reader.real()),
      });
      state.viewport = viewport;
    },
  };
}
