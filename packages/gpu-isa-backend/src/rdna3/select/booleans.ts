/** Booleans are 32-bit scalars: lane masks, of which those tagged `uniformBoolean` are 0 or -1 as a whole. */
import { Effect, isConstant, type Operand } from '../../machine/index.js';
import { op, type Opcode } from '../isa/index.js';
import { BOOLEAN_NOT, exec, hasTag, SGPR, Tag } from '../ssa/program.js';
import { pseudo, scalarTests } from '../ssa/pseudo.js';
import type { Builder } from './builder.js';

/** One of `scalarTests`, with its operands. */
interface Test {
  readonly index: number;
  readonly a: Operand;
  readonly b: Operand;
}

export class Booleans {
  /** How each was made, so that a user can repeat the test, or undo the negation, and leave the original dead. */
  private readonly tests = new Map<Operand, Test>();
  private readonly negations = new Map<Operand, Operand>();

  constructor(private readonly b: Builder) {}

  isUniform(condition: Operand): boolean {
    return isConstant(condition) || hasTag(this.b.program, condition, Tag.uniformBoolean);
  }

  /** The outcome of one of `scalarTests`. */
  fromTest(opcode: Opcode, a: Operand, b: Operand): Operand {
    const test = { index: scalarTests.indexOf(opcode), a, b };
    const result = this.pick(test, this.b.constant(-1), this.b.zero);
    this.b.program.tags[result] |= Tag.uniformBoolean;
    // What tests `exec` cannot be repeated later.
    if (a !== exec) this.tests.set(result, test);
    return result;
  }

  /** Whether any active lane has `condition` set; or, if not `value`, clear. */
  any(condition: Operand, value: boolean): Operand {
    return this.fromTest(value ? op.s_and_b32 : op.s_and_not1_b32, exec, condition);
  }

  not(condition: Operand): Operand {
    const { b } = this;
    const known = this.negations.get(condition);
    if (known !== undefined) return known;
    const bits = b.bitsOf(condition);
    if (bits !== undefined) return b.constant(~bits);
    const test = this.tests.get(condition);
    if (test) return this.fromTest(scalarTests[test.index ^ 1], test.a, test.b);
    const result = b.alu(op.s_not_b32, condition);
    b.last.data.imm = BOOLEAN_NOT;
    if (this.isUniform(condition)) b.program.tags[result] |= Tag.uniformBoolean;
    this.negations.set(result, condition);
    return result;
  }

  /** What `condition` is the negation of, if it is one. */
  negated(condition: Operand): Operand | undefined {
    return this.negations.get(condition);
  }

  logic(opcode: Opcode, x: Operand, y: Operand): Operand {
    const result = this.b.alu(opcode, x, y);
    if (this.isUniform(x) && this.isUniform(y)) this.b.program.tags[result] |= Tag.uniformBoolean;
    return result;
  }

  select(condition: Operand, ifTrue: Operand, ifFalse: Operand): Operand {
    const { b } = this;
    if (ifTrue === ifFalse) return ifTrue;
    if (this.isUniform(condition) && b.isScalar(ifTrue) && b.isScalar(ifFalse)) {
      return this.pick(this.testOf(condition), ifTrue, ifFalse);
    }
    const opposite = this.negated(condition);
    return opposite === undefined
      ? b.alu(op.v_cndmask_b32, ifFalse, ifTrue, condition)
      : b.alu(op.v_cndmask_b32, ifTrue, ifFalse, opposite);
  }

  selectBoolean(condition: Operand, ifTrue: Operand, ifFalse: Operand): Operand {
    const { zero } = this.b;
    const all = this.b.constant(-1);
    if (ifFalse === zero) return ifTrue === all ? condition : this.logic(op.s_and_b32, condition, ifTrue);
    if (ifTrue === all) return this.logic(op.s_or_b32, condition, ifFalse);
    if (ifTrue === zero) return this.logic(op.s_and_not1_b32, ifFalse, condition);
    if (ifFalse === all) return this.logic(op.s_or_not1_b32, ifTrue, condition);
    const [whenTrue, whenFalse] = [
      this.logic(op.s_and_b32, condition, ifTrue),
      this.logic(op.s_and_not1_b32, ifFalse, condition),
    ];
    return this.logic(op.s_or_b32, whenTrue, whenFalse);
  }

  /** Ends the block with a branch to its first successor unless `condition`, on which the active lanes agree. */
  branchUnless(condition: Operand): void {
    const { index, a, b } = this.testOf(condition);
    this.b.emit(pseudo.branchUnless, [], [a, b], Effect.barrier | Effect.terminator).data.imm = index;
  }

  private testOf(condition: Operand): Test {
    const known = this.tests.get(condition);
    if (known) return known;
    const opposite = this.negated(condition);
    if (opposite !== undefined) {
      const test = this.testOf(opposite);
      return { ...test, index: test.index ^ 1 };
    }
    return this.isUniform(condition)
      ? { index: scalarTests.indexOf(op.s_cmp_lg_u32), a: condition, b: this.b.zero }
      : { index: scalarTests.indexOf(op.s_and_b32), a: exec, b: condition };
  }

  private pick({ index, a, b }: Test, ifTrue: Operand, ifFalse: Operand): number {
    const result = this.b.program.newValue(SGPR);
    this.b.emit(pseudo.select, [result], [a, b, ifTrue, ifFalse]).data.imm = index;
    return result;
  }
}
