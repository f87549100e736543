/** What each kind of instruction must satisfy on its own. A rule returns what is wrong, if anything is. */
import { withoutArrays } from '@tepui/core';
import { sameType } from '@tepui/core/unstable';
import type { AluInstr, CallInstr, ConstInstr, DerefInstr, Instr } from '../ir/instr.js';
import { componentsRead, ownBitSize } from '../ir/query.js';
import { swizzleChannel } from '../ir/swizzle.js';
import { shapeText, type Complaint } from './complaint.js';
import { checkIntrinsic } from './intrinsic-rules.js';
import { checkTex } from './texture-rules.js';

export function checkInstr(instr: Instr): Complaint {
  switch (instr.kind) {
    case 'alu':
      return checkAlu(instr);
    case 'intrinsic':
      return checkIntrinsic(instr);
    case 'tex':
      return checkTex(instr);
    case 'const':
      return checkConst(instr);
    case 'deref':
      return checkDeref(instr);
    case 'call':
      return checkCall(instr);
    case 'phi':
      return instr.sources().every((source) => shapeText(source) === shapeText(instr) && source.kind !== 'deref')
        ? undefined
        : 'the sources of a phi must be values of its own shape';
    default:
      return undefined;
  }
}

function checkAlu(instr: AluInstr): Complaint {
  const { op, components } = instr;
  if (instr.srcCount !== op.sources.length) return `${op.name} takes ${op.sources.length} sources`;
  if (components < 1 || components > 4 || components !== (op.result.components || components)) {
    return `${op.name} cannot have ${components} components`;
  }
  const own = ownBitSize(instr);
  if (instr.bitSize !== (op.result.bitSize || own)) {
    return `the result of ${op.name} must have ${op.result.bitSize || own} bits`;
  }
  for (const [index, operand] of op.sources.entries()) {
    const source = instr.src(index);
    const bitSize = operand.bitSize || own;
    if (source.kind === 'deref') return `source ${index} of ${op.name} is a deref`;
    if (source.bitSize !== bitSize) {
      return `source ${index} of ${op.name} must have ${bitSize} bits, not ${source.bitSize}`;
    }
    if (operand.type === 'float' && bitSize < 16) return `there are no ${bitSize}-bit floats`;
    if (operand.type !== 'float' && bitSize === 64 && !op.wide) return `${op.name} is not defined on 64 bits`;
    for (let channel = 0; channel < componentsRead(instr, index); channel++) {
      if (swizzleChannel(instr.swizzle(index), channel) < source.components) continue;
      return `source ${index} of ${op.name} reads past its ${source.components} components`;
    }
  }
  return undefined;
}

function checkConst({ data, components, bitSize }: ConstInstr): Complaint {
  if (data.length !== components || components === 0) {
    return `a constant of ${components} components has ${data.length}`;
  }
  const fits = data.every(
    (bits) => typeof bits === (bitSize === 64 ? 'bigint' : 'number') && bits >= 0 && bits < 2 ** bitSize,
  );
  return fits && data.every((bits) => typeof bits === 'bigint' || Number.isInteger(bits))
    ? undefined
    : `a constant does not hold ${bitSize} zero-extended bits`;
}

function checkDeref(instr: DerefInstr): Complaint {
  const { op, data } = instr;
  if (op === 'var') {
    const isBlock =
      data.mode === 'ubo' || data.mode === 'ssbo' || data.mode === 'push-constant' || data.variable?.sharedBlock;
    if (isBlock && withoutArrays(data.type).kind !== 'struct') return `a ${data.mode} variable must be a structure`;
    if (data.variable?.sharedBlock && data.mode !== 'shared') return `a ${data.mode} variable cannot be a shared block`;
    const agrees = data.variable?.mode === data.mode && sameType(data.variable.type, data.type);
    return agrees ? undefined : 'a deref disagrees with its variable on mode or type';
  }
  const parent = instr.src(0);
  if (op === 'cast') return shapeText(parent) === '64x1' ? undefined : 'a cast takes a 64-bit address';
  if (parent.kind !== 'deref' || parent.data.variable !== data.variable || parent.data.mode !== data.mode) {
    return 'a deref disagrees with its parent on mode or variable';
  }
  const index = op === 'array' ? instr.src(1) : undefined;
  return !index || (index.components === 1 && index.bitSize > 1 && index.kind !== 'deref')
    ? undefined
    : 'an index must be a scalar integer';
}

function checkCall(instr: CallInstr): Complaint {
  const { params, name } = instr.data;
  const valid = instr.srcCount === params.length && instr.sources().every((source) => source.kind === 'deref');
  return valid ? undefined : `'${name}' takes ${params.length} derefs`;
}
