/** The commands of `[test]` that set fixed-function state. They are the members of Vulkan's structures. */
import { logicOps } from '@tepui/lowering-passes';
import { blendFactors, blendOps, bySnakeCase, compareOps, polygonModes } from '../fixed-state.js';
import { refuseAdvancedBlend, stencilOps, topologies, type FixedState } from '../fixed-state.js';
import type { Reader } from '../reader.js';

type Change = (state: FixedState) => void;

export function stateCommands(reader: Reader): Record<string, () => Change> {
  const flag = () =>
    reader.oneOf({ true: true, false: false, TRUE: true, FALSE: false, True: true, False: false }, 'true or false');
  const real = () => reader.real();
  const count = () => reader.count();
  const constant = <T>(prefix: string, table: Readonly<Record<string, T>>) => {
    const entries = Object.entries(table).map(
      ([name, value]) => [`VK_${prefix}_${name.toUpperCase()}`, value] as const,
    );
    return (): T => reader.oneOf(Object.fromEntries(entries), `a VK_${prefix} constant`);
  };
  /** Constants with `|` between them. */
  const mask = (read: () => number): number => {
    let bits = read();
    while (reader.accept('|')) bits |= read();
    return bits;
  };
  const field =
    <Owner, Key extends keyof Owner>(ownerOf: (state: FixedState) => Owner, key: Key, read: () => Owner[Key]) =>
    (): Change => {
      const value = read();
      return (state) => (ownerOf(state)[key] = value);
    };
  const own = (state: FixedState) => state;
  const depth = (state: FixedState) => state.depth;
  const bounds = (state: FixedState) => state.bounds;
  const bias = (state: FixedState) => state.bias;
  const stencil = (state: FixedState) => state.stencil;
  const blend = (state: FixedState) => state.blend;
  const logic = (state: FixedState) => state.logic;
  const compare = constant('COMPARE_OP', compareOps);
  const cullModes = ['none', 'front', 'back', 'front-and-back'] as const;
  const cullBits = constant('CULL_MODE', { none: 0, front_bit: 1, back_bit: 2, front_and_back: 3 });
  const componentBits = constant('COLOR_COMPONENT', { r_bit: 1, g_bit: 2, b_bit: 4, a_bit: 8 });

  const face = (name: 'front' | 'back') => {
    const of = (state: FixedState) => state.stencil[name];
    const op = constant('STENCIL_OP', stencilOps);
    return {
      [`${name}.compareOp`]: field(of, 'compare', compare),
      [`${name}.failOp`]: field(of, 'fail', op),
      [`${name}.passOp`]: field(of, 'pass', op),
      [`${name}.depthFailOp`]: field(of, 'depthFail', op),
      [`${name}.compareMask`]: field(of, 'compareMask', count),
      [`${name}.writeMask`]: field(of, 'writeMask', count),
      [`${name}.reference`]: field(of, 'reference', count),
    };
  };
  const equation = (name: 'color' | 'alpha', capitalized: string) => {
    const of = (state: FixedState) => state.blend[name];
    const [factor, op] = [constant('BLEND_FACTOR', blendFactors), constant('BLEND_OP', blendOps)];
    return {
      [`src${capitalized}BlendFactor`]: field(of, 'source', factor),
      [`dst${capitalized}BlendFactor`]: field(of, 'destination', factor),
      [`${name}BlendOp`]: field(of, 'op', () => (refuseAdvancedBlend(reader.peek()), op())),
    };
  };

  return {
    ...face('front'),
    ...face('back'),
    ...equation('color', 'Color'),
    ...equation('alpha', 'Alpha'),
    primitiveRestartEnable: field(own, 'primitiveRestart', flag),
    rasterizerDiscardEnable: field(own, 'discard', flag),
    polygonMode: field(own, 'polygonMode', constant('POLYGON_MODE', polygonModes)),
    cullMode: field(own, 'cull', () => cullModes[mask(cullBits)]),
    frontFace: field(own, 'frontFace', constant('FRONT_FACE', bySnakeCase(['clockwise', 'counter-clockwise']))),
    lineWidth: field(own, 'lineWidth', real),
    colorWriteMask: field(own, 'writeMask', () => mask(componentBits)),
    depthClampEnable: field(own, 'depthClamp', flag),
    depthTestEnable: field(depth, 'test', flag),
    depthWriteEnable: field(depth, 'write', flag),
    depthCompareOp: field(depth, 'compare', compare),
    depthBoundsTestEnable: field(bounds, 'test', flag),
    minDepthBounds: field(bounds, 'min', real),
    maxDepthBounds: field(bounds, 'max', real),
    depthBiasEnable: field(bias, 'isOn', flag),
    depthBiasConstantFactor: field(bias, 'constant', real),
    depthBiasClamp: field(bias, 'clamp', real),
    depthBiasSlopeFactor: field(bias, 'slope', real),
    stencilTestEnable: field(stencil, 'test', flag),
    blendEnable: field(blend, 'isOn', flag),
    logicOpEnable: field(logic, 'isOn', flag),
    logicOp: field(logic, 'op', constant('LOGIC_OP', bySnakeCase(logicOps))),
    // Each draw names a topology of its own, which is the one that counts.
    topology: () => (constant('PRIMITIVE_TOPOLOGY', topologies)(), () => undefined),
  };
}
