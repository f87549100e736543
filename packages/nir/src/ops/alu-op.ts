import type { Bits, BitSize, NumberClass, SmallFloat } from '@tepui/core';
import { nextOpcodeId } from './opcode-id.js';
import { decodeScalar, encodeScalar, type Scalar } from './scalars.js';
import { smallFloatFormats } from './small-floats.js';

/** The type and the shape of an ALU opcode's source or result. */
export interface AluOperand {
  readonly type: NumberClass;
  /** 0 for the instruction's own size, which all such operands share. */
  readonly bitSize: BitSize | 0;
  /** 0 for one component a channel. Otherwise the operand has this many, whatever the result has. */
  readonly components: number;
}

/**
 * Computes one channel of the result. It is given each source's component (all of them, for a source of fixed size),
 * then the instruction's own bit size, then the channel. Its result is rounded or wrapped to the result's type.
 */
export type Meaning = (...operands: number[]) => Scalar;

/** The same where a 64-bit integer is involved: every integer source is then a `bigint`. */
export type WideMeaning = (...operands: never[]) => Scalar;

/** What optimisations may assume of an opcode, and its meaning on 64-bit integers. */
export interface AluTraits {
  /** In its first two sources. */
  readonly commutative?: boolean;
  /** For floats, only up to rounding. */
  readonly associative?: boolean;
  /** It applies `channel` to each pair of components, and combines the results with `merge`. */
  readonly reduction?: { readonly channel: AluOp; readonly merge: AluOp };
  /** It computes nothing, and only picks or gathers channels: `mov` and `vec`. */
  readonly moves?: boolean;
  /** It changes the class or the size of a number, and keeps its value as far as it can. */
  readonly converts?: boolean;
  /** It only joins two halves, or takes one out. */
  readonly regroupsBits?: boolean;
  /** Without it, the opcode is not defined on 64-bit integers. */
  readonly wide?: WideMeaning;
}

/** An arithmetic opcode: a pure function of its sources. Opcodes are compared by identity. */
export interface AluOp<Arity extends number = number> extends AluTraits {
  readonly kind: 'alu';
  readonly name: string;
  /** A small number that no other opcode has: an index for side tables. It may differ from process to process. */
  readonly id: number;
  /** How many sources it has. */
  readonly arity: Arity;
  readonly sources: readonly AluOperand[];
  readonly result: AluOperand;
  readonly meaning: Meaning;
  /** The first source that has the instruction's own size, or -1. */
  readonly sizingSource: number;
}

const classes: Readonly<Record<string, NumberClass>> = { f: 'float', i: 'int', u: 'uint', b: 'bool' };

/** Hundreds of opcodes share a few operands. */
const operandsByText = new Map<string, AluOperand>();

function operandOf(text: string): AluOperand {
  let operand = operandsByText.get(text);
  if (!operand) operandsByText.set(text, (operand = parseOperand(text)));
  return operand;
}

function parseOperand(text: string): AluOperand {
  if (Object.hasOwn(smallFloatFormats, text)) {
    const type = text as SmallFloat;
    return { type, bitSize: smallFloatFormats[type].bitSize, components: 0 };
  }
  const [size, components = 0] = text.slice(1).split('x').map(Number);
  const type = classes[text[0]];
  return { type, bitSize: type === 'bool' ? 1 : (size as BitSize | 0), components };
}

/** The number of sources in a signature. */
export type ArityOf<Signature extends string> = Signature extends `${infer Inputs} -> ${string}`
  ? Inputs extends `${string} ${string} ${string} ${string}`
    ? 4
    : Inputs extends `${string} ${string} ${string}`
      ? 3
      : Inputs extends `${string} ${string}`
        ? 2
        : 1
  : number;

/**
 * `signature` is such as `f i32 -> f` or `f32x2 -> u32x1`. Each operand is a class (`f`, `i`, `u`, `b`), then a bit
 * size if that is fixed, then `x` and a component count if that is. A small float goes by the name of its class.
 */
export function defineAluOp<Signature extends string>(
  name: string,
  signature: Signature,
  meaning: Meaning,
  traits: AluTraits = {},
): AluOp<ArityOf<Signature>> {
  const [inputs, output] = signature.split(' -> ');
  const sources = inputs.split(' ').map(operandOf);
  return Object.freeze({
    kind: 'alu',
    name,
    id: nextOpcodeId(),
    arity: sources.length as ArityOf<Signature>,
    sources,
    result: operandOf(output),
    meaning,
    sizingSource: sources.findIndex((source) => source.bitSize === 0),
    commutative: traits.commutative ?? false,
    associative: traits.associative ?? false,
    moves: traits.moves ?? false,
    converts: traits.converts ?? false,
    regroupsBits: traits.regroupsBits ?? false,
    reduction: traits.reduction,
    wide: traits.wide,
  });
}

/** One channel of `op` at its own size `bitSize`, on the bits of its operands as `Meaning` lists them. */
export function evaluateChannel(op: AluOp, bitSize: BitSize, operands: readonly Bits[], channel = 0): Bits {
  const wide = op.wide && op.sources.some((source) => source.type !== 'float' && (source.bitSize || bitSize) === 64);
  const values: (number | bigint)[] = [];
  for (const source of op.sources) {
    for (let i = 0; i < (source.components || 1); i++) {
      const value = decodeScalar(operands[values.length], source.type, source.bitSize || bitSize);
      values.push(wide && source.type !== 'float' ? BigInt(value) : value);
    }
  }
  values.push(bitSize, channel);
  const meaning: WideMeaning = wide ? op.wide : op.meaning;
  return encodeScalar(meaning(...(values as never[])), op.result.type, op.result.bitSize || bitSize);
}
