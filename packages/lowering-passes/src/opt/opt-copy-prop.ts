import { alu, definePass } from '@tepui/nir';
import { simplify } from './simplify/simplifier.js';

/** Makes instructions read past moves and vectors, which `optDce` can then remove. */
export const optCopyProp = definePass({
  name: 'opt-copy-prop',
  summary: 'Makes instructions read past moves and vectors.',
  looksFor: [alu.mov, alu.vec2, alu.vec3, alu.vec4],
  settles: true,
  run: (shader) => simplify(shader, { copies: true }),
});
