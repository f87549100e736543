/** What each kind of instruction must satisfy on its own. A rule returns what is wrong, if anything is. */
import { coordinateCount, memberCount, sameType, typeName, type Type } from '@tepui/core';
import type {
  AluInstr,
  CallInstr,
  ConstInstr,
  DerefInstr,
  Instr,
  IntrinsicInstr,
  TexInstr,
  Value,
} from '../ir/instr.js';
import { componentsRead, fullMask, ownBitSize, texSource, valueShape } from '../ir/query.js';
import { swizzleChannel } from '../ir/swizzle.js';
import { intrinsics } from '../ops/intrinsics.js';

type Complaint = string | undefined;

export function shapeText({ bitSize, components }: Pick<Value, 'bitSize' | 'components'>): string {
  return `${bitSize}x${components}`;
}

export function checkInstr(instr: Instr): Complaint {
  switch (instr.kind) {
    case 'alu':
      return checkAlu(instr);
    case 'intrinsic':
      return checkIntrinsic(instr) ?? checkDerefAccess(instr);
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

/** The shape that a source of this name has in every intrinsic. Interpolation's `offset` is the exception. */
const sourceShapes = new Map([
  ['offset', '32x1'],
  ['address', '64x1'],
  ['condition', '1x1'],
  ['vertex', '32x1'],
  ['lane', '32x1'],
]);
const derefSources = ['deref', 'destination', 'source'];

/**
 * What a resource source must lead to, while it is a deref. Afterwards it is a handle, in a form that the target chose.
 */
const resourceSources = new Map<string, readonly Type['kind'][]>([
  ['buffer', ['struct']],
  ['image', ['image']],
  ['texture', ['image']],
  ['sampler', ['image', 'sampler']],
]);

function checkSourceKind(op: string, name: string, source: Value): Complaint {
  const wantsDeref = derefSources.includes(name);
  if (source.kind !== 'deref') return wantsDeref ? `the ${name} of ${op} must be a deref` : undefined;
  const kinds = resourceSources.get(name);
  if (!kinds) return wantsDeref ? undefined : `the ${name} of ${op} must not be a deref`;
  const { type } = source.data;
  return kinds.includes(type.kind) ? undefined : `the ${name} of ${op} cannot be a ${typeName(type)}`;
}

function checkIntrinsic(instr: IntrinsicInstr): Complaint {
  const { op, data, srcCount } = instr;
  if (srcCount < op.requiredSources || srcCount > op.sources.length) {
    return `${op.name} takes ${op.sources.join(', ') || 'no sources'}`;
  }
  const [components, bitSize] = op.result ?? [0, 0];
  const fits = op.result
    ? instr.components > 0 && instr.components === (components || instr.components)
    : instr.components === 0;
  if (!fits || instr.bitSize !== (bitSize || instr.bitSize)) {
    return `${op.name} cannot give a ${shapeText(instr)} result`;
  }
  const stray = Object.keys(data).find((key) => !(key in op.indices));
  if (stray) return `${op.name} has no index '${stray}'`;
  const absent = Object.keys(op.indices).find((key) => typeof data[key] !== typeof op.indices[key]);
  if (absent) return `index '${absent}' of ${op.name} must be a ${typeof op.indices[absent]}`;

  for (let index = 0; index < srcCount; index++) {
    const [name, source] = [op.sources[index], instr.src(index)];
    const shape = op.name.endsWith('at_offset') && name === 'offset' ? '32x2' : sourceShapes.get(name);
    if (shape && shape !== shapeText(source)) {
      return `the ${name} of ${op.name} must be ${shape}, not ${shapeText(source)}`;
    }
    const complaint = checkSourceKind(op.name, name, source);
    if (complaint) return complaint;
    const isMasked = name === 'value' && 'writeMask' in data;
    if (isMasked && (data.writeMask === 0 || data.writeMask > fullMask(source.components))) {
      return `the write mask of ${op.name} does not fit its value`;
    }
  }
  if (!('atomic' in op.indices) || !op.sources.includes('compare')) return undefined;
  const operands = data.atomic === 'cmpxchg' ? 2 : ['read', 'inc', 'pre-dec', 'post-dec'].includes(data.atomic) ? 0 : 1;
  return srcCount === op.sources.length - 2 + operands ? undefined : `atomic ${data.atomic} takes ${operands} operands`;
}

function checkDerefAccess(instr: IntrinsicInstr): Complaint {
  const { op } = instr;
  const [deref, other] = instr.sources() as (Value | undefined)[];
  if (deref?.kind !== 'deref') return undefined;
  const { type } = deref.data;
  if (op === intrinsics.copy_deref && other?.kind === 'deref') {
    const alike = type.kind === other.data.type.kind && memberCount(type) === memberCount(other.data.type);
    return alike ? undefined : `cannot copy a ${typeName(other.data.type)} to a ${typeName(type)}`;
  }
  const yieldsContents = op === intrinsics.load_deref || op === intrinsics.deref_atomic;
  if (!yieldsContents && op !== intrinsics.store_deref) return undefined;
  const value = yieldsContents ? instr : other;
  const shape = valueShape(type);
  if (!value || (shape && shapeText(shape) === shapeText(value))) return undefined;
  return `${op.name} of a ${typeName(type)} cannot have a ${shapeText(value)} value`;
}

const texNeeds: Partial<Record<string, string[]>> = {
  txb: ['bias'],
  txl: ['lod'],
  txd: ['ddx', 'ddy'],
  txf_ms: ['sample'],
};

function checkTex(instr: TexInstr): Complaint {
  const { op, data } = instr;
  if (data.sources.length !== instr.srcCount || instr.components === 0) return `malformed ${op}`;
  const isQuery = ['txs', 'query_levels', 'texture_samples'].includes(op);
  const missing = ['texture', ...(isQuery ? [] : ['coord']), ...(texNeeds[op] ?? [])].find(
    (name) => !data.sources.some((source) => source === name),
  );
  if (missing) return `${op} needs a ${missing} source`;
  const misused = data.sources.map((name, index) => checkSourceKind(op, name, instr.src(index))).find(Boolean);
  if (misused) return misused;
  const coord = texSource(instr, 'coord');
  // Lowering may have turned a cube's direction and layer into face coordinates.
  if (!coord || data.dim === 'cube') return undefined;
  const wanted = coordinateCount(data.dim) + (data.arrayed && op !== 'lod' ? 1 : 0);
  return coord.components === wanted ? undefined : `the coord of this ${op} must have ${wanted} components`;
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
