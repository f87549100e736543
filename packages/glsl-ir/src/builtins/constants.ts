import { gate, type Gate } from '../language/gate.js';
import type { GlslOptions } from '../options.js';

type Value = number | readonly number[];

const geometry = '150 es320 OES_geometry_shader';
const tessellation = '400 es320 ARB_tessellation_shader OES_tessellation_shader';
const compute = '430 es310 ARB_compute_shader';
const counters = 'ARB_shader_atomic_counters';
const images = 'ARB_shader_image_load_store';

/** Each built-in constant without its `gl_`, by where it is available, with the value that it has by default. */
// prettier-ignore
const rows: readonly (readonly [where: string, values: Readonly<Record<string, Value>>])[] = [
  ['', {
    MaxVertexAttribs: 16, MaxVertexTextureImageUnits: 32, MaxCombinedTextureImageUnits: 192, MaxTextureImageUnits: 32,
    MaxDrawBuffers: 8,
  }],
  ['110', { MaxVertexUniformComponents: 16384, MaxFragmentUniformComponents: 16384, MaxVaryingFloats: 128 }],
  ['110-140', { MaxLights: 8, MaxClipPlanes: 8, MaxTextureUnits: 8, MaxTextureCoords: 8 }],
  ['410 es100', { MaxVertexUniformVectors: 4096, MaxFragmentUniformVectors: 4096 }],
  ['410 es100-300', { MaxVaryingVectors: 32 }],
  ['es300', { MaxVertexOutputVectors: 32, MaxFragmentInputVectors: 32 }],
  ['EXT_blend_func_extended', { MaxDualSourceDrawBuffersEXT: 1 }],
  ['130', { MaxVaryingComponents: 128 }],
  ['130 es300 EXT_gpu_shader4', { MinProgramTexelOffset: -8, MaxProgramTexelOffset: 7 }],
  ['130 EXT_clip_cull_distance', { MaxClipDistances: 8 }],
  ['450 ARB_cull_distance EXT_clip_cull_distance', { MaxCullDistances: 8, MaxCombinedClipAndCullDistances: 8 }],
  ['150', { MaxVertexOutputComponents: 128, MaxFragmentInputComponents: 128, MaxGeometryVaryingComponents: 128 }],
  [geometry, {
    MaxGeometryInputComponents: 128, MaxGeometryOutputComponents: 128, MaxGeometryTextureImageUnits: 32,
    MaxGeometryOutputVertices: 1024, MaxGeometryTotalOutputComponents: 1024, MaxGeometryUniformComponents: 16384,
  }],
  [tessellation, {
    MaxPatchVertices: 32, MaxTessGenLevel: 64, MaxTessPatchComponents: 120, MaxTessControlInputComponents: 128,
    MaxTessControlOutputComponents: 128, MaxTessControlTextureImageUnits: 32, MaxTessControlUniformComponents: 16384,
    MaxTessControlTotalOutputComponents: 4096, MaxTessEvaluationInputComponents: 128,
    MaxTessEvaluationOutputComponents: 128, MaxTessEvaluationTextureImageUnits: 32,
    MaxTessEvaluationUniformComponents: 16384,
  }],
  ['410 ARB_viewport_array OES_viewport_array', { MaxViewports: 16 }],
  [`420 es310 ${counters}`, {
    MaxVertexAtomicCounters: 4096, MaxFragmentAtomicCounters: 4096, MaxCombinedAtomicCounters: 4096,
    MaxAtomicCounterBindings: 16,
  }],
  [`420 es320 ${counters} OES_geometry_shader`, { MaxGeometryAtomicCounters: 4096, MaxGeometryAtomicCounterBuffers: 16 }],
  [`420 es320 ${counters} OES_tessellation_shader`, {
    MaxTessControlAtomicCounters: 4096, MaxTessEvaluationAtomicCounters: 4096, MaxTessControlAtomicCounterBuffers: 16,
    MaxTessEvaluationAtomicCounterBuffers: 16,
  }],
  ['420 es310', {
    MaxVertexAtomicCounterBuffers: 16, MaxFragmentAtomicCounterBuffers: 16, MaxCombinedAtomicCounterBuffers: 16,
    MaxAtomicCounterBufferSize: 16384,
  }],
  [`420 es310 ${images}`, {
    MaxImageUnits: 32, MaxVertexImageUniforms: 32, MaxFragmentImageUniforms: 32, MaxCombinedImageUniforms: 192,
  }],
  [`420 es320 ${images} OES_geometry_shader`, { MaxGeometryImageUniforms: 32 }],
  [`420 es320 ${images} OES_tessellation_shader`, { MaxTessControlImageUniforms: 32, MaxTessEvaluationImageUniforms: 32 }],
  [`420 ${images}`, { MaxCombinedImageUnitsAndFragmentOutputs: 40, MaxImageSamples: 4 }],
  ['430 es310 ARB_ES3_1_compatibility', { MaxCombinedShaderOutputResources: 40 }],
  [compute, {
    MaxComputeWorkGroupCount: [65535, 65535, 65535], MaxComputeWorkGroupSize: [1024, 1024, 1024],
    MaxComputeUniformComponents: 16384, MaxComputeTextureImageUnits: 32, MaxComputeImageUniforms: 32,
    MaxComputeAtomicCounters: 4096, MaxComputeAtomicCounterBuffers: 16,
  }],
  ['440 ARB_enhanced_layouts', { MaxTransformFeedbackBuffers: 4, MaxTransformFeedbackInterleavedComponents: 128 }],
  ['450 es320 OES_sample_variables ARB_ES3_1_compatibility', { MaxSamples: 4 }],
  ['vulkan', { MaxInputAttachments: 8 }],
];

/** Limits that declarations are checked against, but that the language has no constant for. */
const unnamedLimits: Readonly<Partial<Record<string, number>>> = {
  gl_MaxComputeWorkGroupInvocations: 1024,
  gl_MaxGeometryShaderInvocations: 32,
  gl_MaxMeshOutputVerticesEXT: 256,
  gl_MaxMeshOutputPrimitivesEXT: 256,
  gl_MaxVertexStreams: 4,
  gl_MaxUniformBufferBindings: 90,
  gl_MaxShaderStorageBufferBindings: 96,
  gl_MaxUniformLocations: 98304,
  gl_MaxSubroutines: 256,
  gl_MaxSubroutineUniformLocations: 1024,
  gl_MinProgramTextureGatherOffset: -32,
  gl_MaxProgramTextureGatherOffset: 31,
};

let table: ReadonlyMap<string, { gate: Gate; value: Value }> | undefined;

export function builtinConstants(): ReadonlyMap<string, { gate: Gate; value: Value }> {
  return (table ??= new Map(
    rows.flatMap(([where, values]) => {
      const shared = gate(where);
      return Object.entries(values).map(([name, value]) => [`gl_${name}`, { gate: shared, value }] as const);
    }),
  ));
}

let names: ReadonlySet<string> | undefined;

/** All that a driver can give values for. */
export const limitNames = (): ReadonlySet<string> =>
  (names ??= new Set([...builtinConstants().keys(), ...Object.keys(unnamedLimits)]));

/** The values of the built-in constants, with the driver's in place of ours. */
export class BuiltinLimits {
  constructor(private readonly overrides: GlslOptions['constants']) {}

  vector(name: `gl_${string}`): readonly number[] {
    const value = this.overrides?.[name] ?? builtinConstants().get(name)?.value ?? unnamedLimits[name];
    if (value === undefined) throw new RangeError(`there is no limit ${name}`);
    return typeof value === 'number' ? [value] : value;
  }

  get(name: `gl_${string}`): number {
    return this.vector(name)[0];
  }
}
