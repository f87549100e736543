/** Small shaders of the task, mesh and ray stages. */

const extensions = 'EXT_ray_tracing EXT_ray_query EXT_ray_flags_primitive_culling';

export function source(suffix, declarations, body = '', more = '') {
  const usesMeshes = /task|mesh|perprimitive/.test(suffix + declarations);
  const directives = `${usesMeshes ? 'EXT_mesh_shader' : ''} ${extensions} ${more}`
    .match(/\w+/g)
    .map((name) => `#extension GL_${name} : enable\n`);
  return { name: `a.${suffix}`, text: `#version 460\n${directives.join('')}${declarations}\nvoid main() { ${body} }` };
}

export const meshLayout = 'layout(triangles, max_vertices = 4, max_primitives = 2) out;';
export const structure = 'layout(binding = 0) uniform accelerationStructureEXT s;';
export const trace = (location, scene = 's') =>
  `traceRayEXT(${scene}, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), 9, ${location});`;
