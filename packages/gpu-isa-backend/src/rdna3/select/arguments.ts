/** The registers that a wave starts with. They are handed out on demand, and laid out once it is known which are used. */
import type { Stage } from '@tepui/core';
import { ABSENT, type Operand } from '../../machine/index.js';
import type { UserSgpr } from '../abi.js';
import { op, pixelInputs, vgpr, type PixelInput } from '../isa/index.js';
import { nothing, SGPR, VGPR, type Instr } from '../ssa/program.js';
import { pseudo } from '../ssa/pseudo.js';
import type { Builder, Scope } from './builder.js';

/** Where the hardware puts a vertex shader's own arguments. */
const vertexRegisters = {
  'ring-table-low': 0,
  'ring-table-high': 1,
  'wave-info': 3,
  'attribute-offset': 5,
  primitive: vgpr(0),
  'vertex-id': vgpr(5),
  'instance-id': vgpr(8),
} as const;
const firstVertexUserSgpr = 8;

const pointerKinds: readonly UserSgpr['kind'][] = ['descriptor-set', 'set-table', 'push-constants', 'vertex-buffers'];
// prettier-ignore
const plainKinds: readonly UserSgpr['kind'][] = [
  'base-vertex', 'base-instance', 'draw-index', 'view-index', 'sample-count', 'primitive-type', 'workgroup-count',
  'push-constant-word',
];
const followingUserSgprs = ['workgroup-id', 'workgroup-info', 'primitive-mask', 'provoking-vertices'] as const;
/** gfx1100 has an erratum when it starts a compute or pixel wave of 32 lanes with fewer SGPRs. */
const leastUserSgprs = 16;

export type ArgumentName =
  UserSgpr['kind'] | keyof typeof vertexRegisters | (typeof followingUserSgprs)[number] | 'local-ids' | PixelInput;

const fixedRegisters: Partial<Record<ArgumentName, number>> = { ...vertexRegisters, 'local-ids': vgpr(0) };

/** Sets from this one on are reached through the table. */
const directSets = 8;

interface Argument {
  readonly name: ArgumentName;
  readonly index: number;
  readonly value: number;
}

export interface ArgumentLayout {
  readonly userSgprs: readonly UserSgpr[];
  /** Those, and the padding after them. */
  readonly userSgprCount: number;
  /** The VGPRs that the hardware writes. */
  readonly vgprs: number;
  /** The bits of SPI_PS_INPUT_ENA. */
  readonly pixelInputs: number;
  has(name: ArgumentName, index?: number): boolean;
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
    private readonly stage: Stage,
    setCount: number,
    private readonly addressHigh: number,
  ) {
    this.start = b.control(pseudo.start, ABSENT);
    // Of 16 user SGPRs, compute may need one for the push constants and three for the counts. Graphics has 32.
    this.inlineWordsLeft = (stage === 'compute' ? 12 : 22) - Math.min(setCount, directSets + 1);
  }

  get(name: ArgumentName, index = 0): number {
    if (name === 'descriptor-set' && index >= directSets) {
      const [address] = this.b.values(SGPR, 1);
      this.b.emit(op.s_load_b32, [address], [this.pointer(this.get('set-table')), nothing]).data.offset = 4 * index;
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
    const words = Array.from({ length: count }, (_, i) => firstWord + i);
    const fresh = words.filter((word) => !this.find('push-constant-word', word)).length;
    if (fresh > this.inlineWordsLeft) return undefined;
    this.inlineWordsLeft -= fresh;
    return words.map((word) => this.get('push-constant-word', word));
  }

  /** A 32-bit address as a pair of SGPRs. */
  pointer(address: Operand): Operand[] {
    const { b } = this;
    const low = b.toScalar(address);
    let high = this.highHalves.get(low);
    if (!high || !high.scope.open) {
      high = { value: b.copy(b.constant(this.addressHigh), SGPR), scope: b.scope };
      this.highHalves.set(low, high);
    }
    return [low, high.value];
  }

  /** Drops the arguments that optimisation left unused, and fixes the registers of the others. */
  layOut(useCounts: Int32Array): ArgumentLayout {
    const used = this.all.filter(({ value }) => useCounts[value] > 0);
    const has = (name: ArgumentName, index?: number): boolean =>
      used.some((argument) => argument.name === name && (index ?? argument.index) === argument.index);

    const registers = new Map<Argument, number>();
    const inOrder = (names: readonly ArgumentName[]): Argument[] =>
      used
        .filter(({ name }) => names.includes(name))
        .sort((x, y) => names.indexOf(x.name) - names.indexOf(y.name) || x.index - y.index);
    // A pointer needs an even register, and the next one for its high half: best not another pointer's.
    const user = interleave(inOrder(pointerKinds), inOrder(plainKinds));
    let next = this.stage === 'vertex' ? firstVertexUserSgpr : 0;
    for (const argument of user) registers.set(argument, next++);
    const userSgprCount = this.stage === 'vertex' ? user.length : Math.max(user.length, leastUserSgprs);
    next = userSgprCount;
    for (const argument of inOrder(followingUserSgprs)) {
      // The primitive mask is there even if it is not used.
      registers.set(argument, argument.name === 'provoking-vertices' ? userSgprCount + 1 : next++);
    }
    const userSgprs = user.map(({ name, index }) => ({ kind: name as UserSgpr['kind'], index }));

    let enabled = 0;
    let vgprs = this.stage === 'compute' ? 1 : this.stage === 'vertex' ? (has('instance-id') ? 9 : 6) : 0;
    if (this.stage === 'fragment') {
      enabled = pixelInputs.reduce((mask, [name], bit) => mask | (Number(has(name)) << bit), 0);
      // The hardware needs some barycentrics, and perspective ones to give w.
      if (!(enabled & (has('w') ? 0xf : 0x7f))) enabled |= 2;
      pixelInputs.forEach(([name, count], bit) => {
        for (const argument of used) if (argument.name === name) registers.set(argument, vgpr(vgprs + argument.index));
        if ((enabled >> bit) & 1) vgprs += count;
      });
    }
    this.start.defs = used.map(({ value }) => value);
    this.start.fixedDefs = used.map((argument) => registers.get(argument) ?? fixedRegisters[argument.name] ?? -1);
    return { userSgprs, userSgprCount, vgprs, pixelInputs: enabled, has };
  }

  private find(name: ArgumentName, index: number): Argument | undefined {
    return this.all.find((argument) => argument.name === name && argument.index === index);
  }
}

function interleave<T>(even: readonly T[], odd: readonly T[]): T[] {
  const merged = [...odd];
  even.forEach((item, i) => merged.splice(2 * i, 0, item));
  return merged;
}

export function isPerLane(name: ArgumentName): boolean {
  return (fixedRegisters[name] ?? 0) >= vgpr(0) || pixelInputs.some(([input]) => input === name);
}
