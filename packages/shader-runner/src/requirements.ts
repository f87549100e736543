/** The `[require]` section: what a test needs of the implementation. */
import { extensionNames } from '@tepui/glsl-ir';
import type { Profile } from './gl/state.js';
import { TestSkip } from './outcome.js';

/** Extensions that add nothing to GLSL, and whose commands the runner has. */
const apiExtensions = `
  ARB_ES2_compatibility ARB_ES3_compatibility ARB_ES3_2_compatibility ARB_base_instance ARB_depth_texture
  ARB_draw_elements_base_vertex ARB_fragment_shader ARB_framebuffer_object ARB_gl_spirv ARB_multitexture
  ARB_program_interface_query ARB_provoking_vertex ARB_shader_objects ARB_shading_language_100 ARB_shadow
  ARB_texture_border_clamp ARB_texture_buffer_object ARB_texture_cube_map ARB_texture_float
  ARB_texture_non_power_of_two ARB_texture_rg ARB_texture_storage ARB_texture_swizzle ARB_vertex_shader
  EXT_framebuffer_object EXT_packed_float EXT_provoking_vertex EXT_shadow_funcs EXT_texture_integer
  EXT_texture_swizzle`;

const extensions: ReadonlySet<string> = new Set([
  ...extensionNames(),
  ...(apiExtensions.match(/\w+/g) ?? []).map((name) => `GL_${name}`),
]);

/** The first pattern that matches a name gives its value. */
const limits: readonly (readonly [RegExp, number])[] = [
  [/^GL_MAX_(VARYING|\w+_(IN|OUT)PUT)_COMPONENTS$/, 128],
  [/^GL_MAX_\w+_UNIFORM_COMPONENTS$/, 16384],
  [/^GL_MAX_\w+_ATOMIC_COUNTERS$/, 4096],
  [/^GL_MAX_\w+_(ATOMIC_COUNTER_BUFFERS|BLOCKS|IMAGE_UNIFORMS|IMAGE_UNITS)$/, 16],
  [/^GL_MAX_VERTEX_ATTRIBS$/, 16],
  [/^GL_MAX_(DRAW_BUFFERS|CLIP_PLANES|CLIP_DISTANCES|CULL_DISTANCES)$/, 8],
];

/** The versions of OpenGL and of GLSL are the same from 3.3 on. */
const latestVersions = { desktop: 4.6, es: 3.2 };

const comparisons: Readonly<Partial<Record<string, (have: number, needed: number) => boolean>>> = {
  '>=': (a, b) => a >= b,
  '>': (a, b) => a > b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<=': (a, b) => a <= b,
  '<': (a, b) => a < b,
};

/** Whether we meet one requirement. Like piglit, this takes a line of any other form for a remark. */
function meets(line: string): boolean {
  const comparison = /^(?:INT\s+)?(GL\w*)((?:\s+[A-Z]+)?)\s*([<>=!]=?)\s*([\d.]+)/.exec(line);
  if (comparison) {
    const [, name, profile, operator, needed] = comparison;
    const version = profile.trim() === 'ES' ? latestVersions.es : latestVersions.desktop;
    const have = name.startsWith('GL_') ? limits.find(([names]) => names.test(name))?.[1] : version;
    return have !== undefined && comparisons[operator]?.(have, Number(needed)) === true;
  }
  const extension = /^(!?)(GL_\w+)/.exec(line);
  return !extension || extensions.has(extension[2]) === (extension[1] === '');
}

export function checkRequirements(lines: readonly string[]): void {
  const unmet = lines.find((line) => !meets(line));
  if (unmet) throw new TestSkip(`needs ${unmet.replace(/^!/, 'an implementation without ')}`);
}

export function windowSize(lines: readonly string[]): { width: number; height: number } {
  const [, width = '250', height = '250'] = lines.map((line) => /^SIZE\s+(\d+)\s+(\d+)/.exec(line)).find(Boolean) ?? [];
  return { width: Number(width), height: Number(height) };
}

/** The least version of `GL` or `GLSL` that the test takes, or 0. */
function requiredVersion(lines: readonly string[], name: string): number {
  const pattern = new RegExp(String.raw`^${name}\s*>=\s*([\d.]+)`);
  return Math.max(0, ...lines.map((line) => Number(pattern.exec(line)?.[1] ?? 0)));
}

export function contextProfile(lines: readonly string[]): Profile {
  const says = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
  const glslVersion = requiredVersion(lines, 'GLSL');
  // piglit asks for a core context from OpenGL 3.1 and GLSL 1.40 on, unless the test says otherwise.
  const core = says(/^GL(SL)?\s+(ES|CORE)/) || requiredVersion(lines, 'GL') >= 3.1 || glslVersion >= 1.4;
  return { compatibility: !core || says(/^GL\s+COMPAT|^GL_ARB_compatibility/), glslVersion };
}
