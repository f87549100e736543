import type { BitSize, PassContext } from '@tepui/core';
import {
  Builder,
  bypassCopies,
  copiedValue,
  eachFunction,
  foldAlu,
  nextBlock,
  opcodeFeature,
  useCounts,
} from '@tepui/nir';
import type { AluInstr, AluOp, Block, Instr, NirFunction, Shader, Value } from '@tepui/nir';
import { Matcher } from './matcher.js';
import type { Rule } from './rule.js';

/** Rules that undid each other would otherwise never let a run end, and so never be reported. */
const rewritesPerValue = 32;

type RuleSource = (instr: AluInstr) => readonly Rule[];
type Legality = (op: AluOp, bitSize: BitSize) => boolean;

/** Applies the first rule that fits each instruction, and goes on with what that makes. */
export function applyRules(shader: Shader, rulesFor: RuleSource, isLegal: Legality): boolean {
  return eachFunction(shader, (fn) => new Rewriter(fn, rulesFor, isLegal).run());
}

/** Which opcodes the pipeline still allows. */
export function legalOpcodes(context: PassContext): Legality {
  const answers = new Map<AluOp, (boolean | undefined)[]>();
  return (op, bitSize) => {
    let bySize = answers.get(op);
    if (!bySize) answers.set(op, (bySize = []));
    return (bySize[bitSize >> 3] ??= context.isLegal(opcodeFeature(op, bitSize)));
  };
}

class Rewriter {
  private readonly b: Builder;
  private readonly matcher = new Matcher((value) => this.useCount(value) === 1);
  /** As of the first time that a rule asked. A stale count costs an instruction at worst. */
  private counts: readonly number[] | undefined;
  private readonly inheritedUses = new Map<Value, number>();

  constructor(
    private readonly fn: NirFunction,
    private readonly rulesFor: RuleSource,
    private readonly isLegal: Legality,
  ) {
    this.b = new Builder(fn);
  }

  run(): boolean {
    const { fn } = this;
    const { version } = fn;
    let budget = fn.valueCount * rewritesPerValue;
    for (let block: Block | null = fn.body.first; block; block = nextBlock(block)) {
      for (let instr = block.first; instr && budget > 0;) {
        const { prev, next }: Instr = instr;
        const replacement = instr.kind === 'alu' ? this.simplify(instr) : undefined;
        if (replacement) {
          this.replace(instr, replacement);
          budget--;
        }
        instr = !replacement ? next : prev ? prev.next : block.first;
      }
    }
    return fn.version !== version;
  }

  private simplify(instr: AluInstr): Value | undefined {
    const { b, matcher } = this;
    bypassCopies(instr);
    const folded = foldAlu(instr);
    if (folded) return b.before(instr).constant(folded, instr.bitSize);
    for (const rule of this.rulesFor(instr)) {
      if (matcher.matches(rule, instr) && matcher.makesOnly(rule.replacement, instr.bitSize, this.isLegal)) {
        return matcher.build(b.before(instr), rule.replacement, instr.bitSize);
      }
    }
    return copiedValue(instr);
  }

  private replace(instr: Instr, replacement: Value): void {
    if (this.counts) this.inheritedUses.set(replacement, this.useCount(replacement) - 1 + this.useCount(instr));
    instr.replaceWith(replacement);
  }

  /** What a rule has just made has one user. */
  private useCount(value: Value): number {
    return this.inheritedUses.get(value) ?? Math.max((this.counts ??= useCounts(this.fn)).at(value.id) ?? 0, 1);
  }
}
