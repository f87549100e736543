import type { BitSize, PassContext } from '@tepui/core';
import { opcodeFeature, type AluOp, type Shader } from '@tepui/nir';
import type { Rules } from '../simplify/simplifier.js';
import type { RuleSet } from './rule-set.js';

/** The rules of a set that hold for a shader, and that bring back no opcode which the pipeline has removed. */
export function legalRules(rules: RuleSet, { info }: Shader, context: PassContext): Rules {
  const fastMath = info.fastMath === true;
  const answers = new Map<number, boolean>();
  return {
    candidatesFor: (instr) => rules.candidatesFor(instr, fastMath),
    isLegal(op: AluOp, bitSize: BitSize) {
      const key = op.id * 128 + bitSize;
      let isLegal = answers.get(key);
      if (isLegal === undefined) answers.set(key, (isLegal = context.isLegal(opcodeFeature(op, bitSize))));
      return isLegal;
    },
  };
}
