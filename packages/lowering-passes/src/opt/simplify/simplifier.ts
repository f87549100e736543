/**
 * The one walk behind copy propagation, folding, algebraic rules and value numbering.
 *
 * It goes in source order, so an instruction's sources are already as simple as they get, and it goes on with whatever
 * a rule builds. Take `x * 1.0 + x`: the product becomes `x`, so the sum is seen as `x + x`, and is then replaced by an
 * earlier `x + x` if there is one. Separate passes would need a sweep over the shader for each of those steps.
 */
import type { BitSize } from '@tepui/core';
import { Builder, eachFunction, useCounts } from '@tepui/nir';
import type { AluInstr, AluOp, Block, Instr, NirFunction, Shader, Value } from '@tepui/nir';
import { bypassCopies, copiedValue, nextBlock, noteNewSources, takeNewSources, zeros } from '@tepui/nir/unstable';
import { Matcher } from '../algebraic/matcher.js';
import type { Rule } from '../algebraic/rule.js';
import { foldArithmetic, foldIntrinsic } from './fold.js';
import { ValueNumbering } from './value-numbering.js';

/** A walk's budget. Without one, two rules that undo each other would hang the compiler instead of being reported. */
const rewritesPerValue = 32;

/** How many instructions back a rule, with its predicates, can see. */
const sight = 8;

/** The algebraic rules of a walk. */
export interface Rules {
  /** Those to try, in order. The first that fits is applied. */
  candidatesFor(instr: AluInstr): readonly Rule[];
  /** Whether a rule may make this opcode. */
  isLegal: (op: AluOp, bitSize: BitSize) => boolean;
  /** Called with the last instruction that was rewritten, when a walk gives up. */
  neverEnds?: (instr: AluInstr) => void;
}

/** What a walk does. */
export interface Simplifications {
  readonly copies?: boolean;
  readonly folding?: boolean;
  readonly rules?: Rules;
  readonly numbering?: boolean;
  /** Passes over the arithmetic that an earlier such walk, with the same rules, has left, and that is unchanged since. */
  readonly onlyChanges?: boolean;
}

/** Walks each function once, and returns whether anything changed. */
export function simplify(shader: Shader, simplifications: Simplifications): boolean {
  return eachFunction(shader, (fn) => new Simplifier(fn, simplifications).walk());
}

export class Simplifier {
  private readonly b: Builder;
  private readonly copies: boolean;
  private readonly folding: boolean;
  private readonly rules: Rules | undefined;
  private readonly numbering: ValueNumbering | undefined;
  private readonly matcher = new Matcher((value) => this.isUsedOnce(value));
  /**
   * Use counts, taken when a rule first asks and adjusted as values are replaced. They are approximate: a wrong count
   * can cost an instruction, but never changes what a rule may do.
   */
  private counts: number[] | undefined = undefined;
  private countedAt = -1;
  /** The values whose other users have stopped a rule. */
  private readonly shared: Value[] = [];
  /** With `onlyChanges`: by id, through how many more users a change can show. */
  private readonly reach: number[] | undefined;

  constructor(
    private readonly fn: NirFunction,
    { copies = false, folding = false, rules, numbering, onlyChanges }: Simplifications,
  ) {
    this.b = new Builder(fn);
    this.copies = copies;
    this.folding = folding;
    this.rules = rules;
    this.reach = onlyChanges ? zeros(fn.valueCount) : undefined;
    this.numbering = numbering ? new ValueNumbering(fn) : undefined;
  }

  /** Returns whether anything changed. */
  walk(): boolean {
    const { fn, numbering } = this;
    const { version } = fn;
    let budget = fn.valueCount * rewritesPerValue;
    for (let block: Block | null = fn.body.first; block; block = nextBlock(block)) {
      numbering?.startBlock();
      for (let instr = block.first; instr !== null && budget > 0;) {
        const { prev, next }: Instr = instr;
        const simpler = this.simpler(instr);
        if (simpler === undefined) {
          const twin = numbering?.earlierTwin(instr);
          if (twin !== undefined) this.replace(instr, twin);
          instr = next;
          continue;
        }
        if (simpler) this.replace(instr, simpler);
        else instr.remove();
        if (--budget === 0 && instr.kind === 'alu') this.rules?.neverEnds?.(instr);
        instr = prev ? prev.next : block.first;
      }
    }
    return fn.version !== version;
  }

  /** Whether a value whose other users stopped a rule has lost them since, so that another walk would gain. */
  hasFreedValues(): boolean {
    if (this.shared.length === 0 || this.fn.version === this.countedAt) return false;
    const counts = useCounts(this.fn);
    return this.shared.some((value) => !value.isRemoved() && counts[value.id] === 1);
  }

  /** The value that replaces the instruction, null if it is simply to be removed, or undefined if it stays. */
  private simpler(instr: Instr): Value | null | undefined {
    if (instr.kind !== 'alu')
      return instr.kind === 'intrinsic' && this.folding ? foldIntrinsic(this.b, instr) : undefined;
    const { reach, copies, rules } = this;
    if (reach !== undefined && !this.seesChange(instr, reach)) return undefined;
    if (copies) bypassCopies(instr);
    if (reach !== undefined) takeNewSources(instr);
    const folded = this.folding ? foldArithmetic(this.b, instr) : undefined;
    if (folded !== undefined) return folded;
    if (instr.op.moves) return copies ? copiedValue(instr) : undefined;
    if (rules === undefined) return undefined;
    const candidates = rules.candidatesFor(instr);
    return candidates.length > 0 ? this.applyRule(instr, candidates, rules) : undefined;
  }

  private seesChange(instr: AluInstr, reach: number[]): boolean {
    if (instr.id >= reach.length) return true;
    if (takeNewSources(instr)) {
      reach[instr.id] = sight;
      return true;
    }
    let left = 0;
    for (let i = 0; i < instr.srcCount; i++) {
      const { id } = instr.src(i);
      left = Math.max(left, (id < reach.length ? reach[id] : sight) - 1);
    }
    return (reach[instr.id] = takeNewSources(instr) ? sight : left) > 0;
  }

  private applyRule(instr: AluInstr, candidates: readonly Rule[], rules: Rules): Value | undefined {
    const { matcher } = this;
    const stopped = this.shared.length;
    for (let i = 0; i < candidates.length; i++) {
      const { replacement } = candidates[i];
      if (matcher.matches(candidates[i], instr) && matcher.makesOnly(replacement, instr.bitSize, rules.isLegal)) {
        return matcher.build(this.b.before(instr), replacement, instr.bitSize);
      }
    }
    // The users that stopped a rule may go, which changes no source.
    if (this.shared.length > stopped) noteNewSources(instr);
    return undefined;
  }

  private replace(instr: Instr, replacement: Value): void {
    const { counts } = this;
    if (counts) {
      while (counts.length < this.fn.valueCount) counts.push(0);
      counts[replacement.id] += Math.max(counts[instr.id], 1);
      for (let i = 0; i < instr.srcCount; i++) counts[instr.src(i).id]--;
    }
    instr.replaceWith(replacement);
  }

  private isUsedOnce(value: Value): boolean {
    if (!this.counts) this.countedAt = this.fn.version;
    const counts = (this.counts ??= useCounts(this.fn).slice());
    if (value.id >= counts.length || counts[value.id] <= 1) return true;
    this.shared.push(value);
    return false;
  }
}
