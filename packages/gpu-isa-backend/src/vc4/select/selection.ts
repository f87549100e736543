/** From lowered NIR to operations, for all that does not depend on the stage. */
import type { TargetContext } from '@tepui/core';
import { Cfg, Kind } from '@tepui/gpu-isa-backend/machine';
import { alu, byIntrinsic, chaseChannel, intrinsics, is, isVec, phiSourceFrom } from '@tepui/nir';
import type {
  AluInstr,
  Block,
  CfList,
  Channel,
  If,
  Instr,
  IntrinsicInstr,
  Loop,
  PhiInstr,
  Shader,
  Value,
} from '@tepui/nir';
import { conditions } from '../isa/tables.js';
import { laneControlFlow } from '../lower/lower-control-flow.js';
import * as ops from '../lower/ops.js';
import { operandOf } from '../lower/ops.js';
import { isSkip } from '../lower/skips.js';
import { operation, type Program, type Source } from '../operation.js';
import { unsupported } from '../unsupported.js';
import { Emitter, type Predicate, type Token } from './emitter.js';
import { comparisons, opcodes, specialFunctions } from './opcodes.js';
import { ThreadSwitches } from './threads.js';
import { bufferLookup, bytesOfR4, lastOffset, textureLookup, type Lookup } from './tmu.js';

/** What the code may do that costs registers. */
export interface Plan {
  /** Switch threads at each lookup. */
  readonly threaded: boolean;
  /** Branch around a skip. Otherwise it always runs. */
  readonly skipping: boolean;
}

export const outputKey = (output: ops.Output, location: number, component: number): string =>
  `${output} ${location} ${component}`;

export abstract class Selection {
  protected readonly b = new Emitter();
  protected readonly outputs = new Map<string, IntrinsicInstr<typeof ops.storeOutput>>();
  private discard: IntrinsicInstr | undefined;
  protected readonly threads: ThreadSwitches | undefined;
  private tileColor: Source[] | undefined;
  private readonly selected: (Source[] | undefined)[] = [];
  private readonly inputs = new Map<string, Source>();
  /** The buffer that each pointer is into. What is selected for a pointer is only its offset. */
  private readonly pointers = new Map<Value, ops.Address>();
  /** Where inputs are read: the latest block that runs exactly once, or with threads the one before the first switch. */
  private inputBlock = this.b.block;
  private flags: { readonly comparison: Value; readonly token: Token; readonly block: number } | undefined;

  constructor(
    protected readonly shader: Shader,
    private readonly context: TargetContext,
    private readonly plan: Plan,
  ) {
    const deliver = (value: Value, sources: Source[]) => void (this.selected[value.id] = sources);
    this.threads = plan.threaded ? new ThreadSwitches(this.b, deliver) : undefined;
    // Any pass that reshapes control flow can undo the form, and none says so.
    if (!laneControlFlow.presentIn(shader)) return;
    const hint = "run 'vc4-lower-control-flow' after every pass that changes branches or phis";
    throw unsupported('cannot run this control flow', shader, undefined, hint);
  }

  protected get program(): Program {
    const { fn, loops, skips, switches } = this.b;
    return { fn, loops, skips, switches };
  }

  /** Reads a `vc4_load_input` or a `vc4_load_register`. It is called once for each, at the first use. */
  protected abstract readInput(instr: ops.InputLoad): Source;

  protected selectList(list: CfList): void {
    for (let block = list.first; ; block = block.next.next) {
      for (let instr = block.firstAfterPhis(); instr; instr = instr.next) {
        if (this.context.locations) this.b.location = instr.location;
        this.selected[instr.id] = this.select(instr);
      }
      this.b.location = undefined;
      this.threads?.collect();
      if (block.next?.kind === 'loop') this.selectLoop(block.next);
      else if (block.next && isSkip(block.next)) this.selectSkip(block.next);
      else return;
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
    if (this.flags?.comparison !== value || this.flags.block !== this.b.block.index || value.components > 1) {
      const sources = value.kind === 'alu' ? this.operands(value) : [this.source({ value, channel })];
      if (value.op === ops.isNan) sources.push(this.b.constant(ops.infinityBits));
      const token = this.b.start(operation(opcode, swapped ? sources.reverse() : sources, { setsFlags: true }));
      this.flags = { comparison: value, token, block: this.b.block.index };
    }
    return { condition: conditions[condition] ^ negation, flags: this.flags.token };
  }

  private selectLoop(loop: Loop): void {
    const { b } = this;
    const exit = loop.body.last.prev;
    if (exit?.kind !== 'if') throw new TypeError('the loop has not been through vc4-lower-control-flow');
    const phis = loop.body.first.phis();
    const carried = (from: Block) => phis.map((phi) => this.inValue(this.incoming(phi, from)));
    const starts = carried(loop.prev);
    const header = this.enter();
    header.phis = starts.map((start) => b.fn.generic(Kind.phi, [b.fn.newValue(0)], [start]));
    phis.forEach((phi, i) => (this.selected[phi.id] = header.phis[i].defs));

    this.selectList(loop.body);
    carried(loop.body.last).forEach((next, i) => header.phis[i].uses.push(next));
    const { condition, flags } = this.vote(exit);
    b.effect(operation('nop', []), flags);
    b.block.linkTo(header, Cfg.logical);
    b.loops.push({ first: header.index, last: b.block.index, repeatIf: condition });
    this.leave();
  }

  private selectSkip(node: If): void {
    const { b } = this;
    const { thenList, elseList } = node;
    const phis = node.next.phis();
    if (!this.plan.skipping) {
      this.selectList(thenList);
      for (const phi of phis) this.selected[phi.id] = [this.incoming(phi, thenList.last)];
      return;
    }
    const ifSkipped = phis.map((phi) => this.incoming(phi, elseList.last));
    const { condition, flags } = this.vote(node);
    const starts = ifSkipped.map((source) => b.compute('mov', [source], {}, flags));
    const before = b.block;
    this.enter();

    this.selectList(thenList);
    const results = phis.map((phi) => this.inValue(this.incoming(phi, thenList.last)));
    b.skips.push({ first: before.index + 1, last: b.block.index, enterIf: condition });
    const after = this.leave();
    before.linkTo(after, Cfg.logical);
    after.phis = results.map((result, i) => b.fn.generic(Kind.phi, [b.fn.newValue(0)], [starts[i], result]));
    phis.forEach((phi, i) => (this.selected[phi.id] = after.phis[i].defs));
  }

  private enter() {
    this.b.depth++;
    return this.b.startBlock();
  }

  private leave() {
    const block = this.b.startBlock();
    if (--this.b.depth === 0 && !this.threads) this.inputBlock = block;
    return block;
  }

  /** The lanes that vote for the first side of an `if`. */
  private vote({ condition }: If): Predicate {
    return this.predicate(chaseChannel(condition.op === intrinsics.vote_any ? condition.src(0) : condition, 0));
  }

  private incoming(phi: PhiInstr, from: Block): Source {
    return this.sourceOf(phiSourceFrom(phi, from) ?? phi);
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
    if (this.threads?.awaits(value)) this.threads.collect();
    const sources = this.selected[value.id];
    if (value.op === intrinsics.vote_any)
      throw unsupported('can vote only to end a loop, or to skip a branch', this.shader, value);
    if (!sources) throw new TypeError(`a ${value.bitSize}-bit ${value.kind} value is used, but is in no register`);
    return sources[channel];
  }

  /** An input must be read exactly once, so never in a loop or a skip. */
  private input(instr: ops.InputLoad): Source {
    const { b } = this;
    const key = Object.values(instr.data).join();
    let source = this.inputs.get(key);
    if (source === undefined) {
      const { block } = b;
      b.block = this.inputBlock;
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

  /** With threads, the result comes later. */
  private lookUp(instr: Instr, lookup: Lookup): Source[] | undefined {
    const { threads } = this;
    if (!threads) return lookup.load(lookup.request());
    if (threads.isFinished)
      throw unsupported('cannot switch threads once it has read the tile buffer', this.shader, instr);
    threads.ask(instr, lookup);
    return undefined;
  }

  /** A second load would give the pixel's next sample. */
  private readTile(instr: Instr): Source[] {
    const { b, shader } = this;
    if (shader.stage !== 'fragment' || instr.block.list !== shader.entry.body) {
      throw unsupported('reads the tile buffer only in a fragment shader, outside branches and loops', shader, instr);
    }
    this.threads?.finish();
    return (this.tileColor ??= bytesOfR4(b, b.start(operation('loadc', []))));
  }

  private selectIntrinsic(instr: IntrinsicInstr): Source[] | undefined {
    const selector = Selection.intrinsics.get(instr.op);
    if (!selector) throw unsupported(`has no instruction for '${instr.op.name}'`, this.shader, instr);
    return selector(this, instr);
  }

  private static readonly intrinsics = byIntrinsic<Selection, Source[] | undefined, typeof ops.ownIntrinsics>(
    {
      loadUniform(s, instr) {
        const entry = ops.streamEntry(instr.data);
        if (!ops.isAddress(entry)) return [s.b.uniform(entry)];
        s.pointers.set(instr, entry);
        return [s.b.constant(0)];
      },
      loadMemory(s, instr) {
        const buffer = s.pointers.get(chaseChannel(instr.src(0), 0).value);
        if (!buffer) throw unsupported("reads memory only at an offset from a buffer's address", s.shader, instr);
        const last = lastOffset(s.b, buffer, s.shader, s.context.reflection);
        return s.lookUp(instr, bufferLookup(s.b, buffer, s.sourceOf(instr.src(0)), last));
      },
      sample(s, instr) {
        const coordinates = instr.sources().map((source) => s.sourceOf(source));
        return s.lookUp(instr, textureLookup(s.b, instr, coordinates));
      },
      loadColor: (s, instr) => s.readTile(instr),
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
