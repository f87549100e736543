import { stages, type Stage } from '@tepui/core';

const stageSuffixes: Readonly<Record<Stage, readonly string[]>> = {
  vertex: ['vert', 'vs', 'vsh', 'vertex'],
  'tess-control': ['tesc', 'tcs'],
  'tess-eval': ['tese', 'tes'],
  geometry: ['geom', 'gs', 'gsh', 'geometry'],
  fragment: ['frag', 'fs', 'fsh', 'fragment'],
  compute: ['comp', 'cs', 'csh', 'compute'],
  task: ['task'],
  mesh: ['mesh'],
  'ray-generation': ['rgen'],
  intersection: ['rint'],
  'any-hit': ['rahit'],
  'closest-hit': ['rchit'],
  miss: ['rmiss'],
  callable: ['rcall'],
};

const stagesBySuffix = new Map(stages.flatMap((stage) => stageSuffixes[stage].map((suffix) => [suffix, stage])));

/** The stage that a file's extension names, in any case, and also before a last one such as `.glsl` or `.txt`. */
export function stageOfFileName(name: string): Stage | undefined {
  for (let end = name.length, dot; end > 0 && (dot = name.lastIndexOf('.', end - 1)) >= 0; end = dot) {
    const suffix = name.slice(dot + 1, end);
    const stage = stagesBySuffix.get(suffix.toLowerCase());
    if (stage || /[/\\]/.test(suffix)) return stage;
  }
  return undefined;
}
