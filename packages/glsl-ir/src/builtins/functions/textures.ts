/**
 * The texture functions. Their names spell what they do (`textureProjLodOffset`), so the overloads are derived from
 * the name and the sampler type by the rules below, and not listed.
 */
import { arrayType, coordinateCount, numericType, type ImageType, type Type } from '@tepui/core';
import { hasMipmaps, imageTypes, plainShapes, shadowShapes, sizeType } from './image-shapes.js';
import { gatesOf, input, type BuiltinParameter, type BuiltinSignature, type Entry } from './signature.js';

export interface TextureForm {
  readonly operation: 'sample' | 'fetch' | 'gather' | 'size' | 'levels' | 'samples' | 'query-lod';
  readonly projected: boolean;
  readonly lod: boolean;
  readonly gradients: boolean;
  readonly offset: boolean;
  readonly offsets: boolean;
  readonly clamped: boolean;
  readonly sparse: boolean;
}

const operations: readonly (readonly [RegExp, TextureForm['operation']])[] = [
  [/Fetch/, 'fetch'],
  [/Gather|texture4/, 'gather'],
  [/Size/, 'size'],
  [/QueryLevels/, 'levels'],
  [/QueryL/, 'query-lod'],
  [/Samples/, 'samples'],
];

export function textureForm(name: string): TextureForm {
  const operation = operations.find(([pattern]) => pattern.test(name))?.[1] ?? 'sample';
  const offsets = name.includes('Offsets');
  return {
    operation,
    projected: name.includes('Proj'),
    lod: (operation === 'sample' || operation === 'gather') && name.includes('Lod'),
    gradients: name.includes('Grad'),
    offset: name.includes('Offset') && !offsets,
    offsets,
    clamped: name.includes('Clamp'),
    sparse: name.startsWith('sparse'),
  };
}

interface Overload {
  readonly result: Type;
  /** Those after the sampler. */
  readonly parameters: readonly BuiltinParameter[];
  /** Those that come last, after a sparse function's texel. */
  readonly optional?: readonly BuiltinParameter[];
  readonly gates?: readonly string[];
}

const floats = (count = 1) => numericType('float', count);
const ints = (count = 1) => numericType('int', count);
const texelOf = (type: ImageType) => numericType(type.texel, 4);
const addressCount = (type: ImageType) => coordinateCount(type.dim) + Number(type.arrayed);

const gatherLevels = 'AMD_texture_gather_bias_lod';
const shadowLod = 'EXT_texture_shadow_lod';
const shader5 = '400 es310 ARB_gpu_shader5';

function coordinateForms(form: TextureForm, type: ImageType): BuiltinParameter[][] {
  const count = addressCount(type);
  const coordinate = (size: number) => input('coordinate', floats(size));
  if (form.projected) return (type.shadow || count === 3 ? [4] : [count + 1, 4]).map((size) => [coordinate(size)]);
  if (!type.shadow) return [[coordinate(count)]];
  return count === 4 ? [[coordinate(4), input('comparator', floats())]] : [[coordinate(Math.max(count, 2) + 1)]];
}

function sampleOverloads(form: TextureForm, type: ImageType): Overload[] {
  const { dim, arrayed, shadow } = type;
  const comparatorApart = shadow && addressCount(type) === 4;
  if (dim === 'buffer' || type.multisampled) return [];
  if (dim === 'cube' && (form.projected || form.offset)) return [];
  if ((form.projected && arrayed) || (form.gradients && comparatorApart)) return [];
  if (dim === 'rect' && (form.lod || form.clamped)) return [];

  const size = coordinateCount(dim);
  const rest: BuiltinParameter[] = [];
  if (form.lod) rest.push(input('lod', floats()));
  if (form.gradients) rest.push(input('ddx', floats(size)), input('ddy', floats(size)));
  if (form.offset) rest.push(input('offset', ints(size), 'texel-offset'));
  if (form.clamped) rest.push(input('minLod', floats()));

  const layeredShadow = shadow && arrayed && dim !== '1d';
  const gates = form.lod && (layeredShadow || (shadow && dim === 'cube')) ? [shadowLod] : [];
  if (layeredShadow && form.offset && !form.gradients) gates.push(`130 ${shadowLod}`);
  const biasGates = [...gates, 'quad', ...(layeredShadow ? [shadowLod] : [])];
  const biased = !form.lod && !form.gradients && dim !== 'rect';
  return coordinateForms(form, type).flatMap((coordinates) => {
    const plain = { result: shadow ? floats() : texelOf(type), parameters: [...coordinates, ...rest], gates };
    return biased ? [plain, { ...plain, optional: [input('bias', floats())], gates: biasGates }] : [plain];
  });
}

function fetchOverloads(form: TextureForm, type: ImageType): Overload[] {
  if (type.shadow || type.dim === 'cube') return [];
  if (form.offset && (type.dim === 'buffer' || type.multisampled)) return [];
  const parameters = [input('coordinate', ints(addressCount(type)))];
  if (hasMipmaps(type)) parameters.push(input('lod', ints()));
  if (type.multisampled) parameters.push(input('sample', ints()));
  if (form.offset) parameters.push(input('offset', ints(coordinateCount(type.dim)), 'texel-offset'));
  return [{ result: texelOf(type), parameters }];
}

function gatherOverloads(form: TextureForm, type: ImageType): Overload[] {
  const flat = type.dim === '2d' || type.dim === 'rect';
  if (type.multisampled || !(flat || (type.dim === 'cube' && !form.offset && !form.offsets))) return [];
  const parameters = [input('coordinate', floats(addressCount(type)))];
  if (form.lod && (type.shadow || type.dim === 'rect')) return [];
  if (form.lod) parameters.push(input('lod', floats()));
  if (type.shadow) parameters.push(input('comparator', floats()));
  if (form.offset) parameters.push(input('offset', ints(2), 'gather-offset'));
  if (form.offsets) parameters.push(input('offsets', arrayType(ints(2), 4), 'constant'));
  const plain = { result: texelOf(type), parameters, gates: type.shadow || type.dim === 'rect' ? [shader5] : [] };
  if (type.shadow) return [plain];
  const component = input('component', ints(), 'component');
  const overloads: Overload[] = [plain, { ...plain, optional: [component], gates: [shader5] }];
  if (form.lod || type.dim === 'rect') return overloads;
  return [...overloads, { ...plain, optional: [component, input('bias', floats())], gates: [gatherLevels, 'quad'] }];
}

const overloadsOf: Record<TextureForm['operation'], (form: TextureForm, type: ImageType) => Overload[]> = {
  sample: sampleOverloads,
  fetch: fetchOverloads,
  gather: gatherOverloads,
  size: (_, type) => [{ result: sizeType(type), parameters: hasMipmaps(type) ? [input('lod', ints())] : [] }],
  levels: (_, type) => (hasMipmaps(type) ? [{ result: ints(), parameters: [] }] : []),
  samples: (_, type) => (type.multisampled ? [{ result: ints(), parameters: [] }] : []),
  'query-lod': (_, type) =>
    hasMipmaps(type)
      ? [{ result: floats(2), parameters: [input('coordinate', floats(coordinateCount(type.dim)))] }]
      : [],
};

function signatures(name: string, types: readonly ImageType[], gates: string): BuiltinSignature[] {
  const form = textureForm(name);
  return types.flatMap((type) =>
    overloadsOf[form.operation](form, type).map(({ result, parameters, optional = [], gates: more = [] }) => {
      const texel: BuiltinParameter[] = form.sparse ? [{ type: result, direction: 'out', role: 'texel' }] : [];
      // Desktop GLSL's `shadow2D` and its kin return a vector.
      const widened = name.startsWith('shadow') && !name.endsWith('EXT');
      return {
        name,
        family: 'texture',
        returnType: form.sparse ? ints() : widened ? floats(4) : result,
        parameters: [input('resource', type), ...parameters, ...texel, ...optional],
        gates: gatesOf(gates, ...more),
        pure: false,
      };
    }),
  );
}

const modern = '130 es300';
const allShapes = `${plainShapes} ${shadowShapes}`;
const sparseShapes = allShapes.replace(/(1D\w*|Buffer) /g, '');
const samplerless = 'vulkan EXT_samplerless_texture_functions';

/** Names, gates, and the shapes if not all. */
// prettier-ignore
const modernRows: readonly (readonly [string, string, string?])[] = [
  ['texture textureProj textureLod textureOffset textureProjOffset textureLodOffset textureProjLod', modern],
  ['textureProjLodOffset textureGrad textureGradOffset textureProjGrad textureProjGradOffset', modern],
  ['texelFetch texelFetchOffset textureSize', modern],
  ['textureGather textureGatherOffset', `${shader5} ARB_texture_gather`],
  ['textureGatherOffsets', '400 es320 ARB_gpu_shader5 EXT_gpu_shader5 OES_gpu_shader5'],
  ['textureGatherLodAMD textureGatherLodOffsetAMD textureGatherLodOffsetsAMD', gatherLevels],
  ['sparseTextureGatherLodAMD sparseTextureGatherLodOffsetAMD sparseTextureGatherLodOffsetsAMD', gatherLevels, sparseShapes],
  ['textureQueryLevels', '430 ARB_texture_query_levels'],
  ['textureQueryLod', 'quad 400'],
  ['textureQueryLOD', 'quad ARB_texture_query_lod EXT_texture_query_lod'],
  ['textureSamples', '450 ARB_shader_texture_image_samples'],
  ['textureClampARB textureOffsetClampARB textureGradClampARB textureGradOffsetClampARB', 'ARB_sparse_texture_clamp'],
  ['sparseTextureARB sparseTextureLodARB sparseTextureOffsetARB sparseTextureLodOffsetARB', 'ARB_sparse_texture2', sparseShapes],
  ['sparseTextureGradARB sparseTextureGradOffsetARB sparseTexelFetchARB sparseTexelFetchOffsetARB', 'ARB_sparse_texture2', sparseShapes],
  ['sparseTextureGatherARB sparseTextureGatherOffsetARB sparseTextureGatherOffsetsARB', 'ARB_sparse_texture2', sparseShapes],
  ['sparseTextureClampARB sparseTextureOffsetClampARB', 'ARB_sparse_texture_clamp', sparseShapes],
  ['sparseTextureGradClampARB sparseTextureGradOffsetClampARB', 'ARB_sparse_texture_clamp', sparseShapes],
];

const deprecated = '110-420 es100-300 opengl';
const desktopDeprecated = '110-420 opengl';
/** The first versions let only vertex shaders choose a level. */
const explicitLod = ['vert', 'tesc tese geom frag comp 130 ARB_shader_texture_lod EXT_gpu_shader4'];
const arrays = 'EXT_texture_array EXT_gpu_shader4';
const shader4 = 'EXT_gpu_shader4';

/** The names that hold their sampler's shape: each stem with each suffix, where `.` is no suffix. */
// prettier-ignore
const legacyRows: readonly (readonly [stems: string, suffixes: string, gates: string])[] = [
  ['texture2D', '. Proj Lod ProjLod', deprecated],
  ['textureCube', '. Lod', deprecated],
  ['texture1D shadow1D shadow2D', '. Proj Lod ProjLod', desktopDeprecated],
  ['texture3D', '. Proj Lod ProjLod', `${deprecated} & 110 OES_texture_3D`],
  ['texture2DRect shadow2DRect', '. Proj', '110 opengl'],
  ['texture1DArray texture2DArray shadow1DArray shadow2DArray', '.', arrays],
  ['texture1DArray texture2DArray shadow1DArray', 'Lod', arrays],
  ['texture1D texture2D texture3D texture2DRect shadow1D shadow2D shadow2DRect', 'GradARB ProjGradARB', 'ARB_shader_texture_lod'],
  ['textureCube', 'GradARB', 'ARB_shader_texture_lod'],
  ['texture2D', 'LodEXT ProjLodEXT GradEXT ProjGradEXT', 'EXT_shader_texture_lod'],
  ['textureCube', 'LodEXT GradEXT', 'EXT_shader_texture_lod'],
  ['shadow2D', 'EXT ProjEXT', 'EXT_shadow_samplers'],
  ['texture1D texture2D texture3D shadow1D shadow2D', 'LodOffset ProjLodOffset', shader4],
  ['texture1D texture2D texture3D texture2DRect shadow1D shadow2D shadow2DRect', 'Offset ProjOffset Grad ProjGrad GradOffset ProjGradOffset', shader4],
  ['texture1DArray texture2DArray shadow1DArray shadow2DArray', 'Offset Grad GradOffset', shader4],
  ['texture1DArray texture2DArray shadow1DArray', 'LodOffset', shader4],
  ['textureCube shadowCube', 'Grad', shader4],
  ['shadowCube texelFetchBuffer textureSizeBuffer textureSizeCube', '.', shader4],
  ['texelFetch1D texelFetch2D texelFetch3D texelFetch2DRect texelFetch1DArray texelFetch2DArray', '. Offset', shader4],
  ['textureSize1D textureSize2D textureSize3D textureSize2DRect textureSize1DArray textureSize2DArray', '.', shader4],
];

function legacyEntry([stems, suffixes, gates]: (typeof legacyRows)[number]): Entry {
  const names = stems.split(' ').map((stem) => suffixes.replace(/\S+/g, (suffix) => stem + suffix.replace('.', '')));
  const expand = (name: string) => {
    const [float, ...integers] = imageTypes('combined', name.replace(/^shadow/, 'Shadow'));
    return (name.endsWith('Lod') ? explicitLod : ['']).flatMap((stages) => [
      ...signatures(name, [float], `${gates} & ${stages}`),
      ...signatures(name, integers, `${gates} & ${stages} & ${shader4}`),
    ]);
  };
  return [names.join(' '), expand];
}

export function textureEntries(): Entry[] {
  return [
    ...modernRows.map(([names, gates, shapes = allShapes]): Entry => [
      names,
      (name) => signatures(name, imageTypes('combined', shapes), gates),
    ]),
    ...legacyRows.map(legacyEntry),
    [
      'texture4',
      (name) => signatures(name, imageTypes('combined', '2D').slice(0, 1), 'AMD_texture_texture4').slice(0, 1),
    ],
    [
      'texelFetch texelFetchOffset textureSize textureQueryLevels textureSamples',
      (name) =>
        imageTypes('texture', plainShapes).flatMap((type) =>
          signatures(name, [type], type.dim === 'buffer' ? 'vulkan' : samplerless),
        ),
    ],
  ];
}
