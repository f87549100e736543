/**
 * Source modifiers and saturation. NIR spells them as the instructions `fneg`, `fabs` and `fsat`, and most GPUs have
 * them as bits of another instruction. This tells instruction selection which bits to set, and changes no code: in
 * `fsat(fadd(fneg(a), b))`, the addition negates its first source and saturates, and the other two need no instruction.
 */
import type { NirFunction } from '../ir/control-flow.js';
import type { AluInstr, Instr, Value } from '../ir/instr.js';
import { identitySwizzle, swizzleChannel, swizzleOf, trimSwizzle, type Swizzle } from '../ir/swizzle.js';
import { forEachInstr } from '../ir/walk.js';
import { alu } from '../ops/alu.js';
import { intrinsics } from '../ops/intrinsics.js';
import { uses, type Uses } from './uses.js';

/** What the hardware can do. */
export interface ModifierRules {
  /** Whether a source takes `fneg` and `fabs`, `ineg` and `iabs`, or neither. By default a float takes the first two. */
  readonly takes?: (instr: AluInstr, index: number) => 'float' | 'int' | undefined;
  /** Whether an instruction can clamp its float result to the range from 0 to 1. By default none can. */
  readonly saturates?: (instr: AluInstr) => boolean;
}

/** An operand: `value` is swizzled, made absolute if `abs`, and then negated if `negate`. */
export interface ModifiedSource {
  readonly value: Value;
  readonly swizzle: Swizzle;
  readonly negate: boolean;
  readonly abs: boolean;
}

/** What `foldModifiers` finds. It holds until the function changes. */
export interface Modifiers {
  /** What to read for a source. Ask this of every ALU instruction that is not folded. */
  source(instr: AluInstr, index: number): ModifiedSource;
  /** The `fsat` that the instruction takes over, if any. It then saturates, and writes that value in place of its own. */
  saturation(instr: AluInstr): AluInstr | undefined;
  /** Whether other instructions do all its work, so that it needs no code. */
  isFolded(instr: Instr): boolean;
}

const modifierOps = { float: [alu.fneg, alu.fabs], int: [alu.ineg, alu.iabs] } as const;
/** How far a chain of modifiers is followed, and how far the read of a register may move. */
const reach = 8;

const floatsOnly: ModifierRules['takes'] = ({ op }, index) =>
  op.sources[index].type === 'float' ? 'float' : undefined;

function isModifier(instr: Instr): boolean {
  return instr.op === alu.fneg || instr.op === alu.fabs || instr.op === alu.ineg || instr.op === alu.iabs;
}

/** Folds modifiers into the ALU instructions of a function, in SSA form or after `trivialize-registers`. */
export function foldModifiers(fn: NirFunction, { takes = floatsOnly, saturates }: ModifierRules = {}): Modifiers {
  const users = uses(fn);
  const source = (instr: AluInstr, index: number) => chase(instr, index, takes?.(instr, index), users);
  const saturations = new Map<Value, AluInstr>();
  const modifiers: AluInstr[] = [];
  const folded = new Set<Instr>();
  const read = new Set<Value>();
  const noteReads = (instr: AluInstr) => instr.op.sources.forEach((_, index) => read.add(source(instr, index).value));

  forEachInstr(fn, (instr) => {
    if (instr.kind !== 'alu') return;
    if (isModifier(instr)) modifiers.push(instr);
    else noteReads(instr);
    if (instr.op === alu.fsat && saturates && joinsProducer(instr, saturates, users)) {
      saturations.set(instr.src(0), instr);
      folded.add(instr);
    }
  });
  // Backwards, since a modifier that stays may itself read an earlier one.
  for (const modifier of modifiers.reverse()) {
    if (read.has(modifier) || users.of(modifier).some(({ kind }) => kind !== 'alu')) noteReads(modifier);
    else folded.add(modifier);
  }
  return { source, saturation: (instr) => saturations.get(instr), isFolded: (instr) => folded.has(instr) };
}

function chase(instr: AluInstr, index: number, type: 'float' | 'int' | undefined, users: Uses): ModifiedSource {
  const [negation, absolute] = type ? modifierOps[type] : [];
  let [value, swizzle, negate, abs] = [instr.src(index), instr.swizzle(index), false, false];
  for (let depth = 0; depth < reach && value.kind === 'alu'; depth++) {
    if (value.op !== negation && value.op !== absolute) break;
    if (value.src(0).op === intrinsics.load_reg && mayWriteRegisterBetween(value, instr, users)) break;
    if (value.op === absolute) abs = true;
    else if (!abs) negate = !negate;
    const [inner, outer] = [value.swizzle(0), swizzle];
    swizzle = swizzleOf([0, 1, 2, 3].map((channel) => swizzleChannel(inner, swizzleChannel(outer, channel) & 3)));
    value = value.src(0);
  }
  return { value, swizzle, negate, abs };
}

/** A register is written where the stored value is computed, which may be well before its `store_reg`. */
function writesRegister(instr: Instr, users: Uses): boolean {
  return [instr, ...users.of(instr)].some((it) => it.kind === 'intrinsic' && it.op === intrinsics.store_reg);
}

function mayWriteRegisterBetween(first: Instr, last: Instr, users: Uses): boolean {
  let instr = first;
  for (let distance = 0; distance < reach && !writesRegister(instr, users) && instr.next; distance++) {
    if ((instr = instr.next) === last) return false;
  }
  return true;
}

function joinsProducer(fsat: AluInstr, saturates: (instr: AluInstr) => boolean, users: Uses): boolean {
  const producer = fsat.src(0);
  if (producer.kind !== 'alu' || producer.op.result.type !== 'float') return false;
  if (isModifier(producer) || producer.op === alu.fsat || users.count(producer) > 1) return false;
  const { components } = fsat;
  const isInOrder = trimSwizzle(fsat.swizzle(0), components) === trimSwizzle(identitySwizzle, components);
  const staysInPlace = producer.next === fsat || (producer.block === fsat.block && !writesRegister(fsat, users));
  return producer.components === components && isInOrder && staysInPlace && saturates(producer);
}
