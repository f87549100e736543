/** Appends instructions to the function, sharing those that have no effect, and converts values between types. */
import { numericType, type NumberClass, type NumericType } from '@tepui/core';
import { isSmallFloat } from '@tepui/core/unstable';
import { encodeInt, FloatControls } from '@tepui/nir';
import { enumValue, type Enumerant, type Op } from '@tepui/spirv';
import type { Extended } from '../instructions/opcodes.js';
import type { Context } from '../module/context.js';
import { fastMathMask } from '../module/float-controls.js';
import type { ModuleBuilder } from '../module/module-builder.js';
import { NodeTable } from '../module/node-table.js';
import type { Node, Operand } from '../module/node.js';
import { shapeOf, type Types } from '../module/types.js';

/** One component of a value. */
export type Component = readonly [source: Node, index: number];

type Decoration = readonly [name: Enumerant<'Decoration'>, operand?: number];

const none: readonly Decoration[] = [];

export class Code {
  readonly module: ModuleBuilder;
  readonly types: Types;
  /** The `FloatControls` of the arithmetic that is being emitted. */
  controls = 0;
  private readonly shared = new NodeTable();

  constructor(readonly context: Context) {
    this.module = context.module;
    this.types = context.types;
  }

  /** An instruction that is left out if its result is not used. */
  append(op: Op, type: Node | undefined, operands: Operand[]): Node {
    const node = this.module.node(op, type, operands);
    node.location = this.context.location;
    this.module.code.push(node);
    return node;
  }

  effect(op: Op, operands: Operand[] = [], type?: Node): Node {
    return this.module.keep(this.append(op, type, operands));
  }

  /** An instruction whose result depends only on its operands, so that an earlier one serves. */
  pure(op: Op, type: Node, operands: Operand[]): Node {
    const mayDecorate = this.controls !== 0 || this.context.shader.info.fastMathFlags;
    const decorations = mayDecorate && type.numeric ? this.decorations(op, type.numeric) : none;
    const variant = decorations === none ? '' : decorations.join();
    let node = this.shared.find(op, type, operands, variant);
    if (!node) {
      node = this.append(op, type, operands);
      this.shared.add(node, variant);
      for (const [name, operand] of decorations) this.module.decorate(node, name, operand);
    }
    return node;
  }

  /** Set if the integer arithmetic that is being emitted is relaxed. The sign says how a result is extended. */
  get relaxedSign(): 'int' | 'uint' | undefined {
    if (this.controls & FloatControls.mediumInt) return 'int';
    return this.controls & FloatControls.mediumUint ? 'uint' : undefined;
  }

  private decorations(op: Op, shape: NumericType): readonly Decoration[] {
    if (shape.class === 'float') return arithmetic.has(op) ? this.floatDecorations(shape) : none;
    const isRelaxed = shape.class === this.relaxedSign && shape.bitSize === 32 && integerArithmetic.has(op);
    return isRelaxed ? [['RelaxedPrecision']] : none;
  }

  compute(op: Op, shape: NumericType, ...operands: Operand[]): Node {
    return this.pure(op, this.types.numeric(shape), operands);
  }

  extended(name: Extended, shape: NumericType, ...operands: Node[]): Node {
    return this.compute('ExtInst', shape, this.module.glsl, enumValue('GlslStd450', name), ...operands);
  }

  /** Runs `emit` for code that does not dominate what follows, and so shares nothing with it. */
  nested(emit: () => void): void {
    const mark = this.shared.size;
    emit();
    this.shared.truncate(mark);
  }

  /** The same bits as another class of number. */
  cast(node: Node, numberClass: NumberClass): Node {
    const { class: from, bitSize, rows } = node.shape;
    if (from === numberClass || from === 'bool') return node;
    const shape = shapeOf(numberClass, bitSize, rows);
    if (node.bits) return this.types.constant(shape, node.bits);
    if (node.op === 'Undef') return this.types.undefined(shape);
    if (node.op === 'Bitcast' && node.input(0).shape === shape) return node.input(0);
    return this.compute('Bitcast', shape, node);
  }

  /** For the many operands that may have either sign. */
  integer(node: Node, preferred: 'int' | 'uint' = 'int'): Node {
    return isFloat(node.shape.class) || node.bits ? this.cast(node, preferred) : node;
  }

  extract(composite: Node, index: number): Node {
    const { kind, base, rows } = composite.shape;
    if (kind === 'scalar') return composite;
    const shape = numericType(base, kind === 'matrix' ? rows : 1);
    if (composite.bits) return this.types.constant(shape, [composite.bits[index]]);
    if (composite.op === 'Undef') return this.types.undefined(shape);
    const from = origin([composite, index]);
    return from[0] === composite
      ? this.compute('CompositeExtract', shape, composite, index)
      : this.extract(from[0], from[1]);
  }

  components(node: Node): Component[] {
    const components: Component[] = [];
    for (let index = 0; index < node.shape.rows; index++) components.push([node, index]);
    return components;
  }

  /** A vector of `components`, which are all of one class, in as few instructions as can be. */
  gather(components: readonly Component[]): Node {
    if (components.length === 1) return this.extract(...components[0]);
    const direct = this.fromFewSources(components);
    if (direct) return direct;
    const origins = components.map(origin);
    const indirect = this.fromFewSources(origins);
    if (indirect) return indirect;
    const parts: Node[] = [];
    for (let i = 0; i < components.length;) {
      const [source] = components[i];
      const whole = isWhole(source, components.slice(i, i + source.shape.rows));
      parts.push(whole ? source : this.extract(...components[i]));
      i += whole ? source.shape.rows : 1;
    }
    return this.compute('CompositeConstruct', numericType(parts[0].shape.base, components.length), ...parts);
  }

  private floatDecorations({ bitSize }: NumericType): Decoration[] {
    const { controls, context } = this;
    const isExact = (controls & FloatControls.exact) !== 0;
    const decorations: Decoration[] = [];
    if (controls & FloatControls.mediump && bitSize === 32 && !isExact) decorations.push(['RelaxedPrecision']);
    if (!context.shader.info.fastMathFlags) return isExact ? [['NoContraction']] : decorations;
    const mask = fastMathMask(controls);
    if (mask !== fastMathMask(context.floatControls.get(bitSize) ?? 0)) decorations.push(['FPFastMathMode', mask]);
    return decorations;
  }

  /** A copy, a constant, or a shuffle of at most two vectors, of which one may be made of the constants. */
  private fromFewSources(components: readonly Component[]): Node | undefined {
    const first = components[0][0];
    if (isWhole(first, components)) return first;
    const sources: Node[] = [];
    let hasConstants = false;
    for (const component of components) {
      const source = component[0];
      if (source.bits) hasConstants = true;
      if (isFixed(component) || sources.includes(source)) continue;
      if (source.shape.rows === 1) return undefined;
      sources.push(source);
    }
    const shape = numericType(first.shape.base, components.length);
    if (hasConstants || sources.length === 0) {
      // Leave `vec4(v, 1.0)` to `OpCompositeConstruct`: unlike a shuffle, that needs no constant vector.
      const varying = components.filter((component) => !isFixed(component));
      if (sources.length > 1 || (sources.length === 1 && isWhole(sources[0], varying))) return undefined;
      const bits = components.map(([source, index]) => source.bits?.[index] ?? encodeInt(0, shape.bitSize));
      if (sources.length === 0) return this.types.constant(shape, bits);
      sources.push(this.types.constant(shape, bits));
    }
    if (sources.length > 2) return undefined;
    const left = sources[0];
    const operands: Operand[] = [left, sources[sources.length - 1]];
    components.forEach(([source, index], position) => {
      if (source.op === 'Undef') operands.push(0);
      else operands.push(source === left ? index : left.shape.rows + (source.bits ? position : index));
    });
    return this.pure('VectorShuffle', this.types.numeric(shape), operands);
  }
}

export function isFloat(numberClass: NumberClass): boolean {
  return numberClass === 'float' || isSmallFloat(numberClass);
}

function isFixed(component: Component): boolean {
  return component[0].bits !== undefined || component[0].op === 'Undef';
}

// prettier-ignore
const arithmetic: ReadonlySet<Op> = new Set([
  'FNegate', 'FAdd', 'FSub', 'FMul', 'FDiv', 'FMod', 'FRem', 'Dot', 'VectorTimesScalar', 'ExtInst',
]);

// prettier-ignore
const integerArithmetic: ReadonlySet<Op> = new Set([
  'SNegate', 'IAdd', 'ISub', 'IMul', 'SDiv', 'UDiv', 'SMod', 'SRem', 'UMod', 'Not', 'BitwiseAnd', 'BitwiseOr', 'BitwiseXor',
  'ShiftLeftLogical', 'ShiftRightLogical', 'ShiftRightArithmetic',
]);

function isWhole(source: Node, components: readonly Component[]): boolean {
  if (components.length !== source.shape.rows) return false;
  return components.every((component, i) => component[0] === source && component[1] === i);
}

/** Where a component comes from, looking through the instructions that only move components. */
export function origin(start: Component): Component {
  let node = start[0];
  let index = start[1];
  while (node.shape.kind !== 'matrix') {
    let part = 0;
    if (node.op === 'VectorShuffle' || node.op === 'CompositeConstruct') {
      if (node.op === 'VectorShuffle') index = node.operands[2 + index] as number;
      for (; index >= node.input(part).shape.rows; part++) index -= node.input(part).shape.rows;
    } else if (node.op === 'CompositeExtract' && node.input(0).type?.numeric?.kind === 'vector') {
      index = node.operands[1] as number;
    } else {
      break;
    }
    node = node.input(part);
  }
  return node === start[0] ? start : [node, index];
}
