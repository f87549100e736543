/**
 * Finds the 16-bit instructions that are best done two at a time.
 *
 * Pairs start where two halves already share a word, at a `pack_32_2x16_split` or its reverse, and then where like
 * instructions stand side by side, as those from one vector do. Each spreads to its sources and its users. Pairs that
 * feed each other are then kept or dropped together, by whether they save more than it costs to gather their sources.
 */
import { alu, chaseChannel, controlFlowGraph, divergence, phiBlock, phiSourceFrom, swizzleChannel } from '@tepui/nir';
import { uses } from '@tepui/nir';
import type { AluInstr, AluOp, Instr, NirFunction, PhiInstr, User, Uses, Value } from '@tepui/nir';
import { packedOpcodes } from './opcodes.js';

/** A source, without the negations around it, which packed instructions apply to each half for free. */
export interface Half {
  readonly value: Value;
  readonly channel: number;
  readonly isNegated: boolean;
}

export type Member = AluInstr | PhiInstr;
type Halves = readonly [low: Half, high: Half];

export interface Pair {
  readonly low: Member;
  readonly high: Member;
  readonly sources: readonly Halves[];
  /** Where the later of the two stands, and the packed instruction will. */
  readonly position: number;
}

/** These do to a word what they do to its halves. */
export const bitwise = new Set<AluOp>([alu.iand, alu.ior, alu.ixor]);

/** How many users of a half are tried against those of the other. */
const maxUsers = 12;
/** Most instructions can read a high half where it is. */
const extractionCost = 0.5;

export function halfAt(instr: AluInstr, index: number, isFloat = instr.op.result.type === 'float'): Half {
  let { value, channel } = chaseChannel(instr.src(index), swizzleChannel(instr.swizzle(index), 0));
  let isNegated = false;
  for (; isFloat && value.kind === 'alu' && value.op === alu.fneg; isNegated = !isNegated)
    ({ value, channel } = chaseChannel(value.src(0), swizzleChannel(value.swizzle(0), channel)));
  return { value, channel, isNegated };
}

const keyOf = ({ value, channel }: Omit<Half, 'isNegated'>): number => value.id * 16 + channel;

/** The word that a half is taken from, as a key. */
function wordOf({ value }: Pick<Half, 'value'>): number | undefined {
  const isUnpacked = value.op === alu.unpack_32_2x16_split_x || value.op === alu.unpack_32_2x16_split_y;
  return value.kind === 'alu' && isUnpacked ? keyOf(halfAt(value, 0)) : undefined;
}

export class Pairing {
  private readonly pairs = new Map<User, Pair>();
  private readonly positions = new Map<User, number>();
  private readonly uses: Uses;
  private readonly pending: Pair[] = [];

  constructor(private readonly fn: NirFunction) {
    this.uses = uses(fn);
  }

  /** In the order of their positions. */
  choose(): Pair[] {
    const instrs: Instr[] = [];
    for (const block of controlFlowGraph(this.fn).blocks)
      for (let instr = block.first; instr; instr = instr.next) this.positions.set(instr, instrs.push(instr));
    this.seed(instrs);
    this.dropUnplaceable();
    return this.groups()
      .filter((group) => this.gainOf(group) > 0)
      .flat()
      .sort((x, y) => x.position - y.position);
  }

  positionOf(instr: User): number {
    return this.positions.get(instr) ?? Infinity;
  }

  private seed(instrs: readonly Instr[]): void {
    const unpacked = new Map<number, Value>();
    for (const instr of instrs) {
      if (instr.kind !== 'alu' || instr.op !== alu.pack_32_2x16_split) continue;
      this.tryPair(halfAt(instr, 0).value, halfAt(instr, 1).value);
      this.spread();
    }
    for (const value of instrs) {
      const word = wordOf({ value });
      const other = word === undefined ? undefined : unpacked.get(word);
      if (word !== undefined) unpacked.set(word, value);
      if (!other || other.op === value.op) continue;
      if (value.op === alu.unpack_32_2x16_split_y) this.pairUsers(other, value);
      else this.pairUsers(value, other);
      this.spread();
    }
    const free = instrs.filter((instr) => instr.kind === 'alu' && this.isPackable(instr));
    for (let i = 1; i < free.length; i++) {
      this.tryPair(free[i - 1], free[i]);
      this.spread();
    }
  }

  private isPackable(instr: User): instr is Member {
    if (instr.kind === 'if' || instr.bitSize !== 16 || instr.components !== 1 || this.pairs.has(instr)) return false;
    if (instr.kind !== 'alu') return instr.kind === 'phi';
    if (!packedOpcodes.has(instr.op) && !bitwise.has(instr.op)) return false;
    // A scalar unit does uniform integer arithmetic, and has no packed instructions.
    return instr.op.result.type === 'float' || divergence(this.fn).isDivergent(instr);
  }

  /** The sources of the two side by side, if they could be one instruction. */
  private match(low: User, high: User): Halves[] | undefined {
    if (low === high || !this.isPackable(low) || !this.isPackable(high)) return undefined;
    if (low.op !== high.op || low.block !== high.block || low.controls !== high.controls) return undefined;
    if (low.kind === 'phi' && high.kind === 'phi') {
      const plain = (value: Value): Half => ({ ...chaseChannel(value, 0), isNegated: false });
      return low.sources().map((own, i) => [plain(own), plain(phiSourceFrom(high, phiBlock(low, i)) ?? high)]);
    }
    if (low.kind !== 'alu' || high.kind !== 'alu') return undefined;
    const inOrder = (flip: number) =>
      low.sources().map((_, i): Halves => [halfAt(low, i), halfAt(high, i < 2 ? i ^ flip : i)]);
    const [straight, crossed] = [inOrder(0), low.op.commutative ? inOrder(1) : []];
    return this.likeness(crossed) > this.likeness(straight) ? crossed : straight;
  }

  private likeness(sources: readonly Halves[]): number {
    const score = (halves: Halves) => (this.isFree(halves) ? 2 : halves[0].value.op === halves[1].value.op ? 1 : 0);
    return sources.reduce((sum, halves) => sum + score(halves), 0);
  }

  /** Whether the two need no instruction to bring them into one word. */
  private isFree([low, high]: Halves): boolean {
    const isKnown = ({ value }: Half) => value.kind === 'const' || value.kind === 'undef';
    if (keyOf(low) === keyOf(high) || (isKnown(low) && isKnown(high))) return true;
    const home = this.pairs.get(low.value) ?? wordOf(low);
    return home !== undefined && home === (this.pairs.get(high.value) ?? wordOf(high));
  }

  private tryPair(low: User, high: User): void {
    const sources = this.match(low, high);
    if (!sources) return;
    const position = Math.max(this.positionOf(low), this.positionOf(high));
    const pair = { low: low as Member, high: high as Member, sources, position };
    this.pairs.set(low, pair).set(high, pair);
    this.pending.push(pair);
  }

  private spread(): void {
    for (const { low, high, sources } of this.pending) {
      for (const [x, y] of sources) this.tryPair(x.value, y.value);
      this.pairUsers(low, high);
    }
    this.pending.length = 0;
  }

  /** Pairs each user of `low` with the likest user of `high`. */
  private pairUsers(low: Value, high: Value): void {
    const candidates = this.usersOf(high).slice(0, maxUsers);
    for (const user of this.usersOf(low).slice(0, maxUsers)) {
      const scores = candidates.map((other) => {
        const sources = this.match(user, other) ?? [];
        return sources.some(([x, y]) => x.value === low && y.value === high) ? this.likeness(sources) : 0;
      });
      const best = Math.max(0, ...scores);
      if (best > 0) this.tryPair(user, candidates[scores.indexOf(best)]);
    }
  }

  /** A negation stands for its own users. */
  private usersOf(value: Value): User[] {
    return this.uses
      .of(value)
      .flatMap((user) => (user.kind === 'alu' && user.op === alu.fneg ? this.uses.of(user) : user));
  }

  private usersOfBoth({ low, high }: Pair): User[] {
    return [...this.usersOf(low), ...this.usersOf(high)];
  }

  /** The earlier of a pair moves down to the later, and so must not pass a user that stays behind. */
  private dropUnplaceable(): void {
    const doubtful = [...new Set(this.pairs.values())];
    for (let pair = doubtful.pop(); pair; pair = doubtful.pop()) {
      const { low, high, position, sources } = pair;
      const isTooEarly = (user: User) =>
        user.kind !== 'phi' && (this.pairs.get(user)?.position ?? this.positionOf(user)) <= position;
      if (this.pairs.get(low) !== pair || !this.usersOfBoth(pair).some(isTooEarly)) continue;
      this.pairs.delete(low);
      this.pairs.delete(high);
      for (const { value } of sources.flat()) {
        const feeder = this.pairs.get(value);
        if (feeder) doubtful.push(feeder);
      }
    }
  }

  /** The sets of pairs that feed each other. */
  private groups(): Pair[][] {
    const seen = new Set<Pair>();
    const groups: Pair[][] = [];
    for (const first of this.pairs.values()) {
      if (seen.has(first)) continue;
      seen.add(first);
      const group = [first];
      for (const pair of group) {
        for (const neighbour of [...pair.sources.flat().map(({ value }) => value), ...this.usersOfBoth(pair)]) {
          const next = this.pairs.get(neighbour);
          if (!next || seen.has(next)) continue;
          seen.add(next);
          group.push(next);
        }
      }
      groups.push(group);
    }
    return groups;
  }

  /** In instructions. */
  private gainOf(group: readonly Pair[]): number {
    const gathered = new Set<string>();
    let gain = 0;
    for (const { low, high, sources } of group) {
      for (const halves of sources) if (!this.isFree(halves)) gathered.add(halves.map(keyOf).join());
      const isOwnPack = (user: User) =>
        user.kind === 'alu' && user.op === alu.pack_32_2x16_split && user.src(0) === low && user.src(1) === high;
      const others = this.usersOf(high).filter((user) => !this.pairs.has(user));
      if (low.kind === 'alu') gain++;
      if (others.some(isOwnPack)) gain++;
      if (!others.every(isOwnPack)) gain -= extractionCost;
    }
    return gain - gathered.size;
  }
}
