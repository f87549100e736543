/** For each stage, its extension, the text with which a new file starts, and what gives its code away. */
import type { Stage } from '@tepui/core';
import { isGlsl, withoutComments } from './files.js';
import type { SourceFile } from './state.js';

interface StageRow {
  readonly extension: string;
  /** What only this stage's code holds, if those of the rows above do not match. */
  readonly telltale: RegExp;
  readonly template: string;
}

const glsl = (...lines: string[]) => `#version 460\n${lines.join('\n')}\n`;
const meshShading = '#extension GL_EXT_mesh_shader : require';
const rayStage = (extension: string, telltale: RegExp): StageRow => ({
  extension,
  telltale,
  template: glsl('#extension GL_EXT_ray_tracing : require', '', 'void main() {', '}'),
});

export const stageRows: Readonly<Record<Stage, StageRow>> = {
  task: {
    extension: 'task',
    telltale: /\bEmitMeshTasksEXT\b/,
    template: glsl(
      meshShading,
      'layout(local_size_x = 1) in;',
      '',
      'void main() {',
      '  EmitMeshTasksEXT(1, 1, 1);',
      '}',
    ),
  },
  mesh: {
    extension: 'mesh',
    telltale: /\bSetMeshOutputsEXT\b/,
    template: glsl(
      meshShading,
      'layout(local_size_x = 3) in;',
      'layout(triangles, max_vertices = 3, max_primitives = 1) out;',
      'layout(location = 0) out vec2 uv[];',
      '',
      'void main() {',
      '  uint i = gl_LocalInvocationIndex;',
      '  SetMeshOutputsEXT(3, 1);',
      '  uv[i] = vec2(i & 1, i >> 1);',
      '  gl_MeshVerticesEXT[i].gl_Position = vec4(2.0 * vec2(i & 1, i >> 1) - 1.0, 0.0, 1.0);',
      '  gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);',
      '}',
    ),
  },
  compute: {
    extension: 'comp',
    telltale: /\blocal_size_[xyz]|\bgl_GlobalInvocationID\b/,
    template: glsl(
      'layout(local_size_x = 16) in;',
      'layout(binding = 0, std430) buffer Data { float values[]; };',
      '',
      'void main() {',
      '  values[gl_GlobalInvocationID.x] *= 2.0;',
      '}',
    ),
  },
  geometry: {
    extension: 'geom',
    telltale: /\bEmit(Stream)?Vertex\b/,
    template: glsl(
      'layout(triangles) in;',
      'layout(triangle_strip, max_vertices = 3) out;',
      'layout(location = 0) out vec2 uv;',
      '',
      'void main() {',
      '  for (int i = 0; i < 3; i++) {',
      '    gl_Position = gl_in[i].gl_Position;',
      '    uv = 0.5 * gl_in[i].gl_Position.xy + 0.5;',
      '    EmitVertex();',
      '  }',
      '}',
    ),
  },
  'tess-control': {
    extension: 'tesc',
    telltale: /\blayout\s*\(\s*vertices\b/,
    template: glsl(
      'layout(vertices = 3) out;',
      '',
      'void main() {',
      '  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;',
      '  gl_TessLevelOuter[gl_InvocationID] = 2.0;',
      '  gl_TessLevelInner[0] = 2.0;',
      '}',
    ),
  },
  'tess-eval': {
    extension: 'tese',
    telltale: /\bgl_TessCoord\b/,
    template: glsl(
      'layout(triangles) in;',
      'layout(location = 0) out vec2 uv;',
      '',
      'void main() {',
      '  mat3x4 corners = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position);',
      '  gl_Position = corners * gl_TessCoord;',
      '  uv = 0.5 * gl_Position.xy + 0.5;',
      '}',
    ),
  },
  vertex: {
    extension: 'vert',
    telltale: /\bgl_Position\b/,
    template: glsl(
      'layout(location = 0) in vec2 position;',
      'layout(location = 0) out vec2 uv;',
      '',
      'void main() {',
      '  uv = 0.5 * position + 0.5;',
      '  gl_Position = vec4(position, 0.0, 1.0);',
      '}',
    ),
  },
  intersection: rayStage('rint', /\breportIntersectionEXT\b/),
  'any-hit': rayStage('rahit', /\b(ignoreIntersection|terminateRay)EXT\b/),
  'closest-hit': rayStage('rchit', /\bhitAttributeEXT\b/),
  miss: rayStage('rmiss', /\brayPayloadInEXT\b/),
  callable: rayStage('rcall', /\bcallableDataInEXT\b/),
  'ray-generation': rayStage('rgen', /\bgl_LaunchIDEXT\b/),
  fragment: {
    extension: 'frag',
    // A stage with an output, and with none of the others' marks, can only be this one.
    telltale: /\b(gl_Frag(Coord|Color|Data|Depth)|discard|mainImage)\b|\bout\s+(\w+p\s+)?[iu]?vec\d\s+\w+\s*;/,
    template: glsl(
      'layout(location = 0) in vec2 uv;',
      'layout(location = 0) out vec4 color;',
      '',
      'void main() {',
      '  color = vec4(uv, 0.5, 1.0);',
      '}',
    ),
  },
};

/** The stage that a GLSL file's code is evidently for. */
export function evidentStage(file: SourceFile): Stage | undefined {
  const code = isGlsl(file) ? withoutComments(file.text) : '';
  return (Object.keys(stageRows) as Stage[]).find((stage) => stageRows[stage].telltale.test(code));
}
