import { memberType, typeName, type BitSize, type Type } from '@tepui/core';
import type { SystemValue } from '../ir/builtins.js';
import type { NirFunction } from '../ir/control-flow.js';
import { createInstr, type CallInstr, type DerefInfo, type DerefInstr } from '../ir/instr.js';
import type { IntrinsicInstr, TexInstr, Value } from '../ir/instr.js';
import { fullMask, valueShape } from '../ir/query.js';
import { createVariable, type Variable } from '../ir/variable.js';
import type { IndexValue } from '../ops/indices.js';
import type { IntrinsicOp } from '../ops/intrinsic-op.js';
import { intrinsics, type Intrinsic } from '../ops/intrinsics.js';
import { texDefaults, texSources, type TexInfo, type TexOp, type TexSource } from '../ops/texture.js';
import { AluBuilder } from './alu-builder.js';

type SomeIndices = Partial<Record<string, IndexValue>>;

/** A value for each of these sources. */
export type ValuesFor<Sources> = Sources extends readonly [infer First, ...infer Rest]
  ? First extends `${string}...`
    ? readonly Value[]
    : First extends `${string}?`
      ? readonly [] | readonly [Value, ...ValuesFor<Rest>]
      : readonly [Value, ...ValuesFor<Rest>]
  : Sources extends readonly []
    ? readonly []
    : readonly Value[];

/** Makes the type checker compare a tuple's length with the opcode's sources. A plain array is checked at run time. */
export type Fitting<Given extends readonly Value[], Op extends IntrinsicOp> = number extends Given['length']
  ? Given
  : Given & ValuesFor<Op['signature']>;

/** Builds instructions and control flow at a cursor. */
export class Builder extends AluBuilder {
  /**
   * `components` and `bitSize` give the result's shape where the opcode leaves it open. An index that is not given has
   * its default, but a `writeMask` covers the whole `value` source. Indices that the opcode lacks are left out, so
   * that those of a related instruction can be passed on.
   */
  intrinsic<Op extends IntrinsicOp>(
    op: readonly [] extends ValuesFor<Op['signature']> ? Op : never,
  ): IntrinsicInstr<Op>;
  intrinsic<Op extends IntrinsicOp, const Given extends readonly Value[]>(
    op: Op,
    sources: Fitting<Given, Op>,
    indices?: Partial<Op['indices']>,
    components?: number,
    bitSize?: BitSize,
  ): IntrinsicInstr<Op>;
  intrinsic(op: IntrinsicOp, sources: readonly Value[] = [], given?: object, components = 1, bitSize: BitSize = 32) {
    if (sources.length < op.requiredSources || sources.length > op.mostSources) {
      throw new RangeError(
        `${op.name} takes ${op.signature.join(', ') || 'no sources'}, but is given ${sources.length}`,
      );
    }
    const defaults = op.indices as SomeIndices;
    const indices = given as SomeIndices | undefined;
    const masksAll = indices?.writeMask === undefined && defaults.writeMask !== undefined;
    if (!indices && !masksAll) return buildIntrinsic(this, op, sources, defaults, components, bitSize);
    const data: SomeIndices = {};
    for (const name in defaults) data[name] = indices?.[name] ?? defaults[name];
    if (masksAll) data.writeMask = fullMask(sources[op.sources.indexOf('value')].components);
    return buildIntrinsic(this, op, sources, data, components, bitSize);
  }

  /** Reads a system value by its own intrinsic. */
  systemValue(name: SystemValue): Value {
    return this.intrinsic(intrinsics[`load_${name}`]);
  }

  /** A texture instruction. What `info` leaves out is that of a plain 2D float texture. */
  tex(
    op: TexOp,
    sources: Partial<Record<TexSource, Value>>,
    info: Partial<Omit<TexInfo, 'sources'>>,
    components: number,
    bitSize: BitSize = 32,
  ): TexInstr {
    const names: TexSource[] = [];
    const data: TexInfo = {
      dim: info.dim ?? texDefaults.dim,
      arrayed: info.arrayed ?? texDefaults.arrayed,
      multisampled: info.multisampled ?? texDefaults.multisampled,
      type: info.type ?? texDefaults.type,
      component: info.component ?? texDefaults.component,
      gatherOffsets: info.gatherOffsets ?? texDefaults.gatherOffsets,
      sparse: info.sparse ?? texDefaults.sparse,
      access: info.access ?? texDefaults.access,
      sources: names,
    };
    const instr = createInstr('tex', op, data, components, bitSize);
    for (const name of texSources) {
      const value = sources[name];
      if (value) instr.setSrc(names.push(name) - 1, value);
    }
    instr.controls = this.controls;
    return this.insert(instr);
  }

  /** Every argument is passed by reference. */
  call(callee: NirFunction, args: readonly DerefInstr[]): CallInstr {
    const instr = createInstr('call', null, callee, 0, 32);
    args.forEach((arg, i) => instr.setSrc(i, arg));
    return this.insert(instr);
  }

  /** A new local variable of the function. */
  local(name: string, type: Type): Variable {
    return this.fn.addLocal(createVariable(name, type, 'local'));
  }

  derefVar(variable: Variable): DerefInstr {
    return this.deref('var', { type: variable.type, mode: variable.mode, variable, field: 0 });
  }

  /** An element of an array, a column of a matrix, or a component of a vector. */
  derefArray(parent: DerefInstr, index: Value): DerefInstr {
    const { type, mode, variable } = parent.data;
    return this.deref('array', { type: memberType(type), mode, variable, field: 0 }, parent, index);
  }

  derefStruct(parent: DerefInstr, field: number): DerefInstr {
    const { type, mode, variable } = parent.data;
    return this.deref('struct', { type: memberType(type, field), mode, variable, field }, parent);
  }

  /** A field, element, column or component, by its constant position. */
  derefMember(parent: DerefInstr, index: number): DerefInstr {
    return parent.data.type.kind === 'struct'
      ? this.derefStruct(parent, index)
      : this.derefArray(parent, this.int(index));
  }

  /** What a 64-bit device address points to. `type` has an explicit layout. */
  derefCast(address: Value, type: Type): DerefInstr {
    return this.deref('cast', { type, mode: 'global', variable: null, field: 0 }, address);
  }

  /** Takes from `parent` the step that the array or struct deref `step` takes from its own. */
  derefFollower(parent: DerefInstr, step: DerefInstr): DerefInstr {
    return step.op === 'struct' ? this.derefStruct(parent, step.data.field) : this.derefArray(parent, step.src(1));
  }

  /** `access` adds to what the variable and the fields on the way declare. */
  load(deref: DerefInstr, access = 0): Intrinsic<'load_deref'> {
    const shape = valueShape(deref.data.type);
    if (!shape) throw new TypeError(`a ${typeName(deref.data.type)} cannot be loaded whole`);
    const indices = access === 0 ? intrinsics.load_deref.indices : { access };
    return buildIntrinsic(this, intrinsics.load_deref, [deref], indices, shape.components, shape.bitSize);
  }

  /** `value` has all the components of the type, whatever the mask. */
  store(deref: DerefInstr, value: Value, writeMask = fullMask(value.components), access = 0): Intrinsic<'store_deref'> {
    return buildIntrinsic(this, intrinsics.store_deref, [deref, value], { writeMask, access }, 0, 32);
  }

  /** Copies a value of any type. The two sides may differ in layout. */
  copy(destination: DerefInstr, source: DerefInstr): Intrinsic<'copy_deref'> {
    return this.intrinsic(intrinsics.copy_deref, [destination, source]);
  }

  loadVar(variable: Variable): Intrinsic<'load_deref'> {
    return this.load(this.derefVar(variable));
  }

  storeVar(variable: Variable, value: Value, writeMask?: number): Intrinsic<'store_deref'> {
    return this.store(this.derefVar(variable), value, writeMask);
  }

  private deref(op: DerefInstr['op'], info: DerefInfo, parent?: Value, index?: Value): DerefInstr {
    const instr = createInstr('deref', op, info, 1, 32);
    if (parent) instr.setSrc(0, parent);
    if (index) instr.setSrc(1, index);
    return this.insert(instr);
  }
}

/** `Builder.intrinsic` for a hot path. `indices` are exactly those that the opcode declares, and are not copied. */
export function buildIntrinsic<Op extends IntrinsicOp>(
  b: Builder,
  op: Op,
  sources: readonly Value[],
  indices: NoInfer<Op['indices']>,
  components: number,
  bitSize: BitSize,
): IntrinsicInstr<Op> {
  const { result } = op;
  const instr = createInstr('intrinsic', op, indices, result ? result[0] || components : 0, result?.[1] || bitSize);
  for (let i = 0; i < sources.length; i++) instr.setSrc(i, sources[i]);
  instr.controls = b.controls;
  return b.insert(instr) as IntrinsicInstr<Op>;
}
