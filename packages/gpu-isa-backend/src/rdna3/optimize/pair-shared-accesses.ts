/** One instruction can reach two places in shared memory, at two small offsets from one address. */
import { Effect, isConstant, Kind, type Operand } from '../../machine/index.js';
import { op, type Opcode } from '../isa/index.js';
import { Instr, isMemoryAccess, unmodified, type MemoryAccess } from '../ssa/instr.js';
import { VGPR, type Block, type Program } from '../ssa/program.js';

type Access = Instr<MemoryAccess>;

/** The offsets of `near` count elements, and those of `far` count 64 of them. */
// prettier-ignore
const pairings = new Map<Opcode, { readonly words: number; readonly near: Opcode; readonly far: Opcode }>([
  [op.ds_load_b32, { words: 1, near: op.ds_load_2addr_b32, far: op.ds_load_2addr_stride64_b32 }],
  [op.ds_load_b64, { words: 2, near: op.ds_load_2addr_b64, far: op.ds_load_2addr_stride64_b64 }],
  [op.ds_store_b32, { words: 1, near: op.ds_store_2addr_b32, far: op.ds_store_2addr_stride64_b32 }],
  [op.ds_store_b64, { words: 2, near: op.ds_store_2addr_b64, far: op.ds_store_2addr_stride64_b64 }],
]);

const maxOffset = 255;
/** How many loads wait for a partner at once. */
const maxOpen = 8;

/** An access to other memory does not. A meeting of waves does, and so does emptying a cache, which has no operands. */
const ordersShared = ({ op: { unit }, effects, uses }: Instr): boolean =>
  (effects & (unit === 'vmem' && uses.length > 0 ? Effect.barrier : Effect.writes | Effect.barrier)) !== 0;

/**
 * A load moves up to an earlier one, past other loads. A store moves down to the next access, if that is its like.
 * Neither passes anything else that orders shared memory.
 */
export function pairSharedAccesses(program: Program, block: Block): void {
  const bases = new Bases(program);
  const absorbed = new Set<Instr>();
  let loads: Access[] = [];
  let store: Access | undefined;
  for (const instr of block.instrs) {
    if (instr.op.unit !== 'ds' && !ordersShared(instr)) continue;
    const isPlain = isMemoryAccess(instr) && pairings.has(instr.op);
    const earlierStore = store;
    store = undefined;
    if (instr.effects & (Effect.writes | Effect.barrier)) loads = [];
    if (!isPlain) continue;
    if (instr.defs.length === 0) {
      if (earlierStore && join(bases, instr, earlierStore)) absorbed.add(earlierStore);
      else store = instr;
    } else if (!(instr.effects & Effect.writes)) {
      const partner = loads.findLast((earlier) => join(bases, earlier, instr));
      if (partner) absorbed.add(instr);
      loads = partner ? loads.filter((load) => load !== partner) : [...loads.slice(1 - maxOpen), instr];
    }
  }
  if (absorbed.size > 0) block.instrs = bases.insertInto(block.instrs.filter((instr) => !absorbed.has(instr)));
}

/** Addresses that have taken over the part of an offset for which a pair has no room. Further pairs share each. */
class Bases {
  private readonly values = new Map<string, Operand>();
  private readonly additions = new Map<Operand, Instr>();

  constructor(private readonly program: Program) {}

  plus(address: Operand, amount: number): Operand {
    const { program } = this;
    if (isConstant(address)) return program.constant(program.bitsOf(address) + amount);
    const key = `${address} ${amount}`;
    let value = this.values.get(key);
    if (value === undefined) {
      this.values.set(key, (value = program.newValue(VGPR)));
      const uses = [program.constant(amount), address];
      this.additions.set(value, new Instr(Kind.target, op.v_add_nc_u32, unmodified, [value], uses));
    }
    return value;
  }

  /** Each addition goes before its first user. */
  insertInto(instrs: Instr[]): Instr[] {
    return instrs.flatMap((instr) => {
      const addition = this.additions.get(instr.uses[0]);
      this.additions.delete(instr.uses[0]);
      return addition ? [addition, instr] : instr;
    });
  }
}

/** Makes `kept` do the work of `other` too, if it can. */
function join(bases: Bases, kept: Access, other: Access): boolean {
  const pairing = pairings.get(kept.op);
  const [address] = kept.uses;
  if (!pairing || kept.op !== other.op || address !== other.uses[0] || kept.data.offset === other.data.offset)
    return false;
  if (kept.data.withoutHelpers !== other.data.withoutHelpers) return false;
  const { words, near, far } = pairing;
  const unitFrom = (start: number): number | undefined =>
    [4 * words, 256 * words].find((step) =>
      [kept, other].every(
        ({ data: { offset } }) => (offset - start) % step === 0 && (offset - start) / step <= maxOffset,
      ),
    );
  const shift = unitFrom(0) ? 0 : Math.min(kept.data.offset, other.data.offset) & -(4 * words * (maxOffset + 1));
  const unit = unitFrom(shift);
  if (!unit) return false;
  kept.op = unit === 4 * words ? near : far;
  kept.data.offset = ((kept.data.offset - shift) / unit) | (((other.data.offset - shift) / unit) << 8);
  if (shift > 0) kept.uses[0] = bases.plus(address, shift);
  if (kept.defs.length > 0) {
    kept.defs = [...kept.defs, ...other.defs];
    kept.defWidths = [2 * words];
  } else {
    kept.uses = [...kept.uses, ...other.uses.slice(1)];
    if (words > 1) kept.useWidths = [1, words, words];
  }
  return true;
}
