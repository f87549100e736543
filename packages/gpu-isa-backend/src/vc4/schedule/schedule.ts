/**
 * Scheduling and register allocation, as one step. Whether two operations can share an instruction, and how soon a
 * result can be read, depend on the registers; and which register is best depends on the pairing. So a result gets its
 * register as it is issued, and no false dependency ever stands in the way.
 */
import { computeLiveness } from '@tepui/gpu-isa-backend/machine';
import { nop } from '../isa/encoding.js';
import { fileSize, readPorts, threadedFileSize } from '../isa/tables.js';
import { accessesTile, isReadPort, landingsOf, loadsTmu, noValue, operation, rowOf, valuesRead } from '../operation.js';
import type { Operation, Program, Source } from '../operation.js';
import { bundle, type Issued, type Operand, type Placed } from './bundle.js';
import { dependencyGraph, lookupLatency, Node } from './dependencies.js';
import { Registers, type Bank } from './registers.js';

export interface Schedule {
  readonly blocks: readonly (readonly Issued[])[];
  readonly registers: number;
}

/** A fragment shader starts with w in this register of file A, and z in that of file B. */
const payloadRegister = 15;
/** The tile buffer's scoreboard cannot be waited for before this instruction. */
const firstTileAccess = 2;
/** After a branch, a block sets the address of its uniforms, which cannot be read before this instruction. */
const firstUniformAfterSeek = 2;
/** No latency is longer. If nothing has issued for more instructions than this, it is for want of a register. */
const maxIdle = 4;
/** A value is worth an accumulator if its last reader is no more operations away than this. */
const shortLife = 12;

/** What comes before a block, as a number of instructions that surely have run. */
interface Start {
  readonly sinceStart: number;
  readonly sinceLanding: number;
}

/**
 * @param window How many operations ahead it looks. A small window pairs less, and needs fewer registers.
 * @returns Nothing if the registers run out.
 */
export function schedule(program: Program, window: number): Schedule | undefined {
  const { fn } = program;
  const isThreaded = program.switches.length > 0;
  const landings = landingsOf(program);
  const liveness = computeLiveness(fn);
  const rotates = fn.blocks.some(({ instrs }) => instrs.some(({ data }) => data.rotation > 0));
  // Of the four general accumulators, r3 is kept for rotations if there are any.
  const registers = new Registers(isThreaded ? threadedFileSize : fileSize, rotates ? 3 : 4);
  const blocks: Issued[][] = [];
  let start: Start = { sinceStart: 0, sinceLanding: Infinity };
  for (const { index, instrs } of fn.blocks) {
    if (landings.has(index)) start = { sinceStart: Infinity, sinceLanding: 0 };
    registers.keepOnly(new Set(liveness.liveIn[index]));
    const operations = instrs.flatMap(({ data }) => {
      const { payloadIn } = rowOf(data);
      // Scheduling edits its operations, and may be tried again, so it gets copies.
      if (!payloadIn) return { ...data };
      registers.claim(data.result, payloadIn, payloadRegister);
      return [];
    });
    const scheduler = new BlockScheduler(registers, new Set(liveness.liveOut[index]), () => fn.newValue(0), isThreaded);
    const issued = scheduler.run(operations, window, start);
    if (!issued) return undefined;
    blocks.push(issued);
    start = { sinceStart: start.sinceStart + issued.length, sinceLanding: start.sinceLanding + issued.length };
  }
  return { blocks, registers: registers.peak };
}

class BlockScheduler {
  private readonly code: Issued[] = [];
  /** For each value, the operations that have yet to read or write it. */
  private readonly users = new Map<number, Set<Node>>();
  private readonly writtenAt = new Map<number, number>();
  /** The copies that were made to free a read port, with the file that each must keep out of. */
  private readonly detours = new Map<Node, Bank | undefined>();
  /** A value from another block counts as written in this instruction: the one just before the block, if any. */
  private writtenBefore = -1;
  private firstUniform = 0;
  private candidates: Node[] = [];
  private parts: Placed[] = [];
  private current: Issued = { instruction: nop };

  constructor(
    private readonly registers: Registers,
    private readonly liveOut: ReadonlySet<number>,
    private readonly newValue: () => number,
    private readonly isThreaded: boolean,
  ) {}

  run(operations: readonly Operation[], window: number, { sinceStart, sinceLanding }: Start): Issued[] | undefined {
    const nodes = dependencyGraph(operations, this.isThreaded);
    if (sinceStart === 0) this.writtenBefore = -Infinity;
    this.firstUniform = firstUniformAfterSeek - sinceLanding;
    for (const node of nodes) {
      this.noteUser(node);
      if (accessesTile(node.operation)) node.earliest = firstTileAccess - sinceStart;
    }
    for (let admitted = 0, idle = 0; admitted < nodes.length || this.candidates.length > 0;) {
      const oldest = this.candidates.at(0)?.position ?? admitted;
      while (admitted < Math.min(nodes.length, oldest + window)) this.candidates.push(nodes[admitted++]);
      this.parts = [];
      this.current = { instruction: nop };
      while (this.issueOne());
      idle = this.parts.length > 0 ? 0 : idle + 1;
      if (idle > maxIdle) return undefined;
      this.code.push({ ...this.current, live: this.registers.occupancy(), parts: this.parts });
    }
    return this.code;
  }

  private noteUser(node: Node): void {
    for (const value of [...valuesRead(node.operation), node.operation.result]) {
      this.users.set(value, (this.users.get(value) ?? new Set<Node>()).add(node));
    }
  }

  /** Adds the most urgent operation that fits to the current instruction. */
  private issueOne(): boolean {
    const ready = this.candidates.filter((node) => node.waitingFor === 0 && node.earliest <= this.code.length);
    const urgencies = new Map(ready.map((node) => [node, this.urgency(node)]));
    ready.sort((x, y) => (urgencies.get(y) ?? 0) - (urgencies.get(x) ?? 0));
    for (const node of ready) {
      if (this.wouldStall(node) && this.parts.length > 0) continue;
      const operands = this.operandsOf(node.operation);
      const alone = { operation: node.operation, operands, destination: undefined };
      if (!bundle([alone])) return this.makeDetour(node, operands);
      if (this.canRead(node.operation) && this.tryIssue(node, alone)) return true;
    }
    return false;
  }

  private wouldStall({ operation, earliest }: Node): boolean {
    return !this.isThreaded && loadsTmu(operation) && this.code.length < earliest + lookupLatency - 1;
  }

  /** The critical path comes first, but emptying an accumulator lets another chain run without waits. */
  private urgency(node: Node): number {
    if (this.wouldStall(node)) return -1;
    const frees = (value: number) => this.registers.homeOf(value)?.bank === 'accumulator' && this.endsAt(value, node);
    return node.height + 4 * valuesRead(node.operation).filter(frees).length;
  }

  private endsAt(value: number, node: Node): boolean {
    const users = this.users.get(value);
    return users?.size === 1 && users.has(node) && !this.liveOut.has(value);
  }

  private operandsOf({ sources }: Operation): Operand[] {
    return sources.map((source) => {
      const operand = typeof source === 'number' ? this.registers.homeOf(source) : source;
      if (!operand) throw new Error('a machine value is read before it is written');
      return operand;
    });
  }

  /** A register of a file cannot be read by the instruction after the one that writes it. */
  private canRead(operation: Operation): boolean {
    return valuesRead(operation).every(
      (value) =>
        this.registers.homeOf(value)?.bank === 'accumulator' ||
        (this.writtenAt.get(value) ?? this.writtenBefore) < this.code.length - 1,
    );
  }

  /**
   * The operation fits in no instruction, because its two sources need the same read: two registers of one file, say, or
   * two uniforms. So one of them is first copied to a register that does not clash with the other.
   */
  private makeDetour(node: Node, operands: readonly Operand[]): true {
    const { sources, lastSourceFrom } = node.operation;
    const uniform = sources.findIndex((source) => typeof source === 'object');
    const index = uniform >= 0 && !lastSourceFrom ? uniform : 0;
    const other = operands.at(1 - index);
    const result = this.newValue();
    const copy = new Node(operation('mov', [sources[index]], { result }), node.position);
    const otherBank = typeof other === 'object' && 'bank' in other ? other.bank : undefined;
    this.detours.set(copy, lastSourceFrom === 'small-immediate' ? 'b' : (otherBank ?? portBank(other)));
    const moved = sources[index];
    node.operation.sources = sources.map((source) => (source === moved ? result : source));
    if (typeof moved === 'number' && moved !== node.operation.result) this.users.get(moved)?.delete(node);
    this.noteUser(copy);
    this.noteUser(node);
    copy.height = node.height + 1;
    copy.precede(node, 1);
    this.candidates.splice(this.candidates.indexOf(node), 0, copy);
    return true;
  }

  private tryIssue(node: Node, part: Placed): boolean {
    const { registers } = this;
    const { result } = node.operation;
    const home = registers.homeOf(result);
    const needsRegister = result !== noValue && !home;
    const joined = bundle([...this.parts, part]);
    if (!joined || (joined.uniform && this.code.length < this.firstUniform)) return false;
    const ending = valuesRead(node.operation).filter((value) => this.endsAt(value, node));
    for (const bank of needsRegister ? this.banksFor(node, ending) : [undefined]) {
      if (!bundle([...this.parts, { ...part, destination: bank ? { bank, index: 0 } : home }])) continue;
      for (const value of ending) registers.release(value);
      this.parts.push({ ...part, destination: bank ? registers.claim(result, bank) : home });
      this.current = bundle(this.parts) ?? this.current;
      this.retire(node);
      return true;
    }
    return false;
  }

  /** The banks that have room for a result, best first. */
  private banksFor(node: Node, ending: readonly number[]): Bank[] {
    const { registers } = this;
    const { result } = node.operation;
    const room = (bank: Bank) =>
      registers.freeIn(bank) + ending.filter((value) => registers.homeOf(value)?.bank === bank).length;
    // Best is an accumulator, for a short life. Next is the file that its readers' other sources are not in, and a tie
    // goes to the emptier file.
    const cost = { a: -room('a') / 64, b: -room('b') / 64, accumulator: -1 };
    for (const { operation: user, position } of this.users.get(result) ?? []) {
      if (position > node.position + shortLife) cost.accumulator = Infinity;
      for (const other of user.sources.includes(result) ? user.sources : []) {
        const bank = typeof other === 'number' ? registers.homeOf(other)?.bank : portBank(other);
        if (bank && bank !== 'accumulator') cost[bank]++;
      }
    }
    const banned = this.liveOut.has(result) ? 'accumulator' : this.detours.get(node);
    return (['accumulator', 'a', 'b'] as const)
      .filter((bank) => room(bank) > 0 && bank !== banned)
      .sort((x, y) => cost[x] - cost[y]);
  }

  private retire(node: Node): void {
    const now = this.code.length;
    const { result } = node.operation;
    for (const value of [...valuesRead(node.operation), result]) this.users.get(value)?.delete(node);
    this.writtenAt.set(result, now);
    this.candidates.splice(this.candidates.indexOf(node), 1);
    for (const { node: next, distance } of node.successors) {
      next.waitingFor--;
      next.earliest = Math.max(next.earliest, now + distance);
    }
  }
}

function portBank(source: Operand | Source | undefined): Bank | undefined {
  return isReadPort(source) ? readPorts[source].file : undefined;
}
