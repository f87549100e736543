/** Builds machine instructions from references, and adds the moves that an instruction's restrictions call for. */
import { ABSENT, Effect, Kind, MachineFunction, MachineInstr } from '@tepui/gpu-isa-backend/machine';
import type { PushedWord } from '../abi.js';
import {
  immediate,
  operand,
  scalarRegion,
  swizzleOf,
  type DataType,
  type Instruction,
  type Operand,
} from '../isa/instruction.js';
import { mathFunctions, opcodes, type OpcodeName } from '../isa/opcodes.js';
import type { Block, Instr, Macro, Message, Mode, Operation } from '../operation.js';
import { constant, isAlike, isConstant, isModified, isPlainValue, isUndefined, keyOf, ref, refsOf } from './refs.js';
import type { Ref, Refs } from './refs.js';
import type { Tables } from './tables.js';
import { pullWords } from './uniforms.js';

export interface Source {
  readonly use: number;
  readonly operand: Operand;
}

/** What an instruction can read in place. */
interface Reach {
  readonly immediate?: boolean;
  readonly modifiers?: boolean;
  /** With `scalar`, a uniform must be one word. With `none`, every channel must have a word of its own. */
  readonly uniforms?: 'scalar' | 'none';
}

export interface Shape {
  readonly type: DataType;
  /** By default that of the result. */
  readonly sourceType?: DataType;
  /** How many channels the result has, if that is not how many the sources have. */
  readonly count?: number;
  readonly fields?: Partial<Instruction>;
}

export interface Send extends Message {
  readonly unit: number;
  readonly operands: readonly number[];
  readonly results: number;
  readonly effects?: number;
  /** In SIMD16: it is sent as two SIMD8 messages, which are put together in the temporaries. */
  readonly inHalves?: boolean;
  readonly fields?: Partial<Instruction>;
}

const noOperation: Operation = { opcode: 'nop', type: 'UD', sources: [], fields: {} };
const maskOf = (refs: Refs, test: (one: Ref) => boolean): number =>
  refs.reduce((mask, one, c) => mask | (+test(one) << c), 0);

export class Emitter {
  readonly fn = new MachineFunction<Operation>([], noOperation);
  readonly isVec4: boolean;
  block: Block = this.fn.addBlock();
  /** How many registers are set aside for the expansion of one instruction. */
  temporaries: number;
  /** What has been gathered or pulled in this block. */
  readonly cache = new Map<string, Refs>();

  constructor(
    readonly mode: Mode,
    readonly tables: Tables,
    readonly firstPushRegister: number,
  ) {
    this.isVec4 = mode === 'vec4';
    this.temporaries = mode === 'simd16' ? 3 : 2;
  }

  word(word: PushedWord): Ref {
    return ref('word', this.tables.words.indexOf(word));
  }

  /** A register of pushed words, one for each channel. */
  pushedRegister(words: readonly PushedWord[]): Ref {
    return ref('payload', this.pushByte(this.tables.pushRun(words.map((word) => this.word(word).id))));
  }

  /** An instruction of the ALU. */
  op(opcode: OpcodeName | 'mul-high', shape: Shape, ...sources: Refs[]): Ref[] {
    const { type, sourceType = type, count = sources[0].length, fields = {} } = shape;
    const isDivision = opcode === 'math' && (fields.function ?? 0) >= mathFunctions.intdiv;
    const takesModifiers = opcode !== 'mul-high' && opcodes[opcode].takes.includes('m') && !isDivision;
    // Integer modifiers work in more than 32 bits, which only a wrapping result hides.
    const wraps = type === 'D' && (opcode === 'add' || opcode === 'mov');
    const operands = sources.map((refs, i) =>
      this.source(refs, sourceType, {
        immediate: i === sources.length - 1 && sources.length < 3 && opcode !== 'math' && opcode !== 'mul-high',
        modifiers: takesModifiers && (sourceType === 'F' || wraps),
        uniforms: sources.length === 3 ? 'scalar' : fields.align16 && !this.isVec4 ? 'none' : undefined,
      }),
    );
    return refsOf(this.add({ opcode, type, fields }, operands, (1 << count) - 1).defs[0], count);
  }

  plus(offset: Ref, amount: number): Ref {
    if (isConstant(offset)) return constant(offset.id + amount);
    return amount === 0 ? offset : this.op('add', { type: 'D' }, [offset], [constant(amount)])[0];
  }

  /** An instruction with one result, from operands that it can take. */
  add(operation: Omit<Operation, 'sources'>, sources: readonly Source[], mask = 15, base = ABSENT): Instr {
    const data = { ...operation, sources: sources.map((source) => source.operand) };
    const instr = new MachineInstr(
      Kind.target,
      data,
      [this.fn.newValue(0)],
      sources.map(({ use }) => use),
    );
    if (this.isVec4) instr.writePart(mask, base);
    this.block.instrs.push(instr);
    return instr;
  }

  /** An instruction that has only its effect. */
  act(opcode: OpcodeName | Macro, fields: Partial<Instruction> = {}): void {
    const instr = new MachineInstr<Operation>(Kind.target, { ...noOperation, opcode, fields }, [], []);
    instr.effects = Effect.barrier;
    this.block.instrs.push(instr);
  }

  send(
    { unit, operands, results, effects = 0, mask, fields, descriptor, header, inHalves }: Send,
    opcode: OpcodeName = 'send',
  ): Instr {
    const headerRegisters = !header || inHalves ? 0 : header.kind === 'target' && this.mode === 'simd8' ? 2 : 1;
    const uses = [...Array<number>(headerRegisters).fill(ABSENT), ...operands];
    const defs = Array.from({ length: results }, () => this.fn.newValue(0));
    const data = {
      ...noOperation,
      opcode,
      fields: { ...fields, function: unit },
      inHalves,
      message: { descriptor, header, mask },
    };
    const instr = new MachineInstr<Operation>(Kind.target, data, defs, uses);
    if (inHalves) this.temporaries = Math.max(this.temporaries, 1 + uses.length, results);
    else [instr.useWidths, instr.defWidths] = [[uses.length], results > 1 ? [results] : undefined];
    // A header may borrow its register from channels that are not running, and must then give it back.
    instr.effects = effects | (header && results > 0 ? Effect.earlyClobber : 0);
    this.block.instrs.push(instr);
    return instr;
  }

  /** The operand for these channels, after a move if need be. */
  source(wanted: Refs, type: DataType, reach: Reach = { immediate: true, modifiers: true }): Source {
    const first = wanted.find((one) => !isUndefined(one));
    if (!first) return { use: ABSENT, operand: operand('grf', type, 0) };
    const filled = wanted.map((one) => (isUndefined(one) ? first : one));
    if (reach.immediate && isConstant(first) && filled.every((one) => isAlike(one, first)))
      return { use: ABSENT, operand: immediate(first.id, type) };
    const refs = reach.uniforms === 'none' ? filled : this.pushed(filled, reach.uniforms === 'scalar');
    const [{ kind, modifies, channel }] = refs;
    const isOneWord = refs.every((one) => one.channel === channel);
    const isReadable =
      kind === 'value' ||
      kind === 'payload' ||
      (kind === 'uniform' && (!reach.uniforms || (reach.uniforms === 'scalar' && isOneWord)));
    const modifiersFit = !isModified(refs[0]) || (reach.modifiers === true && modifies === type);
    if (!isReadable || !modifiersFit || !refs.every((one) => isAlike(one, refs[0])))
      return this.place(this.collect(refs), type, false);
    return this.place(refs, type, reach.uniforms === 'scalar');
  }

  /** A value that has these in its first channels. */
  gather(refs: Refs): number {
    const first = refs.find((one) => !isUndefined(one));
    if (!first) return ABSENT;
    const isInPlace = refs.every(
      (one, c) => isUndefined(one) || (isPlainValue(one) && one.id === first.id && one.channel === c),
    );
    return isInPlace ? first.id : this.moveTogether(refs);
  }

  /** Plain references to one value, with the same contents. */
  collect(refs: Refs): Refs {
    const key = keyOf(refs);
    const collected = this.cache.get(key) ?? refsOf(this.gather(refs), refs.length);
    this.cache.set(key, collected);
    return collected;
  }

  /** One masked move for each origin. A value whose channels are in place already needs none, as the base of the others. */
  private moveTogether(wanted: Refs): number {
    const loose = wanted.filter((one) => isConstant(one) || one.kind === 'word');
    const refs = loose.every((one) => isConstant(one) && one.id === loose[0].id) ? wanted : this.pushed(wanted, false);
    const base = refs.find(
      (one) =>
        isPlainValue(one) && !isUndefined(one) && refs.every((other, c) => !isAlike(other, one) || other.channel === c),
    );
    let value = base?.id ?? ABSENT;
    let left = maskOf(refs, (one) => !isUndefined(one) && !(base && isAlike(one, base)));
    for (const [c, first] of refs.entries()) {
      if (((left >> c) & 1) === 0) continue;
      const mask = maskOf(refs, (one) => isAlike(one, first));
      const type = isModified(first) ? first.modifies : 'UD';
      const part = refs.map((one) => (isAlike(one, first) ? one : first));
      const source = isConstant(first)
        ? { use: ABSENT, operand: immediate(first.id, type) }
        : this.place(part, type, false);
      [value] = this.add({ opcode: 'mov', type, fields: {} }, [source], mask, value).defs;
      left &= ~mask;
    }
    return value;
  }

  /** Replaces constants and words by where they are pushed. If there is no room, words are loaded, and constants stay. */
  private pushed(refs: Refs, forThreeSources: boolean): Refs {
    const { tables } = this;
    const isLoose = ({ kind }: Ref) => kind === 'constant' || kind === 'word';
    const words = refs
      .filter(isLoose)
      .map((one) => (isConstant(one) ? this.word({ kind: 'constant', bits: one.id }) : one).id);
    if (words.length === 0) return refs;
    const needsBoth = forThreeSources && words.length === refs.length && words.some((word) => word !== words[0]);
    const twice = needsBoth ? tables.pushTwice(words) : undefined;
    const single = this.isVec4 ? undefined : tables.pushWord(words[0]);
    const found = this.isVec4
      ? (twice ?? tables.pushRow(words))
      : single === undefined
        ? undefined
        : { row: single, channels: [0] };
    if (!found) return pullWords(this, refs);
    const [kind, id] = [twice ? 'payload' : 'uniform', this.pushByte(found.row)] as const;
    let next = 0;
    return refs.map((one) => (isLoose(one) ? { ...one, kind, id, channel: found.channels[next++] } : one));
  }

  private pushByte(place: number): number {
    return 32 * this.firstPushRegister + 4 * place;
  }

  /** `refs` are alike, and in a register. */
  private place(refs: Refs, type: DataType, asScalar: boolean): Source {
    const [{ kind, id, channel, negate, abs }] = refs;
    const use = kind === 'value' ? id : ABSENT;
    const at = kind === 'value' ? 0 : id;
    if (kind === 'uniform' && (asScalar || !this.isVec4))
      return { use, operand: operand('grf', type, at + 4 * channel, { ...scalarRegion, negate, abs }) };
    if (!this.isVec4) return { use, operand: operand('grf', type, at, { negate, abs }) };
    const swizzle = swizzleOf([0, 1, 2, 3].map((c) => refs[Math.min(c, refs.length - 1)].channel));
    return {
      use,
      operand: operand('grf', type, at, { vertical: kind === 'uniform' ? 0 : 4, width: 4, swizzle, negate, abs }),
    };
  }
}
