/** Instruction selection: from scalar NIR to machine SSA, with one machine value for each channel of a NIR value. */
import { CompileError } from '@tepui/core';
import { ABSENT, addBlocksFor, Cfg, Effect, Kind, MachineFunction, MachineInstr } from '@tepui/gpu-isa-backend/machine';
import type { RegisterFile } from '@tepui/gpu-isa-backend/machine';
import { alu, chaseChannel, controlFlowGraph, intrinsics, is, isVec, phiSourceFrom, swizzleChannel } from '@tepui/nir';
import type { AluInstr, Block, Instr, IntrinsicInstr, NirFunction, Value } from '@tepui/nir';
import { pebbleAtomic, pebbleLoad, pebbleStore } from './intrinsics.js';
import { ids, opcodes, registerCount, type Instruction } from './isa.js';

const registers: RegisterFile = {
  name: 'r',
  first: 0,
  count: registerCount,
  reserved: [],
  cfg: Cfg.linear,
  maxAlignment: 1,
  slack: 0,
};

function unsupported(instr: Instr, what: string): never {
  throw CompileError.of('unsupported', `Pebble has no ${what}`, instr.location);
}

export function select(source: NirFunction): MachineFunction<Instruction> {
  return new Selector().run(source);
}

class Selector {
  private readonly fn = new MachineFunction<Instruction>([registers], { opcode: 'mov' });
  private readonly values = new Map<Value, number[]>();
  private instrs: MachineInstr<Instruction>[] = [];

  run(source: NirFunction): MachineFunction<Instruction> {
    const { predecessors } = controlFlowGraph(source);
    const reached = addBlocksFor(this.fn, source);
    const enteringEdges = (block: Block) => predecessors[block.index].filter((from) => reached.has(from));
    for (const [block, machine] of reached) {
      machine.phis = block.phis().map((phi) => {
        const uses = enteringEdges(block).map((from) => phiSourceFrom(phi, from));
        return this.fn.generic(
          Kind.phi,
          [this.valueOf(phi)],
          uses.map((use) => (use ? this.valueOf(use) : ABSENT)),
        );
      });
      this.instrs = machine.instrs;
      for (let instr = block.firstAfterPhis(); instr; instr = instr.next) this.instr(instr);
      if (machine.successors[Cfg.linear].length === 2 && block.next?.kind === 'if') {
        this.add({ opcode: 'branch' }, [], [this.valueOf(block.next.condition)], Effect.terminator);
      }
    }
    return this.fn;
  }

  /** `mov` and `vec` need no code: a channel of theirs is the value that it came from. */
  private valueOf(source: Value, sourceChannel = 0): number {
    const { value, channel } = chaseChannel(source, sourceChannel);
    if (value.bitSize !== 32 && value.bitSize !== 1) unsupported(value, `${value.bitSize}-bit values`);
    const channels = this.values.get(value) ?? Array.from({ length: value.components }, () => this.fn.newValue(0));
    this.values.set(value, channels);
    return channels[channel];
  }

  private add(data: Instruction, defs: number[], uses: number[], effects = 0): void {
    this.instrs.push(Object.assign(new MachineInstr(Kind.target, data, defs, uses), { effects }));
  }

  private constant(bits: number, value = this.fn.newValue(0)): number {
    this.instrs.push(this.fn.copy(value, this.fn.constant(bits)));
    return value;
  }

  private instr(instr: Instr): void {
    if (instr.kind === 'alu') this.alu(instr);
    else if (instr.kind === 'intrinsic') this.intrinsic(instr);
    else if (instr.kind === 'const' || instr.kind === 'undef') {
      for (let i = 0; i < instr.components; i++)
        this.constant(instr.kind === 'const' ? Number(instr.data[i]) : 0, this.valueOf(instr, i));
    } else if (instr.kind !== 'jump') unsupported(instr, `${instr.kind} instructions`);
  }

  private alu(instr: AluInstr): void {
    const { op } = instr;
    if (op === alu.mov || isVec(op)) return;
    const defs = [this.valueOf(instr)];
    const uses = instr.sources().map((source, i) => this.valueOf(source, swizzleChannel(instr.swizzle(i), 0)));
    if (op === alu.inot) this.add({ opcode: 'ixor' }, defs, [...uses, this.constant(instr.bitSize === 1 ? 1 : -1)]);
    else if (opcodes.includes(op.name)) this.add({ opcode: op.name }, defs, uses);
    else unsupported(instr, op.name);
  }

  private intrinsic(instr: IntrinsicInstr): void {
    const { op } = instr;
    const defs = Array.from({ length: instr.components }, (_, i) => this.valueOf(instr, i));
    const uses = instr.sources().map((source) => this.valueOf(source));
    const atomic = `atomic.${is(instr, pebbleAtomic) ? instr.data.atomic : ''}`;
    const id = ids.indexOf(op.systemValue ?? '');
    if (op === pebbleLoad) this.add({ opcode: 'load' }, defs, uses, Effect.reads);
    else if (op === pebbleStore) this.add({ opcode: 'store' }, defs, uses, Effect.writes);
    else if (opcodes.includes(atomic)) this.add({ opcode: atomic }, defs, uses, Effect.writes);
    else if (id >= 0) defs.forEach((def, axis) => this.add({ opcode: 'id', immediate: 3 * id + axis }, [def], []));
    else if (!is(instr, intrinsics.barrier)) unsupported(instr, op.name);
    // Memory is always coherent, so only a barrier that waits needs an instruction.
    else if (instr.data.execution === 'workgroup') this.add({ opcode: 'barrier' }, [], [], Effect.barrier);
  }
}
