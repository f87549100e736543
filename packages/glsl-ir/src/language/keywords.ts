import { typeName, type BaseType, type ImageDim, type ImageType, type Type } from '@tepui/core';
import { abstractType, allNumericTypes, counterType, voidType } from '@tepui/core/unstable';
import { gate, type Gate } from './gate.js';

/** Keywords that the grammar treats each in its own way. */
// prettier-ignore
export type Word =
  | 'break' | 'case' | 'continue' | 'default' | 'demote' | 'discard' | 'do' | 'else' | 'false' | 'for' | 'if'
  | 'precision' | 'return' | 'struct' | 'switch' | 'terminateInvocation' | 'true' | 'unsigned' | 'while'
  | 'ignoreIntersectionEXT' | 'terminateRayEXT' | 'spirv_type' | 'tensorARM';

type Row = readonly [names: string, where: string, reserved?: string];

/** A keyword's gates are parsed when a shader first uses it, since few shaders use even a tenth of the keywords. */
export class Keyword {
  private gates: { readonly gate: Gate; readonly reserved: Gate | undefined } | undefined = undefined;

  constructor(
    readonly kind: Word | 'type' | 'qualifier' | 'reserved',
    readonly type: Type | undefined,
    private readonly findRow: () => Row,
  ) {}

  get gate(): Gate {
    return (this.gates ??= gatesOf(this.findRow())).gate;
  }

  /** Where the word is reserved: not a keyword yet, but not allowed as an identifier either. */
  get reserved(): Gate | undefined {
    return (this.gates ??= gatesOf(this.findRow())).reserved;
  }
}

function gatesOf([, where, reserved]: Row) {
  return { gate: gate(where), reserved: reserved === undefined ? undefined : gate(reserved) };
}

// prettier-ignore
const words: readonly Row[] = [
  ['break continue discard do else false for if return struct true while', ''],
  ['switch default', '130 es300', ''],
  ['case', '130 es300'],
  ['precision', '130 es100', '120'],
  ['unsigned', 'EXT_gpu_shader4', ''],
  ['demote', 'EXT_demote_to_helper_invocation'],
  ['terminateInvocation', 'EXT_terminate_invocation'],
  ['ignoreIntersectionEXT terminateRayEXT', 'EXT_ray_tracing'],
  ['spirv_type', 'EXT_spirv_intrinsics'],
  ['tensorARM', 'ARM_tensors'],
];

const images = '420 es310 ARB_shader_image_load_store';
const layoutExtensions =
  'ARB_explicit_attrib_location ARB_uniform_buffer_object ARB_fragment_coord_conventions ARB_conservative_depth ' +
  'ARB_separate_shader_objects EXT_separate_shader_objects ARB_shading_language_420pack ARB_compute_shader ' +
  'ARB_tessellation_shader ARB_shader_image_load_store ARB_shader_atomic_counters ARB_shader_storage_buffer_object';

export const scopedCoherence = 'devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent nonprivate';

// prettier-ignore
const qualifiers: readonly Row[] = [
  ['const in out inout uniform', ''],
  ['attribute varying', '110 es100-300', ''],
  ['centroid', '120 es300 EXT_gpu_shader4'],
  ['invariant', '120 es100'],
  ['flat', '130 es300 EXT_gpu_shader4', 'es100'],
  ['smooth', '130 es300'],
  ['noperspective', '130 EXT_gpu_shader4 NV_shader_noperspective_interpolation', 'es300'],
  ['lowp mediump highp', '130 es100', '120'],
  ['layout', `140 es300 ${layoutExtensions}`],
  ['patch', '400 es320 ARB_tessellation_shader OES_tessellation_shader', 'es300'],
  ['sample', '400 es320 ARB_gpu_shader5 OES_shader_multisample_interpolation', 'es300'],
  ['precise', '400 es320 ARB_gpu_shader5 OES_gpu_shader5', 'es310'],
  ['subroutine', '400 ARB_shader_subroutine opengl', '400 es300'],
  ['coherent restrict readonly writeonly', `${images} ARB_shader_storage_buffer_object`, 'es300'],
  ['volatile', `${images} ARB_shader_storage_buffer_object`, ''],
  [scopedCoherence, 'KHR_memory_scope_semantics'],
  ['buffer', '430 es310 ARB_shader_storage_buffer_object'],
  ['shared', '430 es310 ARB_compute_shader'],
  ['nonuniformEXT', 'EXT_nonuniform_qualifier'],
  ['pervertexEXT', 'EXT_fragment_shader_barycentric'],
  ['perprimitiveEXT taskPayloadSharedEXT', 'EXT_mesh_shader'],
  ['rayPayloadEXT rayPayloadInEXT hitAttributeEXT callableDataEXT callableDataInEXT shadercallcoherent', 'EXT_ray_tracing'],
  ['pervertexNV', 'NV_fragment_shader_barycentric'],
  ['__explicitInterpAMD', 'AMD_shader_explicit_vertex_parameter'],
  ['tileImageEXT', 'EXT_shader_tile_image frag'],
  ['nontemporal', 'EXT_nontemporal_keyword'],
  ['spirv_instruction spirv_execution_mode spirv_execution_mode_id spirv_storage_class', 'EXT_spirv_intrinsics'],
  ['spirv_decorate spirv_decorate_id spirv_decorate_string spirv_by_reference spirv_literal', 'EXT_spirv_intrinsics'],
];

// prettier-ignore
const reservedWords: readonly Row[] = [
  ['asm class union enum typedef template this goto inline noinline public static extern external interface', ''],
  ['long short half fixed input output hvec2 hvec3 hvec4 fvec2 fvec3 fvec4 sampler3DRect', ''],
  ['sizeof cast namespace using', ''],
  ['superp', '130 es100'],
  ['common partition active filter', '130 es300'],
  ['image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow', '130-420'],
  ['resource', '420 es300'],
  ['packed', '110-140 es100-300'],
  ['row_major', '130-140'],
];

/** These name a type together with the parameters that follow them. */
const typeTemplates: readonly Row[] = [
  ['coopmat', 'KHR_cooperative_matrix'],
  ['fcoopmatNV', 'NV_cooperative_matrix'],
  ['icoopmatNV ucoopmatNV', 'NV_integer_cooperative_matrix'],
  ['tensorLayoutNV tensorViewNV', 'NV_cooperative_matrix2'],
];

const explicit = 'EXT_shader_explicit_arithmetic_types';
const doubles = `400 ARB_gpu_shader_fp64 ${explicit}_float64`;
const cubeArrays = 'ARB_texture_cube_map_array OES_texture_cube_map_array';

/** Rows of patterns over the names of types. The first that matches counts. */
// prettier-ignore
const types: readonly Row[] = [
  ['void|bool|int|float|[bi]?vec.|mat.|sampler2D|samplerCube', ''],
  ['mat.x.', '120 es300'],
  ['uint', '130 es300'],
  ['uvec.', '130 es300 EXT_gpu_shader4'],
  ['double|dvec.', doubles, ''],
  ['dmat.*', doubles],
  ['u?int64_t|[iu]64vec.', `ARB_gpu_shader_int64 ${explicit}_int64`],
  ['u?int32_t|[iu]32vec.', `${explicit}_int32`],
  ['u?int16_t|[iu]16vec.', `${explicit}_int16 AMD_gpu_shader_int16 EXT_shader_16bit_storage`],
  ['u?int8_t|[iu]8vec.', `${explicit}_int8 EXT_shader_8bit_storage`],
  ['float64_t|f64.*', `${explicit}_float64`],
  ['float32_t|f32.*', `${explicit}_float32`],
  ['float16_t|f16.*', `${explicit}_float16 AMD_gpu_shader_half_float EXT_shader_16bit_storage`],
  ['bfloat16_t|bf16vec.', 'EXT_bfloat16'],
  ['floate5m2_t|fe5m2vec.', 'EXT_float_e5m2'],
  ['floate4m3_t|fe4m3vec.', 'EXT_float_e4m3'],
  ['atomic_uint', '420 es310 ARB_shader_atomic_counters opengl', '420 es300'],

  ['accelerationStructureEXT', 'EXT_ray_tracing EXT_ray_query'],
  ['rayQueryEXT', 'EXT_ray_query'],
  ['sampler1D(Shadow)?', '110', ''],
  ['sampler3D', '110 es300 OES_texture_3D', ''],
  ['sampler2DShadow', '110 es300 EXT_shadow_samplers', ''],
  ['sampler2DRect(Shadow)?', '140 ARB_texture_rectangle', ''],
  ['sampler1DArray(Shadow)?', '130 EXT_texture_array EXT_gpu_shader4', 'es300'],
  ['sampler2DArray(Shadow)?', '130 es300 EXT_texture_array EXT_gpu_shader4'],
  ['[iu]sampler1D(Array)?', '130 EXT_gpu_shader4', 'es300'],
  ['samplerCubeShadow|[iu]sampler(2D|3D|Cube|2DArray)', '130 es300 EXT_gpu_shader4'],
  ['[iu]sampler2DRect', '140 EXT_gpu_shader4', 'es300'],
  ['samplerBuffer', '140 es320 EXT_gpu_shader4 OES_texture_buffer', '130 es300'],
  ['[iu]samplerBuffer', '140 es320 EXT_gpu_shader4 OES_texture_buffer', 'es300'],
  ['.?sampler2DMS', '150 es310 ARB_texture_multisample', 'es300'],
  ['.?sampler2DMSArray', '150 es320 ARB_texture_multisample OES_texture_storage_multisample_2d_array', 'es300'],
  ['.?samplerCubeArray(Shadow)?', `400 es320 ${cubeArrays}`, 'es310'],

  ['[iu]64image.*', 'EXT_shader_image_int64'],
  ['.?attachmentEXT', 'EXT_shader_tile_image frag'],
  ['.?image(2D|3D|Cube|2DArray)', images, '130 es300'],
  ['.?image1D(Array)?', '420 ARB_shader_image_load_store', '130 es300'],
  ['.?imageBuffer', '420 es320 ARB_shader_image_load_store OES_texture_buffer', '130 es300'],
  ['.?imageCubeArray', '420 es320 ARB_shader_image_load_store OES_texture_cube_map_array', 'es310'],
  ['.?image.*', '420 ARB_shader_image_load_store', 'es310'],
  ['sampler(Shadow)?|.?texture.*|.?subpassInput.*', 'vulkan'],
];

/** Each shape of image: whether it may be arrayed, multisampled, or compared with a depth. */
const imageShapes: Readonly<Record<ImageDim, { arrayed?: true; multisampled?: true; shadow?: true }>> = {
  '1d': { arrayed: true, shadow: true },
  '2d': { arrayed: true, multisampled: true, shadow: true },
  '3d': {},
  cube: { arrayed: true, shadow: true },
  rect: { shadow: true },
  buffer: {},
  subpass: { multisampled: true },
};

const texelsOf = (isImage: boolean): BaseType[] => [
  'float',
  'int',
  'uint',
  ...(isImage ? (['int64', 'uint64'] as const) : []),
];

function imageTypes(dim: ImageDim): ImageType[] {
  const choices = (possible: boolean | undefined): boolean[] => (possible ? [false, true] : [false]);
  const shape = imageShapes[dim];
  const usages = dim === 'subpass' ? (['storage'] as const) : (['combined', 'texture', 'storage'] as const);
  return usages.flatMap((usage) =>
    texelsOf(usage === 'storage' && dim !== 'subpass').flatMap((texel) =>
      choices(shape.arrayed).flatMap((arrayed) =>
        choices(shape.multisampled).flatMap((multisampled) =>
          choices(shape.shadow && usage === 'combined' && texel === 'float' && !multisampled).map(
            (shadow): ImageType => ({ kind: 'image', usage, dim, arrayed, multisampled, shadow, texel }),
          ),
        ),
      ),
    ),
  );
}

const sizedPrefixes: Readonly<Partial<Record<string, string>>> = {
  int: 'i32',
  uint: 'u32',
  float: 'f32',
  double: 'f64',
};

/** Every way to spell a type: `mat2` is also `mat2x2`, `f32mat2` and `f32mat2x2`. */
function spellings(type: Type): string[] {
  const names = [typeName(type)];
  if (!('base' in type)) return names;
  const prefix = sizedPrefixes[type.base];
  if (prefix && type.kind === 'scalar') names.push(`${type.class}${type.bitSize}_t`);
  else if (prefix) names.push(type.name.replace(/^[iud]?/, prefix));
  return type.kind === 'matrix' && type.rows === type.columns
    ? names.flatMap((name) => [name, `${name}x${type.rows}`])
    : names;
}

function rowOfType(name: string): Row {
  const row = types.find(([pattern]) => new RegExp(`^(?:${pattern})$`).test(name));
  if (!row) throw new Error(`no row says where '${name}' is a type`);
  return row;
}

function buildKeywords(): Map<string, Keyword> {
  const table = new Map<string, Keyword>();
  const add = (rows: readonly Row[], kind?: Keyword['kind']): void => {
    for (const row of rows) {
      for (const name of row[0].split(' ')) table.set(name, new Keyword(kind ?? (name as Word), undefined, () => row));
    }
  };
  add(words);
  add(qualifiers, 'qualifier');
  add(typeTemplates, 'type');
  add(reservedWords, 'reserved');

  const samplers = [false, true].map((shadow): Type => ({ kind: 'sampler', shadow }));
  const rayTypes = [abstractType('acceleration-structure'), abstractType('ray-query')];
  const allImages = (Object.keys(imageShapes) as ImageDim[]).flatMap(imageTypes);
  for (const type of [voidType, counterType, ...rayTypes, ...allNumericTypes(), ...samplers, ...allImages]) {
    for (const name of spellings(type)) table.set(name, new Keyword('type', type, () => rowOfType(name)));
  }
  for (const [prefix, texel] of Object.entries({ '': 'float', i: 'int', u: 'uint' })) {
    // A storage image of the dimensionality `TileImageDataEXT`.
    const type = { ...abstractType('spirv-type'), declaration: `TypeImage ${texel} 4173 0 0 0 2 0` };
    table.set(`${prefix}attachmentEXT`, new Keyword('type', type, () => rowOfType('attachmentEXT')));
  }
  return table;
}

let table: ReadonlyMap<string, Keyword> | undefined;

/** The keywords of every version, type names among them. */
export function keywords(): ReadonlyMap<string, Keyword> {
  return (table ??= buildKeywords());
}
