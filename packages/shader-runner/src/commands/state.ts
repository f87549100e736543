/** Commands that set fixed-function state. */
import { frustum, orthographic } from '../gl/matrices.js';
import { TestFailure, TestSkip } from '../outcome.js';
import type { Words } from '../script/words.js';
import { compareFunctions, type Commands } from './command.js';

const capabilities = /^GL_(CLIP_PLANE[0-7]|VERTEX_PROGRAM_TWO_SIDE|PROGRAM_POINT_SIZE|DEPTH_TEST)$/;

function capability(args: Words): string {
  const name = args.word('a capability').replace('CLIP_DISTANCE', 'CLIP_PLANE');
  if (capabilities.test(name)) return name;
  throw name.startsWith('GL_') ? new TestSkip(`needs ${name}`) : new TestFailure(`'${name}' is not a capability`);
}

const depthFunctions = Object.fromEntries(
  Object.entries(compareFunctions).map(([name, compare]) => [`GL_${name.toUpperCase()}`, compare]),
);

const lightFields = {
  GL_AMBIENT: 'ambient',
  GL_DIFFUSE: 'diffuse',
  GL_SPECULAR: 'specular',
  GL_POSITION: 'position',
  GL_SPOT_DIRECTION: 'spotDirection',
  GL_SPOT_EXPONENT: 'spotExponent',
  GL_SPOT_CUTOFF: 'spotCutoff',
  GL_CONSTANT_ATTENUATION: 'constantAttenuation',
  GL_LINEAR_ATTENUATION: 'linearAttenuation',
  GL_QUADRATIC_ATTENUATION: 'quadraticAttenuation',
};

export const stateCommands: Commands = {
  enable: ({ state }, args) => state.enabled.add(capability(args)),
  disable: ({ state }, args) => state.enabled.delete(capability(args)),
  depthfunc: ({ state }, args) => (state.depthFunction = args.oneOf(depthFunctions, 'a comparison')),
  'shade model flat': ({ state }) => (state.flatShading = true),
  'shade model smooth': ({ state }) => (state.flatShading = false),
  'provoking vertex first': ({ state }) => (state.provokingVertex = 'first'),
  'provoking vertex last': ({ state }) => (state.provokingVertex = 'last'),
  'patch parameter vertices': ({ state }, args) => (state.patchVertices = args.count(32)),
  'patch parameter default level outer': ({ state }, args) => (state.defaultTessLevels.outer = args.floats(4)),
  'patch parameter default level inner': ({ state }, args) => (state.defaultTessLevels.inner = args.floats(2)),

  ortho({ state }, args) {
    const { width, height } = state.drawFramebuffer;
    state.projection = orthographic([...(args.remaining ? args.floats(4) : [0, width, 0, height]), -1, 1]);
  },
  frustum: ({ state }, args) => (state.projection = frustum(args.floats(6))),
  'clip plane': ({ state }, args) => state.builtinUniforms.set(`gl_ClipPlane[${args.count(7)}]`, args.vec4()),
  light({ state }, args) {
    const name = `gl_LightSource[${args.count(7)}].${args.oneOf(lightFields, 'a property of a light')}`;
    args.oneOf({ float: true }, 'a type');
    state.builtinUniforms.set(name, args.floats(Math.min(args.remaining, 4)));
  },
  color: ({ state }, args) => state.currentAttributes.set('gl_Color', args.vec4()),
  texcoord: ({ state }, args) => state.currentAttributes.set(`gl_MultiTexCoord${args.count(7)}`, args.vec4()),

  // OpenGL lets a driver ignore a hint, and every call to a device is complete when it returns.
  hint: (_, args) => args.word('what the hint is about'),
  'memory barrier': (_, args) => args.word('a barrier bit'),
};
