import { CompileError } from '@tepui/core';
import { alu, constantUint, divergence, swizzleChannel } from '@tepui/nir';
import type {
  AluInstr,
  Instr as NirInstr,
  IntrinsicHandlers,
  IntrinsicInstr,
  intrinsics,
  Shader,
  Value,
} from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import type { Rdna3Options } from '../abi.js';
import type { ownIntrinsics } from '../lower/intrinsics.js';
import type { Instr, LaneAccess } from '../ssa/instr.js';
import type { Block } from '../ssa/program.js';
import type { Arguments } from './arguments.js';
import type { Booleans } from './booleans.js';
import type { Builder, Operands, Scope } from './builder.js';
import { Fields } from './fields.js';
import { Outputs } from './outputs.js';
import { fusionRoles } from './stable-fusion.js';
import { survey, type Survey } from './survey.js';

const maxOffsetTerms = 4;

/** Selects one intrinsic, and returns the words of its result. */
export type Selector<I = IntrinsicInstr> = (s: Selection, instr: I) => readonly Operand[] | undefined;
export type Selectors = IntrinsicHandlers<Selection, ReturnType<Selector>, typeof intrinsics & typeof ownIntrinsics>;

/** What all the shaders that one wave runs are built with. */
export interface Wave {
  readonly b: Builder;
  readonly booleans: Booleans;
  readonly args: Arguments;
}

/**
 * The state of instruction selection for one shader. A NIR value becomes a list of 32-bit words: two for each 64-bit
 * component, and one for any other. Above the bits of a narrower component, its word holds anything.
 */
export class Selection implements Wave {
  readonly b: Builder;
  readonly booleans: Booleans;
  readonly args: Arguments;
  readonly outputs = new Outputs();
  readonly fields: Fields;
  /** Once the shader has read its constant data: where that starts among the program's, and a pointer to those. */
  constantData: { readonly start: number; readonly pointer: readonly Operand[]; readonly scope: Scope } | undefined =
    undefined;
  readonly survey: Survey;
  /** By id, each instruction's `Role`, if any arithmetic must be fused in the same way in every shader that has it. */
  readonly roles: Int32Array | undefined;
  /** Whether the shader says what becomes of denormals. Few do, and asking its `info` for each instruction is slow. */
  readonly mindsDenormals: boolean;
  /** Whether helper lanes are active. */
  wholeQuads = false;
  /** Inside divergent control flow: the last place before it. */
  beforeDivergence: { readonly block: Block; readonly marker: Instr } | undefined = undefined;
  /** For each base of a scalar load's offset in this block, an offset that was added to it, and the sum. */
  readonly scalarOffsets = new Map<Operand, { readonly added: number; readonly sum: Operand }>();
  /** The scalar offsets at which a buffer has been accessed, each with the scope of that access. */
  readonly accessedOffsets = new Map<Operand, Scope>();
  /** For the size in a buffer's descriptor, that size in whole words. */
  readonly roundedSizes = new Map<Operand, { readonly value: Operand; readonly scope: Scope }>();
  /** Most values are one word, which needs no list. */
  private readonly wordsOf: (Operands | undefined)[];

  constructor(
    readonly shader: Shader,
    readonly options: Rdna3Options,
    { b, booleans, args }: Wave,
  ) {
    this.b = b;
    this.booleans = booleans;
    this.args = args;
    this.fields = new Fields(b);
    this.survey = survey(shader);
    this.roles = fusionRoles(shader, b.program.arena);
    this.mindsDenormals = (shader.info.keepsDenormals ?? shader.info.flushesDenormals) !== undefined;
    const { census } = shader.entry;
    b.program.hasHalves ||= census.hasBitSize(16) || census.has(alu.pack_half_2x16) || census.has(alu.unpack_half_2x16);
    b.program.hasFloatControls ||= this.mindsDenormals || shader.info.roundsToZero !== undefined;
    this.wordsOf = new Array<undefined>(shader.entry.valueCount);
  }

  /** It is found on first use, since most shaders with no branch never ask. */
  get divergence(): ReturnType<typeof divergence> {
    return divergence(this.shader.entry);
  }

  /** Whether helper lanes stop once nothing needs them. If not, they run until the exports, and no change of `exec` holds loads back. */
  get stopsHelpersEarly(): boolean {
    const { discards, asksForHelpers, writesMemory, hasLoops } = this.survey;
    return discards || asksForHelpers || writesMemory || hasLoops;
  }

  define(value: Value, words: Operands): void {
    this.wordsOf[value.id] = words;
  }

  words(value: Value): readonly Operand[] {
    const words = this.wordsOf[value.id] ?? this.constantWords(value);
    return typeof words === 'number' ? [words] : words;
  }

  word(value: Value, index = 0): Operand {
    const words = this.wordsOf[value.id] ?? this.constantWords(value);
    return typeof words === 'number' ? words : words[index];
  }

  /** A component of an ALU source of up to 32 bits. */
  source(instr: AluInstr, index: number, channel = 0): Operand {
    return this.word(instr.src(index), swizzleChannel(instr.swizzle(index), channel));
  }

  /** The words of a component of an ALU source of any size. */
  sourceWords(instr: AluInstr, index: number, channel = 0): readonly Operand[] {
    const source = instr.src(index);
    const size = source.bitSize === 64 ? 2 : 1;
    const first = size * swizzleChannel(instr.swizzle(index), channel);
    const words = this.words(source);
    return words.length === size ? words : words.slice(first, first + size);
  }

  /** A 32-bit value as an operand plus a constant that is not negative. */
  splitOffset(value: Value): [Operand, number] {
    const whole = constantUint(value);
    if (whole !== undefined && whole < 2 ** 31) return [this.b.zero, whole];
    let split: [Operand, number] = [this.word(value), 0];
    let total = 0;
    for (let sum = value, depth = 0; sum.kind === 'alu' && sum.op === alu.iadd && depth < maxOffsetTerms; depth++) {
      const side = this.b.bitsOf(this.source(sum, 0)) === undefined ? 1 : 0;
      const added = this.b.bitsOf(this.source(sum, side));
      if (added === undefined) break;
      total = (total + added) | 0;
      if (total >= 0) split = [this.source(sum, 1 - side), total];
      sum = sum.src(1 - side);
    }
    return split;
  }

  get isRobust(): boolean {
    return this.options.robustBufferAccess === true || this.options.robustBufferAccess2 === true;
  }

  /** Builds outside all divergent control flow, where no other lane's registers can be overwritten. */
  withAllLanes<T>(build: () => T): T {
    const place = this.beforeDivergence;
    return place ? this.b.within(place.block, place.marker, build) : build();
  }

  /** Keeps helper lanes from performing a store or an atomic. */
  withoutHelpers(instr: Instr<LaneAccess>): void {
    instr.data.withoutHelpers = this.wholeQuads;
  }

  unsupported(what: string, instr?: NirInstr, ...hints: string[]): CompileError {
    return unsupported(this.shader, what, instr, ...hints);
  }

  private constantWords(value: Value): Operands {
    const { b } = this;
    if (value.kind === 'undef') return Array<Operand>(wordCount(value)).fill(b.zero);
    if (value.kind !== 'const') throw new Error(`a ${value.kind} instruction is used before it is selected`);
    const words: Operand[] = [];
    for (let i = 0; i < value.components; i++) {
      const bits = value.data[i];
      if (typeof bits === 'number') words.push(b.constant(value.bitSize === 1 ? -bits : bits));
      else words.push(b.constant(Number(bits & 0xffffffffn)), b.constant(Number(bits >> 32n)));
    }
    return (this.wordsOf[value.id] = words.length === 1 ? words[0] : words);
  }
}

export function unsupported(
  { info: { file } }: Shader,
  what: string,
  instr?: NirInstr,
  ...hints: string[]
): CompileError {
  const location = instr?.location ?? (file === undefined ? undefined : { file, line: 0, column: 0 });
  return CompileError.of('unsupported', `${what} is not supported by the rdna3 target`, location, ...hints);
}

export const wordCount = (value: Value): number => value.components * (value.bitSize === 64 ? 2 : 1);
