/**
 * Splits vector arithmetic, without building a vector only to take it apart again.
 *
 * A walk from the end finds which channels of each value are read. A walk from the start then computes those, and notes
 * in a table where each one is, so that the next instruction can read it there. A `vec` is made only for a user that
 * takes its operand whole, such as a store or a phi.
 */
import { alu, blocksOf, Builder, componentsRead, fullMask, swizzleChannel } from '@tepui/nir';
import type { AluInstr, AluOp, Block, NirFunction, Value } from '@tepui/nir';
import { computesVector, zeros } from '@tepui/nir/unstable';

/**
 * A value's demand is a mask of the channels that are read. This further bit says that a user needs it as one vector.
 */
const whole = 1 << 16;
const vecOps = [alu.mov, alu.mov, alu.vec2, alu.vec3, alu.vec4];

/** Returns whether anything changed. */
export function scalarize(fn: NirFunction, filter: ((instr: AluInstr) => boolean) | undefined): boolean {
  const { version } = fn;
  const blocks = blocksOf(fn.body);
  const scalarizer = new Scalarizer(fn, filter);
  if (!scalarizer.findDemand(blocks)) return false;
  for (const block of blocks) scalarizer.split(block);
  return fn.version !== version;
}

class Scalarizer {
  private readonly b: Builder;
  private readonly demand: number[];
  /** By id, for an instruction that is taken apart: where its channels start in the next two lists. */
  private readonly places: (number | undefined)[];
  private placed = 0;
  /** For each such channel, the value and the channel of that value that now hold it. */
  private holders: Value[] = [];
  private channels: number[] = [];

  constructor(
    fn: NirFunction,
    private readonly filter: ((instr: AluInstr) => boolean) | undefined,
  ) {
    this.b = new Builder(fn);
    this.demand = zeros(fn.valueCount);
    this.places = new Array<number | undefined>(fn.valueCount);
  }

  /** Returns whether there is any arithmetic to split. */
  findDemand(blocks: readonly Block[]): boolean {
    let found = false;
    // Phis go first: the backward walk would reach a value on a loop's back edge before the phi that uses it.
    for (const block of blocks) {
      for (let phi = block.first; phi?.kind === 'phi'; phi = phi.next) this.demandSources(phi);
      if (block.next?.kind === 'if') this.demand[block.next.condition.id] = whole | 1;
    }
    for (let i = blocks.length - 1; i >= 0; i--) {
      for (let instr = blocks[i].last; instr !== null; instr = instr.prev) {
        if (instr.kind !== 'alu') {
          this.demandSources(instr);
          continue;
        }
        const isChosen = computesVector(instr.op, instr.components) && this.filter?.(instr) !== false;
        found ||= isChosen;
        const isSplit = isChosen || instr.op.moves;
        if (isSplit) this.places[instr.id] = (this.placed += instr.components) - instr.components;
        if (isSplit || isScalar(instr)) this.demandChannels(instr);
        else this.demandSources(instr);
      }
    }
    this.holders = new Array<Value>(this.placed);
    this.channels = new Array<number>(this.placed);
    return found;
  }

  split(block: Block): void {
    for (let instr = block.first, next; instr !== null; instr = next) {
      next = instr.next;
      if (instr.kind !== 'alu') continue;
      const place = this.places[instr.id];
      if (place !== undefined) this.splitInstr(instr, place);
      else if (isScalar(instr)) this.redirect(instr);
    }
  }

  private demandSources(instr: Value): void {
    for (let i = 0; i < instr.srcCount; i++) this.demandWhole(instr.src(i));
  }

  private demandWhole({ id, components }: Value): void {
    this.demand[id] = whole | fullMask(components);
  }

  private demandChannels(instr: AluInstr): void {
    const { op } = instr;
    const wanted = this.demand[instr.id];
    const gathers = op.moves && op !== alu.mov;
    for (let i = 0; i < instr.srcCount; i++) {
      const source = instr.src(i);
      const swizzle = instr.swizzle(i);
      const count = componentsRead(instr, i);
      if (op.sources[i].components > 1 && !op.reduction) {
        this.demandWhole(source);
        continue;
      }
      const mask = gathers ? (wanted >> i) & 1 : op.sources[i].components > 0 && wanted ? fullMask(count) : wanted;
      for (let channel = 0; channel < count; channel++) {
        if ((mask >> channel) & 1) this.demand[source.id] |= 1 << swizzleChannel(swizzle, channel);
      }
    }
  }

  /**
   * Points a scalar instruction at the new holders of its sources. An unused one is removed, since the channels that it
   * reads may not have been computed.
   */
  private redirect(instr: AluInstr): void {
    if (this.demand[instr.id] === 0) instr.remove();
    else for (let i = 0; i < instr.srcCount; i++) this.pass(instr, instr, i, 0);
  }

  private splitInstr(instr: AluInstr, place: number): void {
    const { op, id } = instr;
    const wanted = this.demand[id];
    this.b.before(instr);
    for (let channel = 0; channel < instr.components; channel++) {
      if (((wanted >> channel) & 1) === 0) continue;
      if (op.moves) this.noteMove(instr, channel, place + channel);
      else {
        this.holders[place + channel] = op.reduction
          ? this.reduce(instr, op.reduction)
          : this.compute(instr, op, channel);
        this.channels[place + channel] = 0;
      }
    }
    if (wanted & whole) instr.replaceWith(this.gather(instr, place));
    else instr.remove();
  }

  private noteMove(instr: AluInstr, channel: number, at: number): void {
    const index = instr.op === alu.mov ? 0 : channel;
    const source = instr.src(index);
    const read = swizzleChannel(instr.swizzle(index), channel - index);
    const from = this.places[source.id];
    this.holders[at] = from === undefined ? source : this.holders[from + read];
    this.channels[at] = from === undefined ? read : this.channels[from + read];
  }

  private compute(instr: AluInstr, op: AluOp, channel: number): Value {
    const scalar = this.b.startAlu(op, 1);
    for (let i = 0; i < instr.srcCount; i++) {
      if (op.sources[i].components > 1) scalar.setSrc(i, instr.src(i), instr.swizzle(i));
      else this.pass(scalar, instr, i, op.sources[i].components === 1 ? 0 : channel);
    }
    return this.b.finishAlu(scalar);
  }

  /** From the first channel to the last, as the opcode does: another order would round differently. */
  private reduce(instr: AluInstr, { channel, merge }: NonNullable<AluOp['reduction']>): Value {
    let total = this.compute(instr, channel, 0);
    for (let i = 1; i < instr.op.sources[0].components; i++) {
      total = this.b.alu(merge, total, this.compute(instr, channel, i));
    }
    return total;
  }

  private gather({ components }: AluInstr, place: number): Value {
    const vec = this.b.startAlu(vecOps[components], components);
    for (let i = 0; i < components; i++) vec.setSrc(i, this.holders[place + i], this.channels[place + i]);
    return this.b.finishAlu(vec);
  }

  /** Gives `to` one channel of source `index` of `from`, as its own source `index`. */
  private pass(to: AluInstr, from: AluInstr, index: number, channel: number): void {
    const source = from.src(index);
    const read = swizzleChannel(from.swizzle(index), channel);
    const place = this.places[source.id];
    if (place !== undefined) to.setSrc(index, this.holders[place + read], this.channels[place + read]);
    else if (to !== from) to.setSrc(index, source, read);
  }
}

/** Whether it reads one channel of each source. */
function isScalar({ op, components }: AluInstr): boolean {
  if (components > 1) return false;
  for (const source of op.sources) if (source.components > 1) return false;
  return true;
}
