/** Calls and variables that pass to SPIR-V verbatim. */
import { Access, CompileError, type SpirvAnnotation } from '@tepui/core';
import { asDeref, type Shader, type Value } from '@tepui/nir';
import {
  buildVerbatim,
  declareVerbatim,
  isKeptVerbatim,
  keepVariable,
  union,
  type VerbatimOperand,
} from '@tepui/nir/unstable';
import type { SpirvInstruction, SpirvOperand } from '../builtins/functions/signature.js';
import { vendorBuiltin } from '../builtins/vendor-variables.js';
import type { BuiltinCall, Expression, GlslShader } from '../ir/index.js';
import { resourceOf } from './builtins/resources.js';
import type { FunctionContext } from './context.js';
import { evaluateInto, evaluateOne } from './expressions.js';
import { applyFloatModes } from './float-modes.js';
import { placeOf, scalarDeref } from './places.js';

const unsupported = (what: string, { location }: Expression) =>
  CompileError.of('unsupported', `${what} is not supported`, location);

class Operands {
  access = 0;

  constructor(
    private readonly cx: FunctionContext,
    private readonly call: BuiltinCall,
  ) {}

  of(operand: SpirvOperand): VerbatimOperand {
    const { cx, call } = this;
    if ('literal' in operand) return [String(operand.literal)];
    if ('constant' in operand) return ['uint', cx.b.constant(operand.constant, 32)];
    const node = call.operands[operand.argument];
    const { demand } = call.signature.parameters[operand.argument];
    const { type } = node;
    if (demand === 'word' && node.kind === 'constant') return [String(node.value[0])];
    if (demand === 'reference' || demand === 'memory' || demand === 'interpolant') return this.reference(node);
    if (type.kind === 'scalar' || type.kind === 'vector') return [type.class, evaluateOne(cx, node)];
    if (type.kind === 'pointer') return ['pointer', cx.b.derefCast(evaluateOne(cx, node), type.target())];
    if (type.kind === 'image') return this.image(node, operand);
    if (type.kind === 'sampler' || type.kind === 'abstract') return ['object', this.place(node).deref];
    // The copy has no layout, and nothing that later arguments do can change it.
    const copy = cx.temporary('operand', type);
    evaluateInto(cx, copy, node);
    return ['object', copy];
  }

  private place(node: Expression) {
    const place = placeOf(this.cx, node);
    this.access |= place.access & Access.nonUniform;
    return place;
  }

  private reference(node: Expression): VerbatimOperand {
    const place = this.place(node);
    if (place.deref.data.mode === 'system-value') throw unsupported('passing this built-in by reference', node);
    return ['pointer', node.type.kind === 'scalar' ? scalarDeref(this.cx.b, place) : place.deref];
  }

  private image(node: Expression, { as, marks = [] }: Extract<SpirvOperand, { argument: number }>): VerbatimOperand {
    const { cx, call } = this;
    const { type, image, sampler, access } = resourceOf(cx, node);
    this.access |= access & Access.nonUniform;
    marks.forEach((name, i) => mark(i === 0 ? image : sampler, { name }, node));
    if (as !== 'texel')
      return as !== 'image' && type.usage === 'combined' ? ['sampled', image, sampler] : ['image', image];
    const sample = type.multisampled ? evaluateOne(cx, call.operands[2]) : cx.b.int(0);
    return ['texel', image, evaluateOne(cx, call.operands[1]), sample];
  }
}

/** Decorates the variable that an argument is, or is an element of. */
function mark(deref: Value, decoration: SpirvAnnotation, node: Expression): void {
  const { variable } = asDeref(deref).data;
  if (!variable || variable.mode === 'param') throw unsupported('a parameter in this place', node);
  variable.spirv = { ...variable.spirv, decorations: union(variable.spirv?.decorations, [decoration]) };
}

/** Gives the result, or a deref of it if it is no scalar or vector. `release` runs once the arguments are ready. */
export function callVerbatim(
  cx: FunctionContext,
  call: BuiltinCall,
  { instructionSet, opcode, operands, needs }: SpirvInstruction,
  release?: () => void,
): Value | undefined {
  const { returnType } = call.signature;
  if (returnType.kind === 'pointer') throw unsupported('a buffer reference as the result of an instruction', call);
  const builder = new Operands(cx, call);
  const given = operands.map((operand) => builder.of(operand));
  release?.();
  declareVerbatim(cx.b.fn.shader.info, needs);
  return buildVerbatim(cx.b, { instructionSet, opcode, access: builder.access }, given, returnType);
}

/** Declares what a shader's verbatim variables need, and keeps those that optimisation could otherwise remove. */
export function finishVerbatim({ variables, language }: GlslShader, shader: Shader): void {
  if (language.api !== 'vulkan') return;
  for (const { builtin, name } of variables) {
    const needs = builtin && vendorBuiltin(name)?.needs;
    if (needs) declareVerbatim(shader.info, needs);
  }
  if (!shader.info.spirv) return;
  applyFloatModes(shader);
  for (const variable of shader.variables) {
    if (!isKeptVerbatim(variable)) continue;
    if (variable.mode === 'private') {
      variable.spirv = { storageClass: 'Private', ...variable.spirv };
      // Its qualifiers are decorations. A private variable that is `readonly` would be taken for a constant.
      variable.access &= Access.volatile;
    }
    keepVariable(shader.entry, variable);
  }
  for (const fn of shader.functions) for (const local of fn.locals) if (local.spirv) keepVariable(fn, local);
}
