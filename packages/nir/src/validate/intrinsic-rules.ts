/** What an intrinsic's sources, result and indices must be like. */
import { memberCount, typeName, type Type } from '@tepui/core';
import { isOpaque, sameType } from '@tepui/core/unstable';
import type { DerefInstr, IntrinsicInstr, Value } from '../ir/instr.js';
import { hasIndex, indicesOf, isOneOf } from '../ir/narrow.js';
import { fullMask, valueShape } from '../ir/query.js';
import type { IntrinsicOp } from '../ops/intrinsic-op.js';
import { intrinsics } from '../ops/intrinsics.js';
import { operandSources, operandWords, verbatimIntrinsics } from '../ops/verbatim.js';
import { shapeText, type Complaint } from './complaint.js';
import { cooperativeFault } from './cooperative-rules.js';
import { checkRayIntrinsic } from './ray-rules.js';

export function checkIntrinsic(instr: IntrinsicInstr): Complaint {
  return (
    checkSignature(instr) ??
    checkOperandList(instr) ??
    checkPayload(instr) ??
    checkDerefTarget(instr) ??
    checkRayIntrinsic(instr) ??
    checkCooperative(instr) ??
    checkDerefAccess(instr)
  );
}

function checkCooperative(instr: IntrinsicInstr): Complaint {
  const fault = instr.op.needs && cooperativeFault(instr);
  return fault && `in ${instr.op.name}, ${fault}`;
}

/** The shape that a source of this name has, unless its opcode's row gives another. */
const sourceShapes = new Map([
  ['offset', '32x1'],
  ['address', '64x1'],
  ['condition', '1x1'],
  ['vertex', '32x1'],
  ['lane', '32x1'],
  ['cluster', '32x1'],
  ['index', '32x1'],
  ['element', '32x1'],
  ['barycentric', '32x2'],
  ['code', '32x1'],
  ['sample', '32x1'],
  ['lod', '32x1'],
]);

/** The shape that a source must have, if there is a rule. */
function wantedShape(instr: IntrinsicInstr, name: string, source: Value): string | undefined {
  const { op } = instr;
  const own = op.shapes[name];
  if (own) return shapeText({ components: own[0] || source.components, bitSize: own[1] || source.bitSize });
  // Atomics, derivatives, shuffles and reductions give the shape that they take.
  const isPassedOn =
    name === 'value' ? op.convergent && op.result?.[0] === 0 : ['data', 'compare', 'default'].includes(name);
  return isPassedOn && op.result ? shapeText(instr) : sourceShapes.get(name);
}

const derefSources = ['deref', 'destination', 'source'];

/**
 * What a resource source must lead to, while it is a deref. Afterwards it is a handle, in a form that the target chose.
 */
const resourceSources = new Map<string, readonly Type['kind'][]>([
  ['buffer', ['struct']],
  ['image', ['image']],
  ['texture', ['image']],
  ['structure', ['abstract']],
  ['sampler', ['image', 'sampler']],
]);

export function checkSourceKind(op: string, name: string, source: Value, derefs?: readonly string[]): Complaint {
  const wantsDeref = derefSources.includes(name) || derefs?.includes(name);
  if (source.kind !== 'deref') return wantsDeref ? `the ${name} of ${op} must be a deref` : undefined;
  const { type, mode } = source.data;
  if (isOpaque(type) && type.kind !== 'abstract' && mode !== 'uniform' && mode !== 'param')
    return `a ${typeName(type)} must be a uniform`;
  const kinds = resourceSources.get(name);
  if (!kinds) return wantsDeref ? undefined : `the ${name} of ${op} must not be a deref`;
  return kinds.includes(type.kind) ? undefined : `the ${name} of ${op} cannot be a ${typeName(type)}`;
}

function checkSignature(instr: IntrinsicInstr): Complaint {
  const { op, srcCount } = instr;
  if (srcCount < op.requiredSources || srcCount > op.mostSources) {
    return `${op.name} takes ${op.sources.join(', ') || 'no sources'}`;
  }
  const [components, bitSize] = op.result ?? [0, 0];
  const fits = op.result
    ? instr.components > 0 && instr.components === (components || instr.components)
    : instr.components === 0;
  if (!fits || instr.bitSize !== (bitSize || instr.bitSize)) {
    return `${op.name} cannot give a ${shapeText(instr)} result`;
  }
  const data = indicesOf(instr);
  const stray = Object.keys(data).find((key) => !(key in op.indices));
  if (stray) return `${op.name} has no index '${stray}'`;
  const absent = Object.entries<unknown>({ ...op.indices }).find(([key, usual]) => typeof data[key] !== typeof usual);
  if (absent) return `index '${absent[0]}' of ${op.name} must be a ${typeof absent[1]}`;

  const named = op.mostSources === Infinity ? Math.min(srcCount, op.sources.length - 1) : srcCount;
  for (let index = 0; index < named; index++) {
    const [name, source] = [op.sources[index], instr.src(index)];
    const shape = wantedShape(instr, name, source);
    if (shape && shape !== shapeText(source)) {
      return `the ${name} of ${op.name} must be ${shape}, not ${shapeText(source)}`;
    }
    const complaint = checkSourceKind(op.name, name, source, op.derefs);
    if (complaint) return complaint;
    const mask = name === 'value' && hasIndex(instr, 'writeMask') ? instr.data.writeMask : 1;
    if (mask === 0 || mask > fullMask(source.components)) {
      return `the write mask of ${op.name} does not fit its value`;
    }
  }
  if (!hasIndex(instr, 'atomic') || !op.sources.includes('compare')) return undefined;
  const { atomic } = instr.data;
  const operands = atomic === 'cmpxchg' ? 2 : ['read', 'inc', 'pre-dec', 'post-dec'].includes(atomic) ? 0 : 1;
  return srcCount === op.sources.length - 2 + operands ? undefined : `atomic ${atomic} takes ${operands} operands`;
}

const listingOperands = Object.values(verbatimIntrinsics);

function checkOperandList(instr: IntrinsicInstr): Complaint {
  if (!isOneOf(instr, listingOperands)) return undefined;
  const prints = instr.op === intrinsics.debug_printf;
  const wanted = operandWords(instr.data).flatMap((word) => {
    if (/^\d+$/.test(word) && !prints) return [];
    return operandSources.get(word)?.filter((kind) => kind === 'value' || !prints) ?? [word];
  });
  const given = instr.sources().map(({ kind, components }) => (kind === 'deref' ? kind : components <= 4 && 'value'));
  return wanted.join() === given.join() ? undefined : `the sources of ${instr.op.name} do not fit its operands`;
}

type PayloadRule = readonly [applies: (op: IntrinsicOp) => boolean, holds: (payload: Value) => boolean, what: string];

const isAddressed = ({ sources }: IntrinsicOp) => sources.some((name) => ['offset', 'address', 'image'].includes(name));

/** Rules for an intrinsic's payload: its result, or else the value that it stores or tests. */
const payloadRules: readonly PayloadRule[] = [
  [isAddressed, ({ bitSize }) => bitSize > 1, 'a number, and not a boolean'],
  [(op) => op.convergent || 'location' in op.indices, ({ components }) => components <= 4, 'at most four components'],
  [(op) => op.derivative !== undefined || op === intrinsics.vote_feq, ({ bitSize }) => bitSize >= 16, 'a float'],
];

function checkPayload(instr: IntrinsicInstr): Complaint {
  const { op } = instr;
  if (op === intrinsics.ballot && (instr.bitSize < 32 || instr.components > 4))
    return 'a ballot gives up to four words of 32 or 64 bits';
  const given = op.sources.indexOf('value');
  const payload = given >= 0 ? instr.src(given) : instr;
  const broken = payloadRules.find(([applies, holds]) => payload.components > 0 && applies(op) && !holds(payload));
  return broken && `${op.name} is for ${broken[2]}, but has a ${shapeText(payload)} value`;
}

type DerefRule = readonly [holds: (deref: DerefInstr) => boolean, what: string];

const interpolant: DerefRule = [
  ({ data }) => data.type.kind === 'scalar' || data.type.kind === 'vector',
  'a scalar or a vector',
];

const derefRules = new Map<IntrinsicOp, DerefRule>([
  [
    intrinsics.deref_array_length,
    [({ op, data: { type } }) => op === 'struct' && type.kind === 'array', 'an array in a block'],
  ],
  [intrinsics.counter_atomic_deref, [({ data }) => data.type.kind === 'counter', 'a counter']],
  [intrinsics.interp_deref_at_centroid, interpolant],
  [intrinsics.interp_deref_at_sample, interpolant],
  [intrinsics.interp_deref_at_offset, interpolant],
]);

function checkDerefTarget(instr: IntrinsicInstr): Complaint {
  const rule = derefRules.get(instr.op);
  const deref = rule && instr.src(0);
  return rule && deref?.kind === 'deref' && !rule[0](deref) ? `${instr.op.name} needs ${rule[1]}` : undefined;
}

function checkDerefAccess(instr: IntrinsicInstr): Complaint {
  const { op } = instr;
  const [deref, other] = instr.sources() as (Value | undefined)[];
  if (deref?.kind !== 'deref') return undefined;
  const { type } = deref.data;
  if (op === intrinsics.copy_abstract && other?.kind === 'deref') {
    return type.kind === 'abstract' && sameType(type, other.data.type)
      ? undefined
      : `${op.name} takes one abstract type`;
  }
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
