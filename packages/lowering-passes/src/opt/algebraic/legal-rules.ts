import type { PassContext } from '@tepui/core';
import { opcodeFeature, type Shader } from '@tepui/nir';
import type { Rules } from '../simplify/simplifier.js';
import { guardFlushing } from './flushing.js';
import type { RuleSet } from './rule-set.js';

/** The rules of a set that hold for a shader, and that bring back no opcode which the pipeline has removed. */
export function legalRules(rules: RuleSet, { info }: Shader, context: PassContext): Rules {
  const fastMath = info.fastMath === true;
  return {
    candidatesFor: info.flushesDenormals
      ? (instr) => rules.candidatesFor(instr, fastMath).map(guardFlushing)
      : (instr) => rules.candidatesFor(instr, fastMath),
    isLegal: (op, bitSize) => context.isLegal(opcodeFeature(op, bitSize)),
  };
}
