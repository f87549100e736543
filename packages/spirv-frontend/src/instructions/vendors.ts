/** Vendors' instructions. Those that plain NIR can express become that, unless the caller wants them kept. */
import { isNumeric, numericType, type NumberClass } from '@tepui/core';
import { baseTypeOf } from '@tepui/core/unstable';
import { intrinsics, type AluName, type Builder, type Value } from '@tepui/nir';
import * as math from '@tepui/nir/math';
import { enumValue, type Op } from '@tepui/spirv';
import type { Frame, Handler } from '../function/frame.js';
import { scopeOperand } from './atomics.js';
import { verbatimInstruction } from './verbatim.js';

type Meaning = (f: Frame) => Value;

const scans = [intrinsics.reduce, intrinsics.inclusive_scan, intrinsics.exclusive_scan];

function scan(f: Frame, operation: number, reduction: string, value: Value): Value {
  const op = scans.at(operation) ?? f.source.unsupported('this group operation');
  return f.b.intrinsic(op, [value], { reduction }, value.components, value.bitSize);
}

const groupScan =
  (reduction: AluName): Meaning =>
  (f) => {
    if (scopeOperand(f, 0) !== 'subgroup') f.source.unsupported('a group other than the subgroup');
    return scan(f, f.source.word(1), reduction, f.value(2));
  };

/** Runs `compute` once for each set of lanes that agree on `key`, with only those active. */
function perPartition(b: Builder, key: Value, isFloat: boolean, like: Value, compute: () => Value): Value {
  const base = baseTypeOf(like.bitSize === 1 ? 'bool' : 'uint', like.bitSize);
  const result = b.local('partitioned', numericType(base, like.components));
  const loop = b.beginLoop();
  const first = b.intrinsic(intrinsics.read_first_invocation, [key], undefined, key.components, key.bitSize);
  const agrees = b.channels(isFloat ? b.feq(key, first) : b.ieq(key, first)).reduce((all, one) => b.iand(all, one));
  // A NaN agrees with nothing, and so makes a set of its own.
  b.ifThen(b.ior(agrees, b.intrinsic(intrinsics.elect)), () => {
    b.storeVar(result, compute());
    b.jump('break');
  });
  b.end(loop);
  return b.loadVar(result);
}

const activeLanes = (b: Builder): Value => b.intrinsic(intrinsics.ballot, [b.bool(true)], undefined, 4);

const partition: Meaning = (f) => {
  const { plain } = f.operand(0).type;
  const isFloat = isNumeric(plain) && plain.class === 'float';
  return perPartition(f.b, f.value(0), isFloat, f.b.zero(4, 32), () => activeLanes(f.b));
};

const firstPartitioned = enumValue('GroupOperation', 'PartitionedReduceEXT');

// prettier-ignore
const partitionedReductions: Readonly<Partial<Record<string, AluName>>> = {
  IAdd: 'iadd', FAdd: 'fadd', IMul: 'imul', FMul: 'fmul', SMin: 'imin', UMin: 'umin', FMin: 'fmin', SMax: 'imax',
  UMax: 'umax', FMax: 'fmax', And: 'iand', Or: 'ior', Xor: 'ixor',
};

function partitionedScan(f: Frame, op: Op): Meaning | undefined {
  const reduction = partitionedReductions[op.replace(/^GroupNonUniform(Bitwise|Logical)?/, '')];
  const operation = (f.source.operands.at(1) ?? 0) - firstPartitioned;
  if (!op.startsWith('GroupNonUniform') || !reduction || operation < 0) return undefined;
  return () => {
    const [value, members] = [f.value(2), f.b.iand(f.word(3, 4), activeLanes(f.b))];
    return perPartition(f.b, members, false, value, () => scan(f, operation, reduction, value));
  };
}

const inQuad =
  (reduction: AluName): Meaning =>
  (f) =>
    f.b.intrinsic(intrinsics.reduce, [f.value(0, 'bool', 1)], { reduction, clusterSize: 4 }, 1, 1);

const mixedDot: Meaning = (f) => {
  const { b } = f;
  const sum = f.value(2, 'float', 1);
  const [x, y] = f.alike(0, 2, 'float').map((vector) => b.channels(b.convert(vector, 'float', 'float', sum.bitSize)));
  return x.reduce((total, factor, i) => b.ffma(factor, y[i], total), sum);
};

const fused: Meaning = (f) => {
  const [x, y, z] = f.alike(0, 3, 'float');
  return math.exactly(f.b, () => f.b.ffma(x, y, z));
};

// prettier-ignore
const meanings: Readonly<Partial<Record<Op, Meaning>>> = {
  GroupIAdd: groupScan('iadd'), GroupIAddNonUniformAMD: groupScan('iadd'),
  GroupFAdd: groupScan('fadd'), GroupFAddNonUniformAMD: groupScan('fadd'),
  GroupFMin: groupScan('fmin'), GroupFMinNonUniformAMD: groupScan('fmin'),
  GroupUMin: groupScan('umin'), GroupUMinNonUniformAMD: groupScan('umin'),
  GroupSMin: groupScan('imin'), GroupSMinNonUniformAMD: groupScan('imin'),
  GroupFMax: groupScan('fmax'), GroupFMaxNonUniformAMD: groupScan('fmax'),
  GroupUMax: groupScan('umax'), GroupUMaxNonUniformAMD: groupScan('umax'),
  GroupSMax: groupScan('imax'), GroupSMaxNonUniformAMD: groupScan('imax'),
  GroupNonUniformPartitionEXT: partition,
  GroupNonUniformQuadAllKHR: inQuad('iand'), GroupNonUniformQuadAnyKHR: inQuad('ior'),
  FDot2MixAcc32VALVE: mixedDot, FDot2MixAcc16VALVE: mixedDot, FmaKHR: fused,
};

const ownLane = (b: Builder): Value => b.systemValue('subgroup_invocation');

/** The first operand as the lane that `choose` gives has it, or zero if that lane is inactive. */
const swizzle =
  (components: number, choose: (b: Builder, lane: Value, pattern: Value) => Value): Meaning =>
  (f) => {
    const { b } = f;
    const [value, lane] = [f.value(2), choose(b, ownLane(b), f.word(3, components))];
    const isActive = math.ballotBitExtract(b, activeLanes(b), lane);
    return b.bcsel(isActive, math.shuffle(b, value, lane), b.zero(value.components, value.bitSize));
  };

const countBelow: Meaning = (f) => {
  const { b } = f;
  const mask = math.bitcast(b, b.convert(f.value(2, 'integer', 1), 'uint', 'uint', 64), 32);
  return math.ballotBitCount(b, b.vec([mask, b.zero(2, 32)]), 'exclusive');
};

/** Chooses by the major axis of a direction. Each of `faces` is told whether that axis is negative. */
function byMajorAxis(f: Frame, faces: (direction: Value[], negative: Value[]) => Value[]): Value {
  const { b } = f;
  const direction = f.value(2, 'float', 3);
  const [x, y, z] = b.channels(b.fabs(direction));
  const [alongX, alongY, alongZ] = faces(b.channels(direction), b.channels(b.flt(direction, b.float(0))));
  return b.bcsel(b.fge(z, b.fmax(x, y)), alongZ, b.bcsel(b.fge(y, x), alongY, alongX));
}

const cubeFaceIndex: Meaning = (f) =>
  byMajorAxis(f, (_, negative) =>
    negative.map((is, axis) => f.b.bcsel(is, f.b.float(2 * axis + 1), f.b.float(2 * axis))),
  );

const cubeFaceCoordinate: Meaning = (f) => {
  const { b } = f;
  const flip = (negative: Value, value: Value) => b.bcsel(negative, b.fneg(value), value);
  const face = byMajorAxis(f, ([x, y, z], negative) => [
    b.vec([flip(negative[0], b.fneg(z)), b.fneg(y), x]),
    b.vec([x, flip(negative[1], z), y]),
    b.vec([flip(negative[2], x), b.fneg(y), z]),
  ]);
  return b.ffma(b.fdiv(b.slice(face, 0, 2), b.fabs(b.channel(face, 2))), b.float(0.5), b.float(0.5));
};

type Trinary = (b: Builder, x: Value, y: Value, z: Value, type: NumberClass) => Value;

const trinaries: readonly Trinary[] = [
  (b, x, y, z, type) => math.min(b, math.min(b, x, y, type), z, type),
  (b, x, y, z, type) => math.max(b, math.max(b, x, y, type), z, type),
  (b, x, y, z, type) => math.clamp(b, x, math.min(b, y, z, type), math.max(b, y, z, type), type),
];

/** The instructions of each set, which are numbered from 1. */
const extendedSets = new Map<string, readonly Meaning[]>(
  Object.entries<readonly Meaning[]>({
    SPV_AMD_shader_ballot: [
      swizzle(4, (b, lane, offsets) => b.ior(b.iand(lane, b.int(~3)), b.extract(offsets, b.iand(lane, b.int(3))))),
      swizzle(3, (b, lane, masks) => {
        const [and, or, xor] = b.channels(masks);
        const inHalf = b.iand(b.ixor(b.ior(b.iand(lane, and), or), xor), b.int(31));
        return b.ior(inHalf, b.iand(lane, b.int(~31)));
      }),
      (f) => {
        const [usual, written] = f.alike(2, 2);
        return f.b.bcsel(f.b.ieq(ownLane(f.b), f.word(4)), written, usual);
      },
      countBelow,
    ],
    SPV_AMD_gcn_shader: [
      cubeFaceIndex,
      cubeFaceCoordinate,
      ({ b }) => math.bitcast(b, b.intrinsic(intrinsics.shader_clock), 64),
    ],
    SPV_AMD_shader_trinary_minmax: trinaries.flatMap((build) =>
      (['float', 'uint', 'int'] as const).map((type): Meaning => (f) => {
        const [x, y, z] = f.alike(2, 3, type === 'float' ? type : 'integer');
        return build(f.b, x, y, z, type);
      }),
    ),
  }),
);

/** NIR has atomics of 32 and 64 bits only. */
function isHalfAtomic(f: Frame, op: Op): boolean {
  const target = op.startsWith('Atomic') ? f.operand(0).type.pointer?.target : undefined;
  const type = target === undefined ? undefined : f.module.type(target).plain;
  return type !== undefined && isNumeric(type) && type.base === 'float16';
}

/** How to translate the current instruction, in a module that may have verbatim parts, if not in the usual way. */
export function vendorHandler(f: Frame, op: Op): Handler | undefined {
  if (isHalfAtomic(f, op)) return verbatimInstruction;
  const meaning = meanings[op] ?? partitionedScan(f, op);
  return meaning && f.translation.keepsVendors ? verbatimInstruction : meaning;
}

/** An `OpExtInst` of any set but `GLSL.std.450`. */
export function vendorExtended(f: Frame, set: string): ReturnType<Handler> {
  const keeps = f.translation.keepsVendors && f.module.verbatim;
  const meaning = keeps ? undefined : extendedSets.get(set)?.[f.source.word(1) - 1];
  return meaning ? meaning(f) : verbatimInstruction(f, 'ExtInst', set);
}
