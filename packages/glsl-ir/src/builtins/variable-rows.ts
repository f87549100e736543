/**
 * The built-in variables. A row has names without `gl_`, a declaration, and a gate. In a declaration, an array's size
 * is a number, a built-in constant without `gl_`, or absent.
 */
export type VariableRow = readonly [names: string, declaration: string, where: string];

const legacy = '110-140';
const clipping = '130 EXT_clip_cull_distance';
const culling = '450 ARB_cull_distance EXT_clip_cull_distance';
const sampleShading = '400 es320 ARB_sample_shading OES_sample_variables frag';
const layerFromVertex = 'vert tese ARB_shader_viewport_layer_array NV_viewport_array2';
const ballot = 'ARB_shader_ballot';
const subgroups = 'KHR_shader_subgroup_basic';
const maskNames = (suffix: string): string =>
  ['Eq', 'Ge', 'Gt', 'Le', 'Lt'].map((test) => `${suffix ? 'SubGroup' : 'Subgroup'}${test}Mask${suffix}`).join(' ');

/** The members of `gl_PerVertex`, which are outputs of their own, or are reached through `gl_in` and `gl_out`. */
// prettier-ignore
export const perVertexRows: readonly VariableRow[] = [
  ['Position', 'out vec4', ''],
  ['PointSize', 'out float', '110 es100 vert'],
  ['PointSize', 'out float', '110 OES_geometry_point_size geom'],
  ['PointSize', 'out float', '110 OES_tessellation_point_size tesc tese'],
  ['ClipDistance', 'out float[]', clipping],
  ['CullDistance', 'out float[]', culling],
  ['ClipVertex FrontColor BackColor FrontSecondaryColor BackSecondaryColor', 'out vec4', legacy],
  ['TexCoord', 'out vec4[]', legacy],
  ['FogFragCoord', 'out float', legacy],
];

const textureCoordinates = Array.from({ length: 8 }, (_, unit) => `MultiTexCoord${unit}`).join(' ');
const withInverses = (name: string): string => `${name} ${name}Inverse ${name}Transpose ${name}InverseTranspose`;

// prettier-ignore
export const variableRows: readonly VariableRow[] = [
  ['VertexID', 'in int', '130 es300 EXT_gpu_shader4 vert opengl'],
  ['InstanceID', 'in int', '140 es300 ARB_draw_instanced EXT_gpu_shader4 vert opengl'],
  ['InstanceIDARB', 'in int', 'ARB_draw_instanced vert opengl'],
  ['VertexIndex InstanceIndex', 'in int', 'vert vulkan'],
  ['BaseVertex BaseInstance DrawID', 'in int', '460 vert'],
  ['DrawID', 'in int', '460 task mesh'],
  ['BaseVertexARB BaseInstanceARB DrawIDARB', 'in int', 'ARB_shader_draw_parameters vert'],
  ['DrawIDARB', 'in int', 'ARB_shader_draw_parameters task mesh'],
  [`Vertex Color SecondaryColor ${textureCoordinates}`, 'in vec4', `${legacy} vert`],
  ['Normal', 'in vec3', `${legacy} vert`],
  ['FogCoord', 'in float', `${legacy} vert`],
  ['Layer', 'out int', `${layerFromVertex} AMD_vertex_shader_layer`],
  ['ViewportIndex', 'out int', `${layerFromVertex} AMD_vertex_shader_viewport_index`],

  ['Layer', 'patch out int', 'NV_viewport_array2 tesc'],
  ['PatchVerticesIn PrimitiveID', 'in int', 'tesc tese'],
  ['InvocationID', 'in int', 'tesc'],
  ['TessLevelOuter', 'patch out float[4]', 'tesc'],
  ['TessLevelInner', 'patch out float[2]', 'tesc'],
  ['BoundingBox', 'patch out vec4[2]', 'es320 tesc'],
  ['BoundingBoxEXT BoundingBoxOES', 'patch out vec4[2]', 'OES_primitive_bounding_box tesc'],
  ['TessLevelOuter', 'patch in float[4]', 'tese'],
  ['TessLevelInner', 'patch in float[2]', 'tese'],
  ['TessCoord', 'in vec3', 'tese'],

  ['PrimitiveIDIn', 'in int', 'geom'],
  ['InvocationID', 'in int', '400 es310 ARB_gpu_shader5 geom'],
  ['PrimitiveID Layer', 'out int', 'geom'],
  ['ViewportIndex', 'out int', '410 ARB_viewport_array OES_viewport_array geom'],

  ['FragCoord', 'in vec4', 'frag'],
  ['FrontFacing', 'in bool', 'frag'],
  ['PointCoord', 'in vec2', '120 es100 frag'],
  ['ClipDistance', 'in float[]', `${clipping} frag`],
  ['CullDistance', 'in float[]', `${culling} frag`],
  ['PrimitiveID', 'flat in int', '150 es320 EXT_gpu_shader4 OES_geometry_shader frag'],
  ['Layer', 'flat in int', '430 es320 ARB_fragment_layer_viewport OES_geometry_shader frag'],
  ['ViewportIndex', 'flat in int', '430 ARB_fragment_layer_viewport OES_viewport_array frag'],
  ['SampleID', 'in int', sampleShading],
  ['SamplePosition', 'in vec2', sampleShading],
  ['NumSamples', 'uniform int', '400 es320 ARB_sample_shading OES_sample_variables opengl'],
  ['SampleMask', 'out int[1]', sampleShading],
  ['SampleMaskIn', 'in int[1]', '400 es320 ARB_gpu_shader5 OES_sample_variables frag'],
  ['HelperInvocation', 'in bool', '450 es310 ARB_ES3_1_compatibility frag'],
  ['Color SecondaryColor', 'in vec4', `${legacy} frag`],
  ['TexCoord', 'in vec4[]', `${legacy} frag`],
  ['FogFragCoord', 'in float', `${legacy} frag`],
  ['FragColor', 'out vec4', '110-420 es100-300 frag opengl'],
  ['FragData', 'out vec4[MaxDrawBuffers]', '110-420 es100-300 frag opengl'],
  ['SecondaryFragColorEXT', 'out vec4', 'EXT_blend_func_extended frag'],
  ['SecondaryFragDataEXT', 'out vec4[MaxDualSourceDrawBuffersEXT]', 'EXT_blend_func_extended frag'],
  ['FragDepth', 'out float', '110 es300 frag'],
  ['FragDepthEXT', 'out float', 'EXT_frag_depth frag'],
  ['FragStencilRefARB', 'out int', 'ARB_shader_stencil_export frag'],
  ['FragStencilRefAMD', 'out int', 'AMD_shader_stencil_export frag'],
  ['BaryCoordEXT BaryCoordNoPerspEXT', 'in vec3', 'EXT_fragment_shader_barycentric frag'],
  ['BaryCoordNV BaryCoordNoPerspNV', 'in vec3', 'NV_fragment_shader_barycentric frag'],
  ['ShadingRateEXT', 'flat in int', 'EXT_fragment_shading_rate frag'],
  ['PrimitiveShadingRateEXT', 'out int', 'EXT_fragment_shading_rate vert geom'],

  ['NumWorkGroups WorkGroupID LocalInvocationID GlobalInvocationID', 'in uvec3', 'group'],
  ['LocalInvocationIndex', 'in uint', 'group'],

  ['ViewIndex', 'in int', 'EXT_multiview vert tesc tese geom mesh frag'],
  ['ViewID_OVR', 'in uint', 'OVR_multiview OVR_multiview2'],
  ['DeviceIndex', 'in int', 'EXT_device_group'],
  ['SubGroupSizeARB SubGroupInvocationARB', 'in uint', ballot],
  [maskNames('ARB'), 'in uint64_t', ballot],
  ['SubgroupSize SubgroupInvocationID', 'in uint', subgroups],
  ['NumSubgroups SubgroupID', 'in uint', `${subgroups} group`],
  [maskNames(''), 'in uvec4', 'KHR_shader_subgroup_ballot'],

  ['DepthRange', 'uniform gl_DepthRangeParameters', 'opengl'],
  [['ModelViewMatrix', 'ProjectionMatrix', 'ModelViewProjectionMatrix'].map(withInverses).join(' '), 'uniform mat4', legacy],
  [withInverses('TextureMatrix'), 'uniform mat4[MaxTextureCoords]', legacy],
  ['NormalMatrix', 'uniform mat3', legacy],
  ['NormalScale', 'uniform float', legacy],
  ['ClipPlane', 'uniform vec4[MaxClipPlanes]', legacy],
  ['Point', 'uniform gl_PointParameters', legacy],
  ['FrontMaterial BackMaterial', 'uniform gl_MaterialParameters', legacy],
  ['LightSource', 'uniform gl_LightSourceParameters[MaxLights]', legacy],
  ['LightModel', 'uniform gl_LightModelParameters', legacy],
  ['FrontLightModelProduct BackLightModelProduct', 'uniform gl_LightModelProducts', legacy],
  ['FrontLightProduct BackLightProduct', 'uniform gl_LightProducts[MaxLights]', legacy],
  ['TextureEnvColor', 'uniform vec4[MaxTextureUnits]', legacy],
  ['EyePlaneS EyePlaneT EyePlaneR EyePlaneQ', 'uniform vec4[MaxTextureCoords]', legacy],
  ['ObjectPlaneS ObjectPlaneT ObjectPlaneR ObjectPlaneQ', 'uniform vec4[MaxTextureCoords]', legacy],
  ['Fog', 'uniform gl_FogParameters', legacy],
];

/** The built-in structures: groups of a type and the fields that have it, and a gate. */
// prettier-ignore
export const structRows: Readonly<Partial<Record<string, readonly [fields: string, where: string]>>> = {
  gl_DepthRangeParameters: ['float near far diff', 'opengl'],
  gl_PointParameters: [
    'float size sizeMin sizeMax fadeThresholdSize; ' +
      'float distanceConstantAttenuation distanceLinearAttenuation distanceQuadraticAttenuation',
    legacy,
  ],
  gl_MaterialParameters: ['vec4 emission ambient diffuse specular; float shininess', legacy],
  gl_LightSourceParameters: [
    'vec4 ambient diffuse specular position halfVector; vec3 spotDirection; ' +
      'float spotExponent spotCutoff spotCosCutoff constantAttenuation linearAttenuation quadraticAttenuation',
    legacy,
  ],
  gl_LightModelParameters: ['vec4 ambient', legacy],
  gl_LightModelProducts: ['vec4 sceneColor', legacy],
  gl_LightProducts: ['vec4 ambient diffuse specular', legacy],
  gl_FogParameters: ['vec4 color; float density start end scale', legacy],
};

/** Built-in constants that are no limits. */
export const shadingRateFlags: Readonly<Partial<Record<string, number>>> = {
  gl_ShadingRateFlag2VerticalPixelsEXT: 1,
  gl_ShadingRateFlag4VerticalPixelsEXT: 2,
  gl_ShadingRateFlag2HorizontalPixelsEXT: 4,
  gl_ShadingRateFlag4HorizontalPixelsEXT: 8,
};

/** The built-in arrays that a shader sizes, and the constant that bounds each. */
export const arrayBounds: Readonly<Partial<Record<string, `gl_${string}`>>> = {
  gl_TexCoord: 'gl_MaxTextureCoords',
  gl_ClipDistance: 'gl_MaxClipDistances',
  gl_CullDistance: 'gl_MaxCullDistances',
};
