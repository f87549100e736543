/** Lets code from the web compile as it is pasted: it leans on what its site, or WebGL, puts around it. */
import type { CompileOptions } from '@tepui/compiler';
import type { Diagnostic } from '@tepui/core';
import { findIncluded, isGlsl, rootsOf, stageOf, withoutComments } from '../state/files.js';
import { evidentStage } from '../state/stages.js';
import type { SourceFile } from '../state/state.js';

const shadertoyUniforms = [
  'vec3 iResolution',
  'float iTime',
  'float iTimeDelta',
  'float iFrameRate',
  'int iFrame',
  'float iChannelTime[4]',
  'vec3 iChannelResolution[4]',
  'vec4 iMouse',
  'vec4 iDate',
  'float iSampleRate',
  ...[0, 1, 2, 3].map((channel) => `sampler2D iChannel${channel}`),
].map((declaration) => `uniform ${declaration};`);

/** What sites and libraries declare for a shader, and so what pasted code may lack. */
const customaryDeclarations = [
  ...shadertoyUniforms,
  ...['resolution', 'u_resolution', 'mouse', 'u_mouse'].map((name) => `uniform vec2 ${name};`),
  ...['time', 'u_time', 'iGlobalTime'].map((name) => `uniform float ${name};`),
  ...['model', 'view', 'modelView', 'projection'].map((name) => `uniform mat4 ${name}Matrix;`),
  'uniform mat3 normalMatrix;',
  'uniform vec3 cameraPosition;',
];
const customaryAttributes = ['vec3 position;', 'vec3 normal;', 'vec2 uv;'];

const codeOf = (file: SourceFile) => (isGlsl(file) ? withoutComments(file.text) : '');
const hasVersion = (code: string) => /^\s*#\s*version\b/m.test(code);
const isShadertoy = (code: string) =>
  /\bvoid\s+mainImage\s*\(/.test(code) && !/\bvoid\s+main\s*\(/.test(code) && !hasVersion(code);

/** The file is included, so that each of its lines keeps its number. */
const wrapped = (file: SourceFile, code: string): SourceFile => ({
  name: '<Shadertoy>',
  stage: 'fragment',
  text: [
    '#version 300 es',
    'precision highp float; precision highp int;',
    '#define HW_PERFORMANCE 0',
    ...shadertoyUniforms.filter((line) => !new RegExp(`\\buniform\\b[^;]*\\b${declaredBy(line)}\\b`).test(code)),
    'out vec4 tepui_color;',
    `#include "${file.name}"`,
    'void main() { vec4 color = vec4(0, 0, 0, 1); mainImage(color, gl_FragCoord.xy); tepui_color = color; }',
  ].join('\n'),
});

const declaredBy = (declaration: string) => /(\w+)(\[\d\])?;$/.exec(declaration)?.[1] ?? '';

/** WebGL takes a source with no `#version` for GLSL ES, and libraries add the line for one that is written for 3.00. */
function webGlVersion(codes: readonly string[]): number | undefined {
  const unversioned = codes.filter((code) => !hasVersion(code)).join('\n');
  if (!/\b(low|medium|high)p\b/.test(unversioned)) return undefined;
  return /(^|;)\s*(layout\s*\(.*\)\s*)?(in|out)\s[\w\s]+;/m.test(unversioned) ? 300 : 100;
}

export interface Reading {
  readonly options: Pick<CompileOptions, 'sources' | 'include' | 'defaultVersion' | 'separable'>;
  readonly remark?: string;
}

export function readingOf(files: readonly SourceFile[]): Reading {
  const roots = rootsOf(files);
  const codes = roots.map(codeOf);
  const defaultVersion = webGlVersion(codes.filter((code) => !isShadertoy(code)));
  const sources = roots.map((file, index) => {
    if (isShadertoy(codes[index])) return wrapped(file, codes[index]);
    return /\bshader_stage\b/.test(codes[index])
      ? file
      : { ...file, stage: stageOf(file) ? file.stage : evidentStage(file) };
  });
  const include: CompileOptions['include'] = (...request) => findIncluded(files, ...request);
  const remark = codes.some(isShadertoy)
    ? 'Read as on Shadertoy: GLSL ES 3.00, with main() and the uniforms added.'
    : defaultVersion &&
      `Read as in WebGL: with no #version, it is GLSL ES ${defaultVersion === 100 ? '1.00' : '3.00'}.`;
  return {
    options: { sources, include, defaultVersion, separable: sources.length === 1 },
    remark: remark || undefined,
  };
}

/** Says what to add, where an undeclared name is one that sites and libraries declare. */
export function withAdvice(diagnostic: Diagnostic): Diagnostic {
  const { message, notes = [] } = diagnostic;
  const name = /undeclared|not declared/.test(message) ? /'(\w+)'/.exec(message)?.[1] : undefined;
  const declares = (declaration: string) => declaredBy(declaration) === name;
  const [uniform, attribute] = [customaryDeclarations.find(declares), customaryAttributes.find(declares)];
  const isVertex = stageOf({ name: diagnostic.location?.file ?? '', text: '' }) === 'vertex';
  const advice = uniform
    ? `add '${uniform}', and the run will give it a value`
    : attribute && isVertex && `add 'attribute ${attribute}', or 'in ${attribute}' in later versions`;
  return advice ? { ...diagnostic, notes: [...notes, { message: advice }] } : diagnostic;
}
