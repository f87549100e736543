import { CompileError } from '@tepui/core';
import {
  definePass,
  features,
  intrinsics,
  rewriteTex,
  sought,
  texSourcesOf,
  type Builder,
  type TexInstr,
  type Value,
} from '@tepui/nir';
import { hasDerivatives } from '@tepui/nir/unstable';
import { opcodeFeatures } from '../../shared/claims.js';
import { cubeFace, cubesOf, faceGradient } from './cube.js';
import { gradientFeatures } from './lower-texture-gradients.js';
import { rebuild, required, texFeature } from './texture.js';

const isCube = (instr: TexInstr) => instr.data.dim === 'cube';
const layered = { dim: '2d', arrayed: true } as const;

/**
 * Makes 2D arrays of cube maps, six layers to a cube, for a sampler that knows no cubes. The driver binds them so, with
 * a sampler that clamps to the edge. Filtering does not cross from one face to the next.
 */
export const lowerCubeMaps = definePass({
  name: 'lower-cube-maps',
  summary: 'Selects the face of a cube map in the shader, and samples it as a layer of a 2D array.',
  looksFor: [sought.textures],
  removes: [texFeature('cube-maps', isCube)],
  introduces: [
    features.vectorAlu,
    features.vecs,
    gradientFeatures.all,
    gradientFeatures.shadow,
    ...opcodeFeatures('fsub', 'fdiv'),
  ],
  run: (shader) =>
    rewriteTex(shader, (b, instr) => {
      if (!isCube(instr)) return undefined;
      if (instr.op === 'lod') {
        throw CompileError.of(
          'unsupported',
          "lower-cube-maps cannot query a cube map's level of detail",
          instr.location,
        );
      }
      if (instr.op === 'txs') return b.slice(sizeInCubes(b, instr, required(instr, 'lod')), 0, instr.components);
      return instr.data.sources.includes('coord') ? sample(b, instr) : rebuild(b, instr, {}, instr.op, layered);
    }),
});

function sizeInCubes(b: Builder, instr: TexInstr, lod: Value): Value {
  const sources = { texture: required(instr, 'texture'), lod };
  const size = b.tex('txs', sources, { ...layered, type: 'int', access: instr.data.access }, 3);
  return b.vec([b.slice(size, 0, 2), cubesOf(b, b.channel(size, 2))]);
}

function sample(b: Builder, instr: TexInstr): Value {
  const coord = required(instr, 'coord');
  const k = (value: number) => b.float(value, coord.bitSize);
  const direction = b.slice(coord, 0, 3);
  const face = cubeFace(b, direction);
  const oriented = face.orient(direction);
  const position = b.fadd(b.fmul(b.fdiv(b.slice(oriented, 0, 2), b.channel(oriented, 2)), k(0.5)), k(0.5));

  let layer = face.index();
  if (instr.data.arrayed) {
    const last = b.convert(
      b.addConstant(b.channel(sizeInCubes(b, instr, b.int(0)), 2), -1),
      'int',
      'float',
      coord.bitSize,
    );
    layer = b.fadd(b.fmul(b.fmin(b.fmax(b.fround_even(b.channel(coord, 3)), k(0)), last), k(6)), layer);
  }
  const moved = { coord: b.vec([position, layer]) };
  const { ddx, ddy, bias } = texSourcesOf(instr);
  const implicit = (instr.op === 'tex' || instr.op === 'txb') && hasDerivatives(b.fn.shader);
  if (!implicit && !ddx) return rebuild(b, instr, moved, instr.op, layered);

  // Neighbouring fragments may be on other faces, so the derivatives must be those of the direction.
  const [x, y] = [ddx, ddy].map((given, i) => {
    const gradient =
      given ?? b.intrinsic(i ? intrinsics.ddy : intrinsics.ddx, [direction], undefined, 3, coord.bitSize);
    const onFace = faceGradient(b, oriented, face.orient(gradient));
    return bias ? b.fmul(onFace, b.fexp2(bias)) : onFace;
  });
  return rebuild(b, instr, { ...moved, ddx: x, ddy: y, bias: undefined }, 'txd', layered);
}
