/** From NIR with registers to Quartz code. To stay short it allocates nothing: each value has a register to itself. */
import { CompileError } from '@tepui/core';
import { alu, byIntrinsic, constantUint, fullMask, intrinsics, is, swizzleChannel, texSourcesOf } from '@tepui/nir';
import type { AluInstr, Block, CfList, Instr, Intrinsic, IoInstr, TexInstr, Value } from '@tepui/nir';
import type { InputInterpolation } from '@tepui/simulator';
import { arithmetic, registerCount, type Instruction, type Launch, type Source } from './isa.js';

const xyzw = [0, 1, 2, 3];

function unsupported(instr: Instr, what: string): never {
  throw CompileError.of('unsupported', `Quartz has no ${what}`, instr.location);
}

export class Selector {
  readonly program: Instruction[] = [];
  /** Register 0 holds zeros, and register 1 ones. */
  readonly launch: Launch = { registers: [0, 0, 0, 0, 1, 1, 1, 1], ports: [], descriptors: [] };
  private readonly zero = { register: 0, swizzle: xyzw };
  private readonly one = { register: 1, swizzle: xyzw };
  private readonly registers = new Map<Value, number>();
  /** The jumps of the innermost loop, which wait to learn where it ends. */
  private jumps: Record<string, Instruction[]> = {};

  list({ first }: CfList): void {
    for (let block: Block | undefined = first; block; block = block.next?.next) {
      for (let instr = block.first; instr; instr = instr.next) this.instr(instr);
      const node = block.next;
      if (node?.kind === 'if') {
        const toElse = this.emit('skip', null, [this.source(node.condition)]);
        this.list(node.thenList);
        const toEnd = node.elseList.isEmpty() ? [] : [this.emit('skip', null, [this.zero])];
        this.land([toElse]);
        this.list(node.elseList);
        this.land(toEnd);
      } else if (node) {
        const [outer, start] = [this.jumps, this.program.length];
        this.jumps = { break: [], continue: [] };
        this.list(node.body);
        this.land(this.jumps.continue);
        this.emit('repeat', null, [], start);
        this.land(this.jumps.break);
        this.jumps = outer;
      }
    }
  }

  private land(jumps: readonly Instruction[]): void {
    for (const jump of jumps) jump.immediate = this.program.length;
  }

  private instr(instr: Instr): void {
    if (instr.kind === 'const' || instr.kind === 'undef') return;
    if (instr.kind === 'alu') this.alu(instr);
    else if (instr.kind === 'tex') this.tex(instr);
    else if (instr.kind === 'jump') this.jumps[instr.op].push(this.emit('skip', null, [this.zero]));
    else if (instr.kind !== 'intrinsic') unsupported(instr, `${instr.kind} instructions`);
    else if (instr.op.derivative) this.emit(`dd${instr.op.derivative.axis}`, instr, [this.source(instr.src(0))]);
    else if (instr.op.systemValue) {
      const port = this.launch.ports.push({ slot: instr.op.systemValue, component: 0, interpolation: 'flat' }) - 1;
      this.emit('read', instr, [], port);
    } else (this.intrinsics.get(instr.op) ?? unsupported(instr, instr.op.name))(null, instr);
  }

  private alu(instr: AluInstr): void {
    const { op } = instr;
    const sources = instr.sources().map((value, i) => this.source(value, (c) => swizzleChannel(instr.swizzle(i), c)));
    if (op.reduction?.merge === alu.fadd) this.emit('dot', instr, sources, op.sources[0].components);
    else this.emit(arithmetic[op.name] ? op.name : unsupported(instr, op.name), instr, sources);
  }

  private tex(instr: TexInstr): void {
    const { texture, coord, bias, lod, comparator, offset } = texSourcesOf(instr);
    if (!texture || !coord || !['tex', 'txb', 'txl'].includes(instr.op)) unsupported(instr, instr.op);
    if (offset) unsupported(instr, 'texel offsets');
    const level = lod ?? bias;
    const sources = [this.source(coord), level ? this.source(level) : this.zero];
    if (comparator) sources.push(this.source(comparator));
    this.emit(lod ? 'sample_lod' : 'sample', instr, sources, this.descriptor(texture));
  }

  private readonly intrinsics = byIntrinsic<null, unknown>({
    decl_reg: () => null,
    resource_index: () => null,
    load_barycentric: () => null,
    load_reg: (_, instr) => {
      if (instr.srcCount === 1) return null;
      const sources = [{ register: this.element(instr, 0), swizzle: xyzw }, this.source(instr.src(1))];
      return this.emit('gather', instr, sources, this.elementsFrom(instr, 0));
    },
    store_reg: (_, instr) => {
      const sources = [instr.src(0), ...instr.sources().slice(2)].map((value) => this.source(value));
      const place = { destination: this.element(instr, 1), mask: instr.data.writeMask };
      Object.assign(
        this.emit(instr.srcCount > 2 ? 'scatter' : 'mov', null, sources, this.elementsFrom(instr, 1)),
        place,
      );
    },
    load_input: (_, instr) => this.emit('read', instr, [], this.port(instr, 'flat')),
    load_interpolated_input: (_, instr) => {
      const weights = instr.src(0);
      const isLinear = is(weights, intrinsics.load_barycentric) && weights.data.interpolation === 'noperspective';
      this.emit('read', instr, [], this.port(instr, isLinear ? 'noperspective' : 'smooth'));
    },
    store_output: (_, instr) => {
      const write = this.emit('write', null, [this.source(instr.src(0))], this.port(instr, 'flat'));
      Object.assign(write, { mask: instr.data.writeMask });
    },
    load_ubo: (_, instr) => this.emit('load', instr, [this.source(instr.src(1))], this.descriptor(instr.src(0))),
    demote: () => this.emit('discard', null, [this.one]),
    demote_if: (_, instr) => this.emit('discard', null, [this.source(instr.src(0))]),
    terminate: () => this.emit('kill', null, [this.one]),
    terminate_if: (_, instr) => this.emit('kill', null, [this.source(instr.src(0))]),
  });

  private port(instr: IoInstr, interpolation: InputInterpolation): number {
    const { builtin, location, component } = instr.data;
    const offset = constantUint(instr.src(instr.srcCount - 1)) ?? unsupported(instr, 'indexed inputs or outputs');
    const place =
      builtin === 'none' ? { slot: location + offset, component } : { slot: builtin, component: component + offset };
    return this.launch.ports.push({ ...place, interpolation }) - 1;
  }

  private descriptor(handle: Value): number {
    if (!is(handle, intrinsics.resource_index)) unsupported(handle, 'choice among descriptors');
    const index = constantUint(handle.src(0)) ?? unsupported(handle, 'indexed descriptors');
    return this.launch.descriptors.push({ set: handle.data.set, binding: handle.data.binding, index }) - 1;
  }

  /** A channel that the value lacks repeats its last. */
  private source(value: Value, pick = (channel: number) => channel): Source {
    return { register: this.register(value), swizzle: xyzw.map((c) => Math.min(pick(c), value.components - 1)) };
  }

  private register(value: Value): number {
    // `to-registers` has seen to it that a register can be read where its load is used.
    if (is(value, intrinsics.load_reg) && value.srcCount === 1) return this.element(value, 0);
    if (value.bitSize !== 32 && value.bitSize !== 1) unsupported(value, `${value.bitSize}-bit values`);
    const { registers } = this.launch;
    const register = this.registers.get(value) ?? registers.length / 4;
    const end = register + (is(value, intrinsics.decl_reg) ? value.data.elements : 1);
    if (end > registerCount) unsupported(value, `more than ${registerCount} registers`);
    const contents = value.kind === 'const' ? value.data : [];
    while (registers.length < 4 * end) registers.push(Number(contents[registers.length % 4] ?? 0));
    this.registers.set(value, register);
    return register;
  }

  private element(access: Intrinsic<'load_reg' | 'store_reg'>, source: number): number {
    return this.register(access.src(source)) + access.data.base;
  }

  private elementsFrom(access: Intrinsic<'load_reg' | 'store_reg'>, source: number): number {
    const array = access.src(source);
    return is(array, intrinsics.decl_reg) ? array.data.elements - access.data.base : 0;
  }

  private emit(opcode: string, result: Value | null, sources: readonly Source[], immediate = 0): Instruction {
    const [destination, mask] = result ? [this.register(result), fullMask(result.components)] : [0, 0];
    this.program.push({ opcode, destination, mask, sources, immediate });
    return this.program[this.program.length - 1];
  }
}
