/** The uniforms through which a shader sees OpenGL's own state. */
import { identity, inverse, transpose } from './matrices.js';
import type { GlState } from './state.js';

/** The initial values that are not zero. */
// prettier-ignore
const initialValues: readonly (readonly [RegExp, readonly number[]])[] = [
  [/^gl_NormalMatrix$/, [1, 0, 0, 0, 1, 0, 0, 0, 1]],
  [/^gl_(NormalScale|NumSamples|DepthRange\.(far|diff)|Fog\.(density|end|scale))$/, [1]],
  [/^gl_Point\.(size|sizeMax|fadeThresholdSize|distanceConstantAttenuation)$/, [1]],
  [/^gl_LightSource\[0\]\.(diffuse|specular)$/, [1, 1, 1, 1]],
  [/^gl_LightSource.*\.(position|halfVector)$/, [0, 0, 1, 0]],
  [/^gl_LightSource.*\.spotDirection$/, [0, 0, -1]],
  [/^gl_LightSource.*\.spotCutoff$/, [180]],
  [/^gl_LightSource.*\.spotCosCutoff$/, [-1]],
  [/^gl_LightSource.*\.constantAttenuation$/, [1]],
  [/^gl_(\w+Material|LightModel)\.ambient$/, [0.2, 0.2, 0.2, 1]],
  [/^gl_(\w+Material|\w+LightProduct\[0\])\.diffuse$/, [0.8, 0.8, 0.8, 1]],
  [/\.sceneColor$/, [0.04, 0.04, 0.04, 1]],
  [/\.(ambient|diffuse|specular|emission)$/, [0, 0, 0, 1]],
  [/^gl_(Eye|Object)PlaneS/, [1, 0, 0, 0]],
  [/^gl_(Eye|Object)PlaneT/, [0, 1, 0, 0]],
];

/** The value of a built-in uniform, or of an element such as `gl_ClipPlane[2]`. What is left out is zero. */
export function builtinUniform(state: GlState, name: string): readonly number[] {
  if (name === 'gl_FramebufferHeight') return [state.drawFramebuffer.height];
  const match = /^gl_(ModelView|Projection|ModelViewProjection|Texture)Matrix(Inverse)?(Transpose)?/.exec(name);
  if (!match) return state.builtinUniforms.get(name) ?? initialValues.find(([names]) => names.test(name))?.[1] ?? [];
  const matrix = match[1].endsWith('Projection') ? state.projection : identity;
  const inverted = match[2] ? inverse(matrix) : matrix;
  return match[3] ? transpose(inverted) : inverted;
}
