/** From lowered NIR to operations, for all that does not depend on the stage. */
import type { Reflection } from '@tepui/core';
import { Cfg, Kind } from '@tepui/gpu-isa-backend/machine';
import { alu, byIntrinsic, chaseChannel, intrinsics, is, isVec, phiSourceFrom } from '@tepui/nir';
import type { AluInstr, AluOp, CfList, Channel, Instr, IntrinsicInstr, Loop, Shader, Value } from '@tepui/nir';
import type { DescriptorPlace, Uniform } from '../abi.js';
import { conditions, type AddOp, type MulOp, type WritePort } from '../isa/tables.js';
import { laneControlFlow } from '../lower/lower-control-flow.js';
import * as ops from '../lower/ops.js';
import { operandOf } from '../lower/ops.js';
import { operation, type Program, type Source } from '../operation.js';
import { unsupported } from '../unsupported.js';
import { Emitter, type Predicate, type Token } from './emitter.js';
import { readBuffer, sampleTexture } from './tmu.js';

// prettier-ignore
const opcodes = new Map<AluOp, AddOp | MulOp>([
  [alu.fadd, 'fadd'], [alu.fsub, 'fsub'], [alu.fmul, 'fmul'], [alu.fmin, 'fmin'], [alu.fmax, 'fmax'],
  [alu.fabs, 'fmaxabs'], [alu.f2i32, 'ftoi'], [alu.i2f32, 'itof'], [alu.iadd, 'add'], [alu.isub, 'sub'],
  [alu.imin, 'min'], [alu.imax, 'max'], [alu.iand, 'and'], [alu.ior, 'or'], [alu.ixor, 'xor'], [alu.inot, 'not'],
  [alu.ishl, 'shl'], [alu.ishr, 'asr'], [alu.ushr, 'shr'], [ops.mul24, 'mul24'], [ops.countLeadingZeros, 'clz'],
]);

// prettier-ignore
const specialFunctions = new Map<AluOp, WritePort>([
  [ops.estimateRcp, 'sfu_recip'], [ops.estimateRsq, 'sfu_rsqrt'], [alu.fexp2, 'sfu_exp'], [alu.flog2, 'sfu_log'],
]);

/** A maximum sets the carry if its first source is the greater. Unlike the sign of a difference, that cannot overflow. */
// prettier-ignore
const comparisons = new Map<unknown, readonly [AddOp, keyof typeof conditions, swapped?: true]>([
  [alu.flt, ['fmax', 'cs', true]], [alu.fge, ['fmax', 'cc', true]],
  [alu.ieq, ['xor', 'zs']], [alu.ine, ['xor', 'zc']], [alu.ult, ['sub', 'cs']], [alu.uge, ['sub', 'cc']],
  [alu.ilt, ['max', 'cs', true]], [alu.ige, ['max', 'cc', true]], [ops.isNan, ['fmaxabs', 'cs']],
]);

export const outputKey = (output: ops.Output, location: number, component: number): string =>
  `${output} ${location} ${component}`;

export abstract class Selection {
  protected readonly b = new Emitter();
  protected readonly outputs = new Map<string, IntrinsicInstr<typeof ops.storeOutput>>();
  private discard: IntrinsicInstr | undefined;
  private readonly loops: Program['loops'][number][] = [];
  private readonly selected: (Source[] | undefined)[] = [];
  private readonly inputs = new Map<string, Source>();
  /** The buffer that each pointer is into. What is selected for a pointer is only its offset. */
  private readonly pointers = new Map<Value, DescriptorPlace>();
  /** The latest block that is in no loop. */
  private topBlock = this.b.block;
  private flags: { readonly comparison: Value; readonly token: Token } | undefined;

  constructor(
    protected readonly shader: Shader,
    private readonly reflection: Reflection,
  ) {
    // Any pass that reshapes control flow can undo the form, and none says so.
    if (!laneControlFlow.presentIn(shader)) return;
    const hint = "run 'vc4-lower-control-flow' after every pass that changes branches or phis";
    throw unsupported('cannot run this control flow', shader, undefined, hint);
  }

  protected get program(): Program {
    return { fn: this.b.fn, loops: this.loops };
  }

  /** Reads a `vc4_load_input` or a `vc4_load_register`. It is called once for each, at the first use. */
  protected abstract readInput(instr: ops.InputLoad): Source;

  protected selectList(list: CfList): void {
    for (let block = list.first; ; block = block.next.next) {
      for (let instr = block.firstAfterPhis(); instr; instr = instr.next) this.selected[instr.id] = this.select(instr);
      if (block.next?.kind !== 'loop') return;
      this.selectLoop(block.next);
    }
  }

  protected output(output: ops.Output, component = 0, location = 0): Source | undefined {
    const store = this.outputs.get(outputKey(output, location, component));
    return store && this.sourceOf(store.src(0));
  }

  /** The lanes that are not discarded, if any may be. */
  protected survivors(): Predicate | undefined {
    const { b, discard } = this;
    if (!discard) return undefined;
    if (discard.op === intrinsics.terminate) {
      return { condition: conditions.zc, flags: b.start(operation('or', [b.constant(0)], { setsFlags: true })) };
    }
    const { condition, flags } = this.predicate(chaseChannel(discard.src(0), 0));
    return { condition: condition ^ 1, flags };
  }

  /** Sets the flags from a boolean, unless they hold it already. */
  private predicate(boolean: Channel): Predicate {
    let { value, channel } = boolean;
    let negation = 0;
    for (; value.kind === 'alu' && value.op === alu.inot; negation ^= 1) ({ value, channel } = operandOf(value, 0));
    const [opcode, condition, swapped] = comparisons.get(value.op) ?? ['or', 'zc'];
    if (this.flags?.comparison !== value || value.components > 1) {
      const sources = value.kind === 'alu' ? this.operands(value) : [this.source({ value, channel })];
      if (value.op === ops.isNan) sources.push(this.b.constant(ops.infinityBits));
      const token = this.b.start(operation(opcode, swapped ? sources.reverse() : sources, { setsFlags: true }));
      this.flags = { comparison: value, token };
    }
    return { condition: conditions[condition] ^ negation, flags: this.flags.token };
  }

  private selectLoop(loop: Loop): void {
    const { b } = this;
    const exit = loop.body.last.prev;
    if (exit?.kind !== 'if') throw new TypeError('the loop has not been through vc4-lower-control-flow');
    const phis = loop.body.first.phis();
    const carried = (from: Loop['prev']) =>
      phis.map((phi) => this.inValue(this.sourceOf(phiSourceFrom(phi, from) ?? phi)));
    const starts = carried(loop.prev);
    const header = b.startBlock();
    this.flags = undefined;
    header.phis = starts.map((start) => b.fn.generic(Kind.phi, [b.fn.newValue(0)], [start]));
    phis.forEach((phi, i) => (this.selected[phi.id] = header.phis[i].defs));

    this.selectList(loop.body);
    carried(loop.body.last).forEach((next, i) => header.phis[i].uses.push(next));
    const goesOn = exit.condition.op === intrinsics.vote_any ? exit.condition.src(0) : exit.condition;
    const { condition, flags } = this.predicate(chaseChannel(goesOn, 0));
    b.effect(operation('nop', []), flags);
    b.block.linkTo(header, Cfg.logical);
    this.loops.push({ first: header.index, last: b.block.index, repeatIf: condition });
    b.startBlock();
    this.flags = undefined;
    if (loop.prev.list.owner.kind === 'function') this.topBlock = b.block;
  }

  private inValue(source: Source): number {
    return typeof source === 'number' ? source : this.b.compute('mov', [source]);
  }

  private sourceOf(value: Value): Source {
    return this.source(chaseChannel(value, 0));
  }

  private source({ value, channel }: Channel): Source {
    if (value.kind === 'const') return this.b.constant(Number(value.data[channel]));
    if (value.kind === 'undef') return this.b.constant(0);
    if (is(value, ops.loadInput) || is(value, ops.loadRegister)) {
      return this.input(value);
    }
    const sources = this.selected[value.id];
    if (value.op === intrinsics.vote_any) throw unsupported('can vote only to end a loop', this.shader, value);
    if (!sources) throw new TypeError(`a ${value.bitSize}-bit ${value.kind} value is used, but is in no register`);
    return sources[channel];
  }

  /** An input can be read only once, so never in a loop. */
  private input(instr: ops.InputLoad): Source {
    const { b } = this;
    const key = Object.values(instr.data).join();
    let source = this.inputs.get(key);
    if (source === undefined) {
      const { block } = b;
      b.block = this.topBlock;
      this.inputs.set(key, (source = this.readInput(instr)));
      b.block = block;
    }
    return source;
  }

  private operands(instr: AluInstr): Source[] {
    return instr.op.sources.map((_, i) => this.source(operandOf(instr, i)));
  }

  private select(instr: Instr): Source[] | undefined {
    if (instr.kind === 'intrinsic') return this.selectIntrinsic(instr);
    if (instr.kind !== 'alu' || instr.bitSize === 1 || instr.op === alu.mov || isVec(instr.op)) return undefined;
    return [this.selectAlu(instr)];
  }

  private selectAlu(instr: AluInstr): Source {
    const { b } = this;
    const { op } = instr;
    if (op === alu.bcsel) return this.selectChoice(instr);
    if (op === alu.fneg) return b.compute('xor', [...this.operands(instr), b.constant(2 ** 31)]);
    for (const i of op === alu.fadd ? [1, 0] : []) {
      const { value } = operandOf(instr, i);
      if (value.kind !== 'alu' || value.op !== alu.fneg) continue;
      return b.compute('fsub', [this.source(operandOf(instr, 1 - i)), ...this.operands(value)]);
    }
    for (const i of op === alu.iadd ? [0, 1] : []) {
      const { value } = operandOf(instr, i);
      const buffer = this.pointers.get(value);
      if (buffer) this.pointers.set(instr, buffer);
      if (buffer && value.op === ops.loadUniform) return this.source(operandOf(instr, 1 - i));
    }
    const port = specialFunctions.get(op);
    if (port) return b.compute('mov', ['r4'], {}, b.start(operation('mov', this.operands(instr), { port })));
    const opcode = opcodes.get(op);
    if (!opcode) throw unsupported(`has no instruction for '${op.name}'`, this.shader, instr);
    return b.compute(opcode, this.operands(instr));
  }

  private selectChoice(instr: AluInstr): Source {
    const choices = [1, 2].map((i) => this.source(operandOf(instr, i)));
    const { condition, flags } = this.predicate(operandOf(instr, 0));
    // The newest value is the likeliest to end here, and so to be overwritten with no copy.
    const [first, second] = choices.map((choice) => (typeof choice === 'number' ? choice : -1));
    const written = first > second ? 1 : 0;
    const rest = { condition: condition ^ written, background: choices[1 - written] };
    return this.b.compute('mov', [choices[written]], rest, flags);
  }

  private selectIntrinsic(instr: IntrinsicInstr): Source[] | undefined {
    const selector = Selection.intrinsics.get(instr.op);
    if (!selector) throw unsupported(`has no instruction for '${instr.op.name}'`, this.shader, instr);
    return selector(this, instr);
  }

  private static readonly intrinsics = byIntrinsic<Selection, Source[] | undefined, typeof ops.ownIntrinsics>(
    {
      loadUniform(s, instr) {
        const { kind, set, binding, index } = instr.data;
        if (kind !== 'buffer-address') return [s.b.uniform(streamEntry(instr.data))];
        s.pointers.set(instr, { set, binding, index });
        return [s.b.constant(0)];
      },
      loadMemory(s, instr) {
        const buffer = s.pointers.get(chaseChannel(instr.src(0), 0).value);
        if (!buffer) throw unsupported("reads memory only at an offset from a buffer's address", s.shader, instr);
        return [readBuffer(s.b, buffer, s.sourceOf(instr.src(0)), s.reflection)];
      },
      sample: (s, instr) =>
        sampleTexture(
          s.b,
          instr,
          instr.sources().map((source) => s.sourceOf(source)),
        ),
      rotate(s, instr) {
        const staged = s.b.start(operation('mov', [s.sourceOf(instr.src(0))], { port: 'r3' }));
        return [s.b.compute('v8min', ['r3'], { rotation: instr.data.lanes }, staged)];
      },
      storeOutput(s, instr) {
        const { output, location, component } = instr.data;
        s.outputs.set(outputKey(output, location, component), instr);
        return undefined;
      },
      terminate: (s, instr) => void (s.discard = instr),
      terminate_if: (s, instr) => void (s.discard = instr),
      loadInput: whereUsed,
      loadRegister: whereUsed,
      vote_any: whereUsed,
    },
    ops.ownIntrinsics,
  );
}

/** For a value that is selected by each of its users. */
function whereUsed(): undefined {
  return undefined;
}

/** Drops the indices that do not apply to the uniform's kind. */
function streamEntry({ kind, set, binding, index, offset }: typeof ops.loadUniform.indices): Uniform {
  const place = kind.startsWith('viewport') ? {} : { set, binding, index };
  return { kind, ...place, ...(kind === 'buffer-word' ? { offset } : {}) } as Uniform;
}
