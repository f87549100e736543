/** Instructions that a shader carries verbatim, and debug printing. */
import { type NumberClass } from '@tepui/core';
import { asDeref, type Intrinsic, type Value } from '@tepui/nir';
import { operandSources, operandWords, specExpressionOf } from '@tepui/nir/unstable';
import { enumValue } from '@tepui/spirv';
import { hasResult, opWithNumber } from '@tepui/spirv/unstable';
import type { Emitter } from '../function/emitter.js';
import { markNonUniform, placeOf, pointerTo, variableNode } from '../function/pointers.js';
import type { Node, Operand } from '../module/node.js';
import { shapeOf } from '../module/types.js';
import { constantOf, numberOf } from '../module/verbatim.js';
import { loadHandle, withoutSampler } from './image-operands.js';
import type { Intrinsics } from './intrinsic.js';
import { memoryScope } from './memory-model.js';
import { sampledImage } from './sampling.js';

type Verbatim = Intrinsic<'spirv_instruction' | 'spirv_value'>;

/** The instruction may want a constant, so what is made of specialization constants stays one. */
function valueOperand(e: Emitter, value: Value, type: NumberClass): Node {
  const mayBeSpecialized = value.components === 1 && value.kind === 'alu' && value.op.result.type !== 'float';
  const expression = mayBeSpecialized && type !== 'float' ? specExpressionOf(value, 0) : undefined;
  return expression ? constantOf(e.context, type, expression) : e.value(value, type);
}

function operandOf(e: Emitter, word: string, [first, second, third]: Value[], access: number, result?: Node): Operand {
  switch (word) {
    case 'pointer':
      return pointerTo(e, placeOf(e, asDeref(first), access));
    case 'object':
      return loadHandle(e, first, access).node;
    case 'image':
      return withoutSampler(e, loadHandle(e, first, access));
    case 'sampled':
      return sampledImage(e, access, first, second);
    case 'texel': {
      const place = placeOf(e, asDeref(first), access);
      const type = e.types.pointer('Image', result ?? place.target.input(0));
      const texel = e.append('ImageTexelPointer', type, [pointerTo(e, place), e.index(second), e.index(third)]);
      return place.nonUniform ? markNonUniform(e, texel) : texel;
    }
    default:
      return operandSources.has(word) ? valueOperand(e, first, word as NumberClass) : Number(word);
  }
}

const voidType = (e: Emitter): Node => e.module.unique('TypeVoid', undefined, []);

function emit(e: Emitter, instr: Verbatim, valueType?: Node): Node {
  const { instructionSet, opcode, access } = instr.data;
  const sources = instr.sources();
  if (opcode === 'Nop') {
    for (const source of sources) {
      const variable = source.kind === 'deref' && source.data.variable;
      if (variable) e.module.keep(variableNode(e, variable));
    }
    return voidType(e);
  }
  const words = operandWords(instr.data);
  const destination = words[0] === 'result' ? placeOf(e, asDeref(sources.splice(0, 1)[0])) : undefined;
  const type = valueType ?? destination?.target;
  const operands = words
    .slice(destination ? 1 : 0)
    .map((word) => operandOf(e, word, sources.splice(0, operandSources.get(word)?.length ?? 0), access, type));
  const op = instructionSet ? 'ExtInst' : opWithNumber(numberOf('Op', opcode));

  // A vendor's atomic function has the scope that ours have, which depends on the memory model.
  const scope = op.startsWith('Atomic') && !e.context.shader.info.spirv?.intrinsics ? operands.at(1) : undefined;
  if (typeof scope === 'object' && scope.bits?.[0] === enumValue('Scope', 'Device'))
    operands[1] = memoryScope(e, 'device');
  if (instructionSet) operands.unshift(e.module.instructionSet(instructionSet), numberOf('GlslStd450', opcode));
  const node = e.append(op, type ?? (hasResult(op) ? voidType(e) : undefined), operands);
  if (destination) e.effect('Store', [pointerTo(e, destination), node]);
  return valueType ? node : e.module.keep(node);
}

export const verbatimInstructions: Intrinsics = {
  spirv_instruction: emit,
  spirv_value: (e, instr) => emit(e, instr, e.types.numeric(shapeOf(instr.data.type, instr.bitSize, instr.components))),
  debug_printf: (e, instr) => {
    const values = operandWords(instr.data).map((type, i) => e.value(instr.src(i), type as NumberClass));
    const set = e.module.instructionSet('NonSemantic.DebugPrintf');
    return e.effect('ExtInst', [set, 1, e.module.string(instr.data.text), ...values], voidType(e));
  },
};
