import type { BitSize, Feature, PassContext } from '@tepui/core';
import { opcodeFeature, type AluOp, type Shader } from '@tepui/nir';
import type { Rules } from '../simplify/simplifier.js';
import type { RuleSet } from './rule-set.js';

/** The rules of a set that hold for a shader, and that bring back no opcode which the pipeline has removed. */
export function legalRules(rules: RuleSet, { info }: Shader, context: PassContext): Rules {
  const fastMath = info.fastMath === true;
  return {
    candidatesFor: (instr) => rules.candidatesFor(instr, fastMath),
    isLegal: (op, bitSize) => context.isLegal(featureOf(op, bitSize)),
  };
}

const features = new WeakMap<AluOp, (Feature<Shader> | undefined)[]>();

function featureOf(op: AluOp, bitSize: BitSize): Feature<Shader> {
  let bySize = features.get(op);
  if (!bySize) features.set(op, (bySize = []));
  return (bySize[bitSize >> 3] ??= opcodeFeature(op, bitSize));
}
