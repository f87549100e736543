import type { Stage } from '@tepui/core';

const stageSuffixes: Readonly<Record<Stage, readonly string[]>> = {
  vertex: ['vert', 'vs', 'vsh', 'vertex'],
  'tess-control': ['tesc', 'tcs'],
  'tess-eval': ['tese', 'tes'],
  geometry: ['geom', 'gs', 'gsh', 'geometry'],
  fragment: ['frag', 'fs', 'fsh', 'fragment'],
  compute: ['comp', 'cs', 'csh', 'compute'],
};

/** The stage that a file's extension names, in any case, and also before a last one such as `.glsl` or `.txt`. */
export function stageOfFileName(name: string): Stage | undefined {
  const fileName = name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
  const stages = Object.keys(stageSuffixes) as Stage[];
  for (const suffix of fileName.toLowerCase().split('.').slice(1).reverse()) {
    const stage = stages.find((candidate) => stageSuffixes[candidate].includes(suffix));
    if (stage) return stage;
  }
  return undefined;
}
