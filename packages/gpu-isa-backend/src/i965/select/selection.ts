/** One walk over NIR's structure, which is the hardware's too. Each stage adds its inputs, its outputs and its ending. */
import { Cfg } from '@tepui/gpu-isa-backend/machine';
import { byIntrinsic, constantUint, forEachInstr, intrinsics, is } from '@tepui/nir';
import type { Block as NirBlock, CfList, Instr, IntrinsicInstr, Shader, Value } from '@tepui/nir';
import type { DescriptorPlace } from '../abi.js';
import { registerCount } from '../isa/instruction.js';
import {
  widthOf,
  type Block,
  type Instr as MachineInstr,
  type Node,
  type Predication,
  type Program,
} from '../operation.js';
import { unsupported } from '../unsupported.js';
import { selectAlu } from './alu.js';
import type { Emitter } from './emitter.js';
import { Flags } from './flags.js';
import { memoryIntrinsics } from './memory.js';
import { constant, undefinedRef, type Ref, type Refs } from './refs.js';
import { Registers, type Register } from './registers.js';
import { scratchIntrinsics } from './scratch.js';
import { selectTexture } from './texture.js';

/** A handler gives the references of the result, or nothing. */
export type Result = Refs | undefined;

/** The blocks that leave the innermost loop, and those that repeat it. */
type Jumps = Record<'break' | 'cont', Block[]>;

export abstract class Selection {
  readonly flags: Flags;
  readonly registers: Registers;
  private readonly results: Result[] = [];
  private readonly declared = new Map<Value, Register>();
  private readonly acrossBlocks: ReadonlySet<Value>;
  private jumps: Jumps = { break: [], cont: [] };
  private loopDepth = 0;
  private locations: Program['locations'];

  constructor(
    readonly shader: Shader,
    readonly e: Emitter,
  ) {
    this.flags = new Flags(e);
    this.registers = new Registers(e);
    this.acrossBlocks = registersAcrossBlocks(shader);
  }

  /** How many registers the inputs take. */
  protected abstract get inputRegisters(): number;
  /** Selects an intrinsic of the stage's own. */
  protected abstract stageIntrinsic(instr: IntrinsicInstr): Result;
  /** Hands on the results. Returns the message that ends the thread, if it has operands. */
  protected abstract end(): MachineInstr | undefined;

  /** The predicate of a message that writes memory. */
  get writeGuard(): Partial<Predication> {
    return {};
  }

  run(locations?: Program['locations']): Program {
    const { e } = this;
    this.locations = locations;
    const body: Node[] = [];
    if (!this.list(this.shader.entry.body, body)) body.push({ kind: 'block', block: this.startBlock([]) });
    const last = this.end();

    const { mode, fn, firstPushRegister } = e;
    const size = widthOf(mode) / 8;
    const firstInputRegister = firstPushRegister + e.tables.pushRegisters;
    const firstTemporary = firstInputRegister + this.inputRegisters;
    const first = Math.ceil((firstTemporary + e.temporaries) / size);
    const count = registerCount / size - first;
    fn.files = [{ name: 'g', first, count, reserved: [], cfg: Cfg.linear, maxAlignment: 1, slack: count }];
    this.registers.finish();
    // The hardware takes a thread's last message only from the top of the file.
    if (last) last.fixedUses = [first + count - last.uses.length];
    return { mode, fn, body, firstPushRegister, firstInputRegister, firstTemporary, locations };
  }

  refs(value: Value): Refs {
    if (value.kind === 'const')
      return value.data.map((bits) => constant(value.bitSize === 1 ? -Number(bits) : Number(bits)));
    return this.results[value.id] ?? Array.from({ length: value.components }, () => undefinedRef);
  }

  /** A byte offset in memory. */
  address(offset: Value, base = 0): Ref {
    return this.e.plus(this.refs(offset)[0], base);
  }

  descriptor(handle: Value): DescriptorPlace {
    const index = is(handle, intrinsics.resource_index) ? constantUint(handle.src(0)) : undefined;
    if (index === undefined || !is(handle, intrinsics.resource_index))
      throw this.lacks('choice among descriptors', handle);
    return { set: handle.data.set, binding: handle.data.binding, index };
  }

  lacks(what: string, instr: Instr): Error {
    return unsupported(`has no ${what}`, this.shader, instr);
  }

  /** Returns whether its end can be reached. If so, the last block is left open. */
  private list({ first }: CfList, out: Node[]): boolean {
    for (let block: NirBlock | undefined = first; block; block = block.next?.next) {
      out.push({ kind: 'block', block: this.e.block });
      for (let instr = block.first; instr; instr = instr.next) {
        const { instrs } = this.e.block;
        const earlier = instrs.length;
        this.results[instr.id] = this.instr(instr);
        if (this.locations && instr.location)
          for (const made of instrs.slice(earlier)) this.locations.set(made, instr.location);
      }
      const { jump, next } = block;
      if (jump) {
        const kind = jump.op === 'break' ? 'break' : 'cont';
        this.jumps[kind].push(this.endBlock());
        out.push({ kind });
        return false;
      }
      if (!next) break;
      const ends =
        next.kind === 'if' ? this.branch(next.condition, next.thenList, next.elseList, out) : this.loop(next.body, out);
      if (ends.length === 0) return false;
      this.startBlock(ends);
    }
    return true;
  }

  /** Like `loop`, it returns the blocks that go on to what follows. */
  private branch(condition: Value, whenTrue: CfList, whenFalse: CfList, out: Node[]): Block[] {
    const test = this.flags.test(this.refs(condition));
    const before = this.endBlock();
    const ends: Block[] = [];
    const [thenList, elseList] = [whenTrue, whenFalse].map((list) => {
      const nodes: Node[] = [];
      this.startBlock([before]);
      if (this.list(list, nodes)) ends.push(this.endBlock());
      return nodes;
    });
    out.push({ kind: 'if', test, thenList, elseList });
    return ends;
  }

  private loop(list: CfList, out: Node[]): Block[] {
    const [outer, body] = [this.jumps, [] as Node[]];
    const jumps: Jumps = (this.jumps = { break: [], cont: [] });
    this.loopDepth++;
    const header = this.startBlock([this.endBlock()]);
    if (this.list(list, body)) jumps.cont.push(this.endBlock());
    for (const block of jumps.cont) block.linkTo(header, Cfg.linear);
    this.loopDepth--;
    this.jumps = outer;
    out.push({ kind: 'loop', body });
    return jumps.break;
  }

  /** The hardware masks the channels that take another way, so the one graph is that which each channel follows. */
  private startBlock(predecessors: readonly Block[]): Block {
    const { e } = this;
    e.block = e.fn.addBlock();
    e.block.loopDepth = this.loopDepth;
    e.cache.clear();
    this.flags.startBlock();
    for (const predecessor of predecessors) predecessor.linkTo(e.block, Cfg.linear);
    return e.block;
  }

  private endBlock(): Block {
    this.registers.endBlock();
    return this.e.block;
  }

  private instr(instr: Instr): Result {
    if (instr.kind === 'alu') return selectAlu(this, instr);
    if (instr.kind === 'tex') return selectTexture(this, instr);
    if (instr.kind !== 'intrinsic') return undefined;
    const handler = Selection.common.get(instr.op) ?? memoryIntrinsics.get(instr.op) ?? scratchIntrinsics.get(instr.op);
    return handler ? handler(this, instr) : this.stageIntrinsic(instr);
  }

  private register(access: IntrinsicInstr, source: number): Register {
    const register = this.declared.get(access.src(source));
    if (!register) throw this.lacks('arrays of registers', access);
    return register;
  }

  private static readonly common = byIntrinsic<Selection, Result>({
    resource_index: () => undefined,
    load_view_index: ({ e }) => [e.word({ kind: 'view-index' })],
    load_device_index: () => [constant(0)],
    decl_reg(s, instr) {
      if (instr.data.elements === 1)
        s.declared.set(instr, s.registers.declare(instr.data.components, !s.acrossBlocks.has(instr)));
      return undefined;
    },
    load_reg: (s, instr) => s.registers.load(s.register(instr, 0)),
    store_reg(s, instr) {
      s.registers.store(s.register(instr, 1), s.refs(instr.src(0)), instr.data.writeMask);
      return undefined;
    },
  });
}

/** The registers whose contents may pass from one block to another, or round a loop. */
function registersAcrossBlocks({ entry }: Shader): Set<Value> {
  const storedIn = new Map<Value, NirBlock>();
  const shared = new Set<Value>();
  forEachInstr(entry, (instr) => {
    if (instr.op !== intrinsics.load_reg && instr.op !== intrinsics.store_reg) return;
    const isStore = instr.op === intrinsics.store_reg;
    const register = instr.src(Number(isStore));
    if (isStore && !storedIn.has(register)) storedIn.set(register, instr.block);
    if (storedIn.get(register) !== instr.block) shared.add(register);
  });
  return shared;
}
