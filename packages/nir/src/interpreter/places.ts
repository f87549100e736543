/** What derefs mean: every variable is bytes with an explicit layout, and a deref is an offset into them. */
import { explicitSize, layOut, memberOffset, memberStride, memberType, withoutArrays, type Type } from '@tepui/core';
import { bindingCount, containsType, counterBytes, flatLength, isOpaque } from '@tepui/core/unstable';
import type { Variable } from '../ir/variable.js';
import { allUniform, type Column } from './column.js';
import { represented } from './cooperative/matrix.js';
import type { Resource, Step } from './host.js';
import type { Machine } from './machine.js';
import { hostRegion, leavesOf, outOfBounds, ownRegion, writeBits, type Address, type Region } from './memory.js';

export interface Place extends Address {
  /** The type of what is referred to, with explicit offsets and strides. */
  readonly type: Type;
  readonly variable: Variable | null;
  /** The descriptor that the steps so far select, while they still select one. */
  readonly resource: Resource;
  readonly selectsDescriptor: boolean;
}

export function bufferRegion({ host }: Machine, { set, binding, index }: Resource): Region {
  return hostRegion([index], (lane) => host.buffer?.(set, binding, index.uint(lane)));
}

export function pushConstantRegion({ host }: Machine): Region {
  return hostRegion([], () => host.pushConstants?.());
}

/** Where the machine's `window` starts: above any address that a device has. */
export const windowAddress = 0xf000n << 48n;

export function deviceRegion(machine: Machine, address: Column): Region {
  return hostRegion([address], (lane) => {
    const at = BigInt(address.bits(lane));
    return machine.window && at >= windowAddress
      ? machine.window.subarray(Number(at - windowAddress))
      : machine.host.memoryAt?.(at);
  });
}

export class Places {
  private readonly roots = new Map<Variable, Place>();
  /** The memory that all shared blocks lie in. */
  private readonly blocks: Region | undefined;

  constructor(
    private readonly machine: Machine,
    variables: readonly Variable[],
    /** The shared memory that lowering has handed out. */
    private readonly shared: Region,
  ) {
    const sizes = variables.filter(({ sharedBlock }) => sharedBlock).map(({ type }) => explicitSize(type));
    this.blocks = sizes.length > 0 ? ownRegion(machine, Math.max(...sizes), false, new Uint8Array()) : undefined;
  }

  ofVariable(variable: Variable): Place {
    const place = this.roots.get(variable) ?? this.allocate(variable);
    this.roots.set(variable, place);
    return place;
  }

  atAddress(address: Column, type: Type): Place {
    const offset = this.machine.word();
    const resource = { set: 0, binding: 0, index: offset };
    const region = deviceRegion(this.machine, address);
    return { region, offset, base: 0, type, variable: null, resource, selectsDescriptor: false };
  }

  field(parent: Place, field: number): Place {
    const { type, resource } = parent;
    const before = type.kind === 'struct' ? type.fields.slice(0, field) : [];
    const binding = before.reduce((sum, earlier) => sum + bindingCount(earlier.type), resource.binding);
    return {
      ...parent,
      type: memberType(type, field),
      base: parent.base + memberOffset(type, field),
      resource: { ...resource, binding },
      selectsDescriptor: false,
    };
  }

  /** Adds to `steps` what computes the element's position. */
  element(parent: Place, index: Column, steps: Step[]): Place {
    const type = memberType(parent.type);
    const length = parent.type.kind === 'array' ? parent.type.length : 0;
    let { resource } = parent;
    if (parent.selectsDescriptor || containsType(type, isOpaque)) {
      resource = { ...resource, index: this.combine(resource.index, index, (outer, i) => outer * length + i, steps) };
    }
    if (parent.selectsDescriptor) return { ...parent, type, resource, region: bufferRegion(this.machine, resource) };

    const stride = withoutArrays(type).kind === 'counter' ? counterBytes * flatLength(type) : memberStride(parent.type);
    const limit = 'rows' in parent.type ? (parent.type.columns > 1 ? parent.type.columns : parent.type.rows) : length;
    const advance = (offset: number, i: number) =>
      i < (limit || Infinity) ? Math.min(offset + i * stride, outOfBounds) : outOfBounds;
    return { ...parent, type, resource, offset: this.combine(parent.offset, index, advance, steps) };
  }

  private combine(
    outer: Column,
    index: Column,
    combine: (outer: number, index: number) => number,
    steps: Step[],
  ): Column {
    const { machine } = this;
    const result = machine.word();
    const operands = [outer, index];
    steps.push(() => {
      const isUniform = allUniform(operands);
      const { words } = isUniform ? result.fill(0) : result.overwrite();
      const count = isUniform ? 1 : machine.count;
      for (let lane = 0; lane < count; lane++) words[lane] = combine(outer.uint(lane), Number(index.bits(lane)));
    });
    return result;
  }

  private allocate(variable: Variable): Place {
    const { machine } = this;
    const { mode, set = 0, binding = 0 } = variable;
    const offset = machine.word();
    const resource = { set, binding, index: offset };
    const root = { offset, base: 0, type: variable.type, variable, resource, selectsDescriptor: false };
    if (mode === 'ubo' || mode === 'ssbo') {
      return { ...root, region: bufferRegion(machine, resource), selectsDescriptor: true };
    }
    if (mode === 'shared' && variable.offset !== undefined) {
      const { type } = variable.sharedBlock ? variable : layOut(variable.type, 'std430');
      return { ...root, type, region: this.shared, base: variable.offset };
    }
    if (variable.sharedBlock && this.blocks) return { ...root, region: this.blocks };
    if (mode === 'push-constant') return { ...root, region: pushConstantRegion(machine) };
    if (withoutArrays(variable.type).kind === 'counter') {
      return { ...root, region: bufferRegion(machine, resource), base: variable.offset ?? 0 };
    }
    const { type } = layOut(represented(machine, variable.type), 'scalar');
    const isGiven = mode === 'input' || mode === 'uniform' || mode === 'task-payload';
    const initial = initialBytes(variable, type);
    const region = ownRegion(
      machine,
      explicitSize(type),
      !['shared', 'uniform', 'task-payload'].includes(mode),
      isGiven ? undefined : initial,
    );
    if (mode === 'uniform') new Uint8Array(region.view(0).buffer).set(initial);
    return { ...root, type, region };
  }
}

/** Empty if the variable has no initializer. */
function initialBytes({ initializer }: Variable, type: Type): Uint8Array {
  const bytes = new Uint8Array(initializer ? explicitSize(type) : 0);
  const view = new DataView(bytes.buffer);
  if (initializer) leavesOf(type).forEach(({ offset, bitSize }, i) => writeBits(view, offset, bitSize, initializer[i]));
  return bytes;
}
