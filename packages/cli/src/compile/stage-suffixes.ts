import type { Stage } from '@tepui/core';

export const stageSuffixes: Readonly<Record<Stage, string>> = {
  vertex: 'vert',
  'tess-control': 'tesc',
  'tess-eval': 'tese',
  geometry: 'geom',
  fragment: 'frag',
  compute: 'comp',
};
