/** The registers that a wave starts with. They are handed out on demand, and laid out once it is known which are used. */
import { ABSENT, type Operand } from '../../machine/index.js';
import { packed } from '../../machine/lists.js';
import type { UserSgpr } from '../abi.js';
import { op, pixelInputs, type PixelInput } from '../isa/index.js';
import type { Instr } from '../ssa/instr.js';
import { nothing, SGPR, Tag, VGPR } from '../ssa/program.js';
import { pseudo } from '../ssa/pseudo.js';
import type { Builder, Scope } from './builder.js';

// prettier-ignore
const pointerKinds: readonly UserSgpr['kind'][] = [
  'descriptor-set', 'set-table', 'push-constants', 'vertex-buffers', 'capture-buffers',
];
// prettier-ignore
const plainKinds: readonly UserSgpr['kind'][] = [
  'base-vertex', 'base-instance', 'draw-index', 'view-index', 'sample-count', 'primitive-type', 'workgroup-count',
  'provoking-vertex', 'default-tess-level', 'push-constant-word',
];

/** What the hardware provides by itself, for the whole wave and for each lane. A stage says in which registers. */
type PerWave =
  | 'ring-table-low'
  | 'ring-table-high'
  | 'wave-info'
  | 'group-info'
  | 'attribute-offset'
  | 'patch-offset'
  | 'factor-offset'
  | 'workgroup-id'
  | 'workgroup-info'
  | 'primitive-mask'
  | 'provoking-vertices';
// prettier-ignore
const laneArguments = [
  'primitive', 'corners', 'primitive-id', 'invocation', 'vertex-id', 'instance-id', 'patch-id', 'control-point',
  'patch-in-group', 'tess-coord', 'local-ids', 'inner-coverage',
] as const;
type PerLane = (typeof laneArguments)[number] | PixelInput;
export type ArgumentName = UserSgpr['kind'] | PerWave | PerLane;

const perLane = new Set<ArgumentName>([...laneArguments, ...pixelInputs.map(([name]) => name)]);
export const isPerLane = (name: ArgumentName): boolean => perLane.has(name);

/** Sets from this one on are reached through the table. */
const directSets = 8;

interface Argument {
  readonly name: ArgumentName;
  readonly index: number;
  readonly value: number;
}

/** A stage's user SGPRs. */
export interface UserSgprs {
  readonly first: number;
  /** How many there must be, used or not. */
  readonly least: number;
  /** How many may hold the addresses of descriptor sets and words of the push constants. */
  readonly forResources: number;
}

/** The arguments that are used, and their registers. The user SGPRs have theirs, and the stage places the others. */
export class ArgumentLayout {
  readonly userSgprs: UserSgpr[] = [];
  /** Those, and the padding after them. */
  readonly userSgprCount: number;
  readonly registers: number[];

  constructor(
    private readonly used: readonly Argument[],
    { first, least }: UserSgprs,
  ) {
    this.registers = used.map(() => -1);
    const [pointers, plain] = [this.inOrder(pointerKinds), this.inOrder(plainKinds)];
    // A pointer needs an even register, and the next one for its high half: best not another pointer's.
    for (let i = 0; i < Math.max(pointers.length, plain.length); i++) {
      if (i < pointers.length) this.userSgprs.push(pointers[i]);
      if (i < plain.length) this.userSgprs.push(plain[i]);
    }
    this.userSgprs.forEach(({ kind, index }, i) => this.place(kind, first + i, index));
    this.userSgprCount = Math.max(this.userSgprs.length, least);
  }

  has(name: ArgumentName, index?: number): boolean {
    for (const argument of this.used)
      if (argument.name === name && (index ?? argument.index) === argument.index) return true;
    return false;
  }

  /** Says where an argument arrives, whether or not it is used. */
  place(name: ArgumentName, register: number, index = 0): void {
    const at = indexOf(this.used, name, index);
    if (at >= 0) this.registers[at] = register;
  }

  private inOrder(kinds: readonly UserSgpr['kind'][]): UserSgpr[] {
    const found: UserSgpr[] = [];
    for (const { name, index } of this.used) {
      const rank = (kinds as readonly ArgumentName[]).indexOf(name);
      if (rank >= 0) found.push({ kind: kinds[rank], index });
    }
    return found.length < 2
      ? found
      : found.sort((x, y) => kinds.indexOf(x.kind) - kinds.indexOf(y.kind) || x.index - y.index);
  }
}

function indexOf(list: readonly Argument[], name: ArgumentName, index: number): number {
  for (let i = 0; i < list.length; i++) if (list[i].name === name && list[i].index === index) return i;
  return -1;
}

export class Arguments {
  private readonly start: Instr;
  private readonly all: Argument[] = [];
  private readonly highHalves = new Map<Operand, { readonly value: number; readonly scope: Scope }>();
  private readonly corrections = new Map<Operand, number>();
  private inlineWordsLeft: number;

  /** @param setCount How many descriptor sets the stage may use. */
  constructor(
    private readonly b: Builder,
    private readonly userSgprs: UserSgprs,
    setCount: number,
    private readonly addressHigh: number,
  ) {
    this.start = b.control(pseudo.start, ABSENT);
    this.inlineWordsLeft = userSgprs.forResources - Math.min(setCount, directSets + 1);
  }

  get(name: ArgumentName, index = 0): number {
    if (name === 'descriptor-set' && index >= directSets) {
      const [address] = this.b.values(SGPR, 1);
      const table = this.pointer(this.get('set-table'));
      this.b.emit(op.s_load_b32, [address], [table, nothing], { offset: 4 * index, isDescriptor: false });
      return address;
    }
    let argument = this.find(name, index);
    if (!argument) {
      argument = { name, index, value: this.b.program.newValue(isPerLane(name) ? VGPR : SGPR) };
      this.all.push(argument);
      this.start.defs.push(argument.value);
    }
    return this.corrections.get(argument.value) ?? argument.value;
  }

  /** Has `value`, which must be computed at the start of the shader, stand for an argument from now on. */
  correct(argument: Operand, value: number): void {
    this.corrections.set(argument, value);
  }

  /** Whether every lane has it, even one that is not active now. */
  isArgument(operand: Operand): boolean {
    return this.start.defs.includes(operand) || [...this.corrections.values()].includes(operand);
  }

  /** Words of the push constants in user SGPRs, if enough are left. */
  inlinePushConstants(firstWord: number, count: number): number[] | undefined {
    let fresh = 0;
    for (let i = 0; i < count; i++) if (!this.find('push-constant-word', firstWord + i)) fresh++;
    if (fresh > this.inlineWordsLeft) return undefined;
    this.inlineWordsLeft -= fresh;
    const words: number[] = [];
    for (let i = 0; i < count; i++) words.push(this.get('push-constant-word', firstWord + i));
    return words;
  }

  /** A 32-bit address as a pair of SGPRs. */
  pointer(address: Operand): Operand[] {
    const { b } = this;
    const low = b.toScalar(address);
    let high = this.highHalves.get(low);
    if (!high || !high.scope.open) {
      high = { value: b.copy(b.constant(this.addressHigh), SGPR), scope: b.scope };
      this.highHalves.set(low, high);
      if (this.isTable(low)) b.program.tags[high.value] |= Tag.table;
    }
    return [low, high.value];
  }

  /** Drops the arguments that optimisation left unused. The others start in the registers of the layout. */
  layOut(useCounts: Int32Array): ArgumentLayout {
    const used = this.all.filter(({ value }) => useCounts[value] > 0);
    const layout = new ArgumentLayout(used, this.userSgprs);
    this.start.defs = packed(used.map(({ value }) => value));
    this.start.fixedDefs = layout.registers;
    return layout;
  }

  private isTable(address: Operand): boolean {
    const name = this.all.find(({ value }) => value === address)?.name;
    return name === 'descriptor-set' || name === 'push-constants' || name === 'vertex-buffers';
  }

  private find(name: ArgumentName, index: number): Argument | undefined {
    const at = indexOf(this.all, name, index);
    return at < 0 ? undefined : this.all[at];
  }
}
