/**
 * Folds the handling of half floats into the arithmetic around them. `v_fma_mix_f32` reads either half of a word as a
 * source, `v_fma_mixlo_f16` and `v_fma_mixhi_f16` also round the result into a half, and `v_fma_f16` reads high halves.
 * A sum or a product is such a multiply-add too, with the same result: `a * 1 + b`, or `a * b + -0`.
 */
import { isConstant, type Operand } from '../../machine/index.js';
import { constant32, LITERAL, op, type Opcode } from '../isa/index.js';
import { isVectorAlu, modifiers, withHalves, type Instr, type Modifiers } from '../ssa/instr.js';
import { Tag, type Program } from '../ssa/program.js';
import { fitsConstantBus } from './combine.js';
import type { DefUse } from './def-use.js';

type Alu = Instr<Modifiers>;

/** For each term of the multiply-add, which of an instruction's sources it is, or which constant. */
type Form = readonly (0 | 1 | 2 | 'one' | 'minusZero')[];
const [sum, product, whole, conversion]: Form[] = [
  [0, 'one', 1],
  [0, 1, 'minusZero'],
  [0, 1, 2],
  [0, 'one', 'minusZero'],
];
const mixed = new Set<Opcode>([op.v_fma_mix_f32, op.v_fma_mixlo_f16]);
// prettier-ignore
const onSingles = new Map<Opcode, Form>([
  [op.v_add_f32, sum], [op.v_mul_f32, product], [op.v_fma_f32, whole], [op.v_fma_mix_f32, whole], [op.v_fma_mixlo_f16, whole],
]);
// prettier-ignore
const onHalves = new Map<Opcode, Form>([[op.v_add_f16, sum], [op.v_mul_f16, product], [op.v_fma_f16, whole]]);

const ones = { single: 0x3f800000, half: 0x3c00 };
/** The selector with which `v_perm_b32` joins two low halves. */
const lowHalves = 0x05040100;
/** A mixed instruction cannot issue in a pair. So it must save about this much of a conversion to be worth it. */
const worthOfPairing = 0.45;

export function mixPrecision(defUse: DefUse): void {
  for (const block of defUse.program.blocks) {
    const instrs = block.instrs.filter(
      (instr): instr is Alu => isVectorAlu(instr) && instr.data.lanePattern === undefined && isLive(defUse, instr),
    );
    for (const instr of instrs) if (instr.op === op.v_cvt_f16_f32) foldNarrowing(defUse, instr);
    foldWidenings(defUse, instrs);
    for (const instr of instrs) if (isLive(defUse, instr)) readHighHalves(defUse, instr);
    for (const instr of instrs) if (instr.op === op.v_perm_b32) writeHighHalf(defUse, instr);
  }
}

/** What has fallen out of use no longer counts as a use of its operands, and so must not be changed. */
const isLive = (defUse: DefUse, { defs }: Instr): boolean => defs.length > 0 && defUse.count(defs[0]) > 0;

/** Makes `instr` the multiply-add `opcode` that does what `model` does. `more` follow its sources. */
function asMultiplyAdd(defUse: DefUse, instr: Alu, model: Alu, form: Form, opcode: Opcode, ...more: Operand[]): void {
  const { program } = defUse;
  const { neg, abs, clamp, opsel, opselHi } = model.data;
  const moved = (bits: number): number =>
    form.reduce<number>((all, term, i) => (typeof term === 'number' ? all | (((bits >> term) & 1) << i) : all), 0);
  const one = opcode === op.v_fma_f16 ? ones.half : ones.single;
  const uses = form.map((term) =>
    typeof term === 'number' ? model.uses[term] : program.constant(term === 'one' ? one : 0),
  );
  const signs = modifiers(moved(neg) | (form[2] === 'minusZero' ? 4 : 0), moved(abs), clamp);
  instr.op = opcode;
  instr.data = withHalves(signs, moved(opsel), moved(opselHi));
  defUse.setUses(instr, [...uses, ...more]);
}

/** Assemblers take a mixed instruction's literal for a half, so none has one. */
const hasLiteral = (program: Program, { uses }: Instr): boolean =>
  uses.some((use) => isConstant(use) && constant32(program.bitsOf(use)) === LITERAL);

const formOf = ({ program }: DefUse, instr: Alu): Form | undefined =>
  hasLiteral(program, instr) ? undefined : onSingles.get(instr.op);

/** The instruction in the same block whose result only `user` reads, once. */
function soleProducer(defUse: DefUse, operand: Operand, user: Instr): Alu | undefined {
  const producer = defUse.count(operand) === 1 ? defUse.localProducer(operand, user) : undefined;
  return producer && isVectorAlu(producer) && producer.data.lanePattern === undefined ? producer : undefined;
}

function foldNarrowing(defUse: DefUse, narrowing: Alu): void {
  const { neg, abs, clamp } = narrowing.data;
  if (neg | abs || clamp || defUse.program.hasTag(narrowing.defs[0], Tag.roundedApart)) return;
  const producer = soleProducer(defUse, narrowing.uses[0], narrowing);
  const form = producer && formOf(defUse, producer);
  if (!form) return;
  asMultiplyAdd(defUse, producer, producer, form, op.v_fma_mixlo_f16);
  defUse.giveResultTo(producer, narrowing);
}

function foldWidenings(defUse: DefUse, instrs: readonly Alu[]): void {
  const wideningAt = (user: Alu, operand: Operand): Alu | undefined => {
    const producer = defUse.localProducer(operand, user);
    const isPlain = producer?.op === op.v_cvt_f32_f16 && isVectorAlu(producer) && !producer.data.clamp;
    return isPlain && !isConstant(producer.uses[0]) ? producer : undefined;
  };
  const users = instrs.filter((instr) => isLive(defUse, instr) && formOf(defUse, instr));
  const absorbing = new Map<Operand, number>();
  for (const user of users)
    for (const use of user.uses) if (wideningAt(user, use)) absorbing.set(use, (absorbing.get(use) ?? 0) + 1);
  // A conversion goes only if all its users take it in, and each of them then saves a share of it.
  const shares = new Map(
    [...absorbing].map(([value, count]) => [value, count === defUse.count(value) ? 1 / count : 0]),
  );

  const least = defUse.program.chip.dualIssue ? worthOfPairing : 0;
  for (const user of users) {
    const saving = user.uses.reduce((total, use) => total + (shares.get(use) ?? 0), 0);
    if (saving <= (mixed.has(user.op) ? 0 : least)) continue;
    if (!mixed.has(user.op)) asMultiplyAdd(defUse, user, user, onSingles.get(user.op) ?? whole, op.v_fma_mix_f32);
    user.uses.forEach((use, i) => {
      const widening = wideningAt(user, use);
      if (!widening || !fitsConstantBus(defUse.program, user.uses.with(i, widening.uses[0]))) return;
      const { neg, abs, clamp, opsel, opselHi } = user.data;
      const innerNeg = (abs >> i) & 1 ? 0 : widening.data.neg << i;
      user.data = withHalves(
        modifiers(neg ^ innerNeg, abs | (widening.data.abs << i), clamp),
        opsel,
        opselHi | (1 << i),
      );
      defUse.setUse(user, i, widening.uses[0]);
    });
  }
}

/** The word whose high half an operand is. */
function wordAbove(defUse: DefUse, operand: Operand): Operand | undefined {
  const shift = defUse.producer(operand);
  const sixteen = defUse.program.constant(16);
  if (shift?.op === op.v_lshrrev_b32 && shift.uses[0] === sixteen) return shift.uses[1];
  return shift?.op === op.s_lshr_b32 && shift.uses[1] === sixteen ? shift.uses[0] : undefined;
}

function readHighHalves(defUse: DefUse, instr: Alu): void {
  const form = onHalves.get(instr.op);
  const isWidening = instr.op === op.v_cvt_f32_f16;
  if (!form && !isWidening && !mixed.has(instr.op)) return;
  if (!instr.uses.some((use) => wordAbove(defUse, use) !== undefined)) return;
  if (form) asMultiplyAdd(defUse, instr, instr, form, op.v_fma_f16);
  else if (isWidening) {
    instr.data = withHalves(instr.data, 0, 1);
    asMultiplyAdd(defUse, instr, instr, conversion, op.v_fma_mix_f32);
  }
  instr.uses.forEach((use, i) => {
    const { opsel, opselHi } = instr.data;
    const word = form || (opselHi >> i) & 1 ? wordAbove(defUse, use) : undefined;
    if (word === undefined) return;
    instr.data = withHalves(instr.data, opsel | (1 << i), opselHi);
    defUse.setUse(instr, i, word);
  });
}

/** A half that is made only to be packed is written into the word of the other. */
function writeHighHalf(defUse: DefUse, pack: Alu): void {
  const { program } = defUse;
  const [high, low, selector] = pack.uses;
  const producer = soleProducer(defUse, high, pack);
  if (!producer || selector !== program.constant(lowHalves) || !program.inVgpr(low)) return;
  const form = producer.op === op.v_fma_mixlo_f16 ? whole : producer.op === op.v_cvt_f16_f32 ? conversion : undefined;
  if (!form || hasLiteral(program, producer)) return;
  asMultiplyAdd(defUse, pack, producer, form, op.v_fma_mixhi_f16, low);
  pack.tied = 3;
}
