import type { Stage } from '@tepui/core';

export const stageSuffixes: Readonly<Record<Stage, string>> = {
  vertex: 'vert',
  'tess-control': 'tesc',
  'tess-eval': 'tese',
  geometry: 'geom',
  fragment: 'frag',
  compute: 'comp',
  task: 'task',
  mesh: 'mesh',
  'ray-generation': 'rgen',
  intersection: 'rint',
  'any-hit': 'rahit',
  'closest-hit': 'rchit',
  miss: 'rmiss',
  callable: 'rcall',
};
