import { definePass, intrinsics, isOneOf, opcodeFeature, rewriteIntrinsics } from '@tepui/nir';

const { vote_all, vote_any, read_first_invocation } = intrinsics;
const trivial = [vote_all, vote_any, read_first_invocation];

/** A Pebble subgroup is one invocation, which always agrees with itself. */
export const lowerVotes = definePass({
  name: 'pebble-lower-votes',
  summary: 'Replaces a vote by the value of its only voter.',
  removes: trivial.map((op) => opcodeFeature(op)),
  run: (shader) => rewriteIntrinsics(shader, (_, instr) => (isOneOf(instr, trivial) ? instr.src(0) : undefined)),
});
