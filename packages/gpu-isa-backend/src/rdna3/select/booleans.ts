/** Booleans are lane masks. Those tagged `uniform` have all their bits set or all clear, and can be tested as numbers. */
import { Effect, isConstant, type Operand } from '../../machine/index.js';
import { op, oppositeScalarComparison, Relation } from '../isa/index.js';
import { exec, SGPR, Tag } from '../ssa/program.js';
import { pseudo, type ScalarTest } from '../ssa/pseudo.js';
import type { Builder, ScalarOpcode } from './builder.js';

/** A scalar comparison, or a search among the lanes of mask `a` for one in which `b` is set, or is clear. */
interface Test {
  readonly opcode: ScalarTest;
  readonly a: Operand;
  readonly b: Operand;
}

export class Booleans {
  /** How each was made, so that a user can repeat the test, or undo the negation, and leave the original dead. */
  private readonly tests = new Map<Operand, Test>();
  private readonly negations = new Map<Operand, Operand>();

  constructor(private readonly b: Builder) {}

  isUniform(condition: Operand): boolean {
    return isConstant(condition) || this.b.program.hasTag(condition, Tag.uniform);
  }

  fromTest(opcode: ScalarTest, a: Operand, b: Operand): Operand {
    const test = { opcode, a, b };
    const result = this.pick(test, this.b.constant(-1), this.b.zero, this.b.program.newMask(Tag.uniform));
    // What tests `exec` cannot be repeated later.
    if (a !== exec) this.tests.set(result, test);
    return result;
  }

  /** Whether any active lane has `condition` set; or, if not `value`, clear. */
  any(condition: Operand, value: boolean): Operand {
    return this.fromTest(value ? this.b.masks.and : this.b.masks.andNot, exec, condition);
  }

  not(condition: Operand): Operand {
    const { b } = this;
    const known = this.negations.get(condition);
    if (known !== undefined) return known;
    const bits = b.bitsOf(condition);
    if (bits !== undefined) return b.constant(~bits);
    const test = this.tests.get(condition);
    if (test) return this.fromTest(this.opposite(test.opcode), test.a, test.b);
    const result = b.mask(b.masks.not, condition);
    if (this.isUniform(condition)) b.program.tags[result] |= Tag.uniform;
    this.negations.set(result, condition);
    return result;
  }

  /** What `condition` is the negation of, if it is one. */
  negated(condition: Operand): Operand | undefined {
    return this.negations.get(condition);
  }

  logic(opcode: ScalarOpcode, x: Operand, y: Operand): Operand {
    const result = this.b.mask(opcode, x, y);
    if (this.isUniform(x) && this.isUniform(y)) this.b.program.tags[result] |= Tag.uniform;
    return result;
  }

  isTest(condition: Operand): boolean {
    return this.tests.has(condition);
  }

  /**
   * The conjunction or the disjunction of two comparisons, as one. Where the first decides the answer, it makes the two
   * sides of the second equal: `p || a >= b` is `(p ? b : a) >= b`. So that one must give that answer for equal sides.
   */
  joinTests(needsBoth: boolean, x: Operand, y: Operand): Operand | undefined {
    const tests = [this.testOf(x), this.testOf(y)];
    const last = tests.findLastIndex(
      ({ opcode: { relation, sources } }) =>
        relation !== 0 && sources[0]?.bits === 32 && ((relation & Relation.equal) === 0) === needsBoth,
    );
    if (last < 0) return undefined;
    const { opcode, a, b } = tests[last];
    const side = this.pick(tests[1 - last], needsBoth ? a : b, needsBoth ? b : a, this.b.program.newValue(SGPR));
    return this.fromTest(opcode, side, b);
  }

  /** The same of any boolean and a comparison, which then needs no mask of its own. */
  withTest(needsBoth: boolean, other: Operand, tested: Operand): Operand {
    const { b } = this;
    const result = b.program.newMask(this.isUniform(other) ? Tag.uniform : 0);
    return this.pick(this.testOf(tested), needsBoth ? other : b.constant(-1), needsBoth ? b.zero : other, result);
  }

  select(condition: Operand, ifTrue: Operand, ifFalse: Operand): Operand {
    const { b } = this;
    if (ifTrue === ifFalse) return ifTrue;
    if (this.isUniform(condition) && b.isScalar(ifTrue) && b.isScalar(ifFalse)) {
      return this.pick(this.testOf(condition), ifTrue, ifFalse, b.program.newValue(SGPR));
    }
    const opposite = this.negated(condition);
    return opposite === undefined
      ? b.alu(op.v_cndmask_b32, ifFalse, ifTrue, condition)
      : b.alu(op.v_cndmask_b32, ifTrue, ifFalse, opposite);
  }

  selectBoolean(condition: Operand, ifTrue: Operand, ifFalse: Operand): Operand {
    const { zero, masks } = this.b;
    const all = this.b.constant(-1);
    if (ifFalse === zero) return ifTrue === all ? condition : this.logic(masks.and, condition, ifTrue);
    if (ifTrue === all) return this.logic(masks.or, condition, ifFalse);
    if (ifTrue === zero) return this.logic(masks.andNot, ifFalse, condition);
    if (ifFalse === all) return this.logic(masks.orNot, ifTrue, condition);
    const [whenTrue, whenFalse] = [
      this.logic(masks.and, condition, ifTrue),
      this.logic(masks.andNot, ifFalse, condition),
    ];
    return this.logic(masks.or, whenTrue, whenFalse);
  }

  /** Ends the block with a branch to its first successor unless `condition`, on which the active lanes agree. */
  branchUnless(condition: Operand): void {
    const { opcode, a, b } = this.testOf(condition);
    this.b.emit(pseudo.branchUnless, [], [a, b], opcode, Effect.barrier | Effect.terminator);
  }

  private testOf(condition: Operand): Test {
    const known = this.tests.get(condition);
    if (known) return known;
    const opposite = this.negated(condition);
    if (opposite !== undefined) {
      const test = this.testOf(opposite);
      return { opcode: this.opposite(test.opcode), a: test.a, b: test.b };
    }
    return this.isUniform(condition)
      ? { opcode: this.b.masks.notEqual, a: condition, b: this.b.zero }
      : { opcode: this.b.masks.and, a: exec, b: condition };
  }

  /** The two searches are opposites only if the lanes agree, as they do wherever this is asked. */
  private opposite(test: ScalarTest): ScalarTest {
    const { and, andNot } = this.b.masks;
    if (test === op.s_bitcmp0_b32) return op.s_bitcmp1_b32;
    if (test === op.s_bitcmp1_b32) return op.s_bitcmp0_b32;
    return oppositeScalarComparison(test) ?? (test === and ? andNot : and);
  }

  private pick({ opcode, a, b }: Test, ifTrue: Operand, ifFalse: Operand, result: number): number {
    this.b.emit(pseudo.select, [result], [a, b, ifTrue, ifFalse], opcode);
    return result;
  }
}
