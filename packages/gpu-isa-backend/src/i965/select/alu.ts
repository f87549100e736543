/** NIR's arithmetic. Each row serves scalar and vec4 code alike, since it works on a list of channels. */
import {
  alu,
  componentsRead,
  isVec,
  swizzleChannel,
  type AluInstr,
  type AluName,
  type AluOp,
  type Value,
} from '@tepui/nir';
import type { DataType } from '../isa/instruction.js';
import { mathFunctions, type Condition, type OpcodeName } from '../isa/opcodes.js';
import { ownAlu } from '../lower/ops.js';
import type { Shape } from './emitter.js';
import { constant, isConstant, isModified, modified, type Ref, type Refs } from './refs.js';
import type { Selection } from './selection.js';

type Row = (s: Selection, sources: Refs[], instr: AluInstr) => Refs;

const plain =
  (opcode: OpcodeName | 'mul-high', type: DataType, more?: Partial<Shape>): Row =>
  (s, sources) =>
    s.e.op(opcode, { type, ...more }, ...sources);
/** Only the second source can be an immediate. */
const commuting =
  (row: Row): Row =>
  (s, [a, b], instr) =>
    row(s, a.every(isConstant) ? [b, a] : [a, b], instr);
const reordered =
  (row: Row, ...order: number[]): Row =>
  (s, sources, instr) =>
    row(
      s,
      order.map((i) => sources[i]),
      instr,
    );
const withConstant =
  (row: Row, bits: number): Row =>
  (s, [a], instr) =>
    row(s, [a, a.map(() => constant(bits))], instr);
const math = (name: keyof typeof mathFunctions, type: DataType = 'F') =>
  plain('math', type, { fields: { function: mathFunctions[name] } });
const extreme = (condition: Condition, type: DataType) => commuting(plain('sel', type, { fields: { condition } }));
const compare =
  (condition: Condition, type: DataType): Row =>
  (s, [left, right]) =>
    s.flags.compare({ condition, type, left, right });

const modifier =
  (which: 'negate' | 'abs', type: Ref['modifies']): Row =>
  (s, [a]) =>
    (a.some((one) => isModified(one) && one.modifies !== type) ? s.e.collect(a) : a).map((one) =>
      modified(one, which, type),
    );

const subtract =
  (type: Ref['modifies']): Row =>
  (s, [a, b], instr) =>
    commuting(plain('add', type))(s, [a, modifier('negate', type)(s, [b], instr)], instr);

const logic =
  (opcode: 'not' | 'and' | 'or' | 'xor'): Row =>
  (s, sources, { bitSize }) => {
    const result = s.e.op(opcode, { type: 'D' }, ...sources);
    if (bitSize === 1) s.flags.noteLogic(result, opcode === 'not' ? sources[0] : undefined);
    return result;
  };

/** Whether a float instruction would leave it as it is, which it might not with an integer's bits. */
function isFloat(value: Value, refs: Refs): boolean {
  const isZeroOrNormal = ({ id: bits }: Ref) => bits << 1 === 0 || ![0, 255].includes((bits >> 23) & 255);
  if (refs.every(isConstant)) return refs.every(isZeroOrNormal);
  return value.kind === 'alu' ? value.op.result.type === 'float' : value.kind === 'tex' && value.data.type === 'float';
}

const select: Row = (s, [condition, a, b], instr) => {
  const type = isFloat(instr.src(1), a) && isFloat(instr.src(2), b) ? 'F' : 'UD';
  const swaps = a.every(isConstant);
  const test = s.flags.test(condition);
  return s.e.op('sel', { type, fields: { ...test, invert: test.invert !== swaps } }, ...(swaps ? [b, a] : [a, b]));
};

const floatOne = 0x3f800000;
const isOne = (one: Ref) => isConstant(one) && one.id === floatOne;

/** `dph` is a `dp4` whose first vector ends in 1. */
const dot =
  (opcode: OpcodeName): Row =>
  (s, [a, b]) => {
    const shape = { type: 'F', count: 1 } as const;
    const homogeneous =
      a.length === 4
        ? [
            [a, b],
            [b, a],
          ].find(([first]) => isOne(first[3]))
        : undefined;
    return homogeneous ? s.e.op('dph', shape, homogeneous[0].slice(0, 3), homogeneous[1]) : s.e.op(opcode, shape, a, b);
  };

// prettier-ignore
const standard: Partial<Record<AluName, Row>> = {
  mov: (_, [a]) => a, bcsel: select,
  fneg: modifier('negate', 'F'), fabs: modifier('abs', 'F'), ineg: modifier('negate', 'D'), iabs: modifier('abs', 'D'),
  fsat: plain('mov', 'F', { fields: { saturate: true } }),
  fadd: commuting(plain('add', 'F')), fsub: subtract('F'), fmul: commuting(plain('mul', 'F')),
  ffma: reordered(plain('mad', 'F'), 2, 0, 1), flrp: reordered(plain('lrp', 'F'), 2, 1, 0),
  fdot2: dot('dp2'), fdot3: dot('dp3'), fdot4: dot('dp4'),
  fmin: extreme('l', 'F'), imin: extreme('l', 'D'), umin: extreme('l', 'UD'),
  fmax: extreme('ge', 'F'), imax: extreme('ge', 'D'), umax: extreme('ge', 'UD'),
  frcp: math('inv'), frsq: math('rsq'), fsqrt: math('sqrt'), fexp2: math('exp'), flog2: math('log'), fpow: math('pow'),
  fsin: math('sin'), fcos: math('cos'),
  idiv: math('intdiv', 'D'), udiv: math('intdiv', 'UD'), irem: math('intmod', 'D'), umod: math('intmod', 'UD'),
  ffloor: plain('rndd', 'F'), fceil: plain('rndu', 'F'), ftrunc: plain('rndz', 'F'), fround_even: plain('rnde', 'F'), ffract: plain('frc', 'F'),
  flt: compare('l', 'F'), fge: compare('ge', 'F'), feq: compare('e', 'F'), fneu: compare('ne', 'F'),
  ilt: compare('l', 'D'), ige: compare('ge', 'D'), ieq: compare('e', 'D'), ine: compare('ne', 'D'),
  ult: compare('l', 'UD'), uge: compare('ge', 'UD'),
  iadd: commuting(plain('add', 'D')), isub: subtract('D'), imul_high: plain('mul-high', 'D'), umul_high: plain('mul-high', 'UD'),
  inot: logic('not'), iand: commuting(logic('and')), ior: commuting(logic('or')), ixor: commuting(logic('xor')),
  ishl: plain('shl', 'D'), ishr: plain('asr', 'D'), ushr: plain('shr', 'UD'),
  bit_count: plain('cbit', 'UD'), find_lsb: plain('fbl', 'UD'), bitfield_reverse: plain('bfrev', 'UD'),
  f2i32: plain('mov', 'D', { sourceType: 'F' }), f2u32: plain('mov', 'UD', { sourceType: 'F' }),
  i2f32: plain('mov', 'F', { sourceType: 'D' }), u2f32: plain('mov', 'F', { sourceType: 'UD' }),
  f2f32: (_, [a]) => a, i2i32: (_, [a]) => a, u2u32: (_, [a]) => a,
  b2f32: withConstant(plain('and', 'UD'), floatOne), b2i32: modifier('negate', 'D'),
};

// prettier-ignore
const own: Record<keyof typeof ownAlu, Row> = {
  mul16: plain('mul', 'D'), lzd: plain('lzd', 'UD'), ubfe: plain('bfe', 'UD'), ibfe: plain('bfe', 'D'),
  bfi1: plain('bfi1', 'UD'), bfi2: plain('bfi2', 'UD'),
  // In Align16 a half takes a whole word.
  toHalf: plain('f32to16', 'UD', { sourceType: 'F', fields: { align16: true } }),
  fromHalf: plain('f16to32', 'F', { sourceType: 'UD', fields: { align16: true } }),
};

const rows = new Map<AluOp, Row>([
  ...Object.entries(standard).map(([name, row]) => [alu[name as AluName], row] as const),
  ...Object.entries(own).map(([name, row]) => [ownAlu[name as keyof typeof own], row] as const),
]);

export function selectAlu(s: Selection, instr: AluInstr): Refs {
  const sources = instr.sources().map((value, i) => {
    const refs = s.refs(value);
    return Array.from({ length: componentsRead(instr, i) }, (_, c) => refs[swizzleChannel(instr.swizzle(i), c)]);
  });
  if (isVec(instr.op)) return sources.flat();
  const row = rows.get(instr.op);
  if (!row || (instr.op.reduction && !s.e.isVec4)) throw s.lacks(`instruction for ${instr.op.name}`, instr);
  if (s.e.isVec4) return row(s, sources, instr);
  return sources[0].flatMap((_, c) =>
    row(
      s,
      sources.map((refs) => [refs[c]]),
      instr,
    ),
  );
}
