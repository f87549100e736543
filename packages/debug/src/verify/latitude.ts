/**
 * What a shader leaves to the compiler, found by experiment. A perturbed copy rounds its inexact arithmetic a little
 * differently, and fills what is undefined differently. A result that moves under that may move under a pass too.
 */
import { isNumeric, memberCount, memberType, type Bits, type Type } from '@tepui/core';
import { alu, asDeref, intrinsics, cloneShader, encodeFloat, FloatControls, rewriteInstrs } from '@tepui/nir';
import type { AluInstr, Builder, DerefInstr, IntrinsicInstr, Shader, Value } from '@tepui/nir';
import { hash, plausible } from './seeded.js';

/** Opcodes on floats that never round. */
const exactOps = new Set([alu.fneg, alu.fabs, alu.fsign, alu.ffloor, alu.fceil, alu.ftrunc, alu.fround_even]);

/** Several units in the last place, since a pass may spell one operation as several. */
const relativeError = (bitSize: number) => (bitSize === 16 ? 2 ** -8 : 2 ** -18);

export function perturbed(original: Shader, seed: number): Shader {
  const shader = cloneShader(original);
  let draws = 0;
  const random = () => hash(seed, draws++);
  for (const variable of [shader.variables, ...shader.functions.map(({ locals }) => locals)].flat()) {
    if (variable.mode === 'local' || variable.mode === 'private')
      variable.initializer ??= arbitraryScalars(variable.type, random);
  }
  rewriteInstrs(shader, 'all', (b, instr) => {
    const arbitrary = () =>
      b.constant(
        Array.from({ length: instr.components }, () => anyBits(instr, random())),
        instr.bitSize,
      );
    if (instr.kind === 'undef') return arbitrary();
    if (instr.kind !== 'alu' || instr.controls & FloatControls.exact || exactOps.has(instr.op)) return undefined;
    if (!instr.op.sources.some(({ type }) => type === 'float') || instr.op.result.type !== 'float') return undefined;
    const result = shaken(b, withShakenSources(b, instr, random), random);
    // Nothing is promised of infinities and NaNs.
    return b.bcsel(b.flt(b.fabs(result), b.float(Infinity, instr.bitSize)), result, arbitrary());
  });
  return shader;
}

/** A copy that computes the very same, unless the run indexes out of bounds or its invocations race. */
export function rearranged(original: Shader): Shader {
  const shader = cloneShader(original);
  rewriteInstrs(shader, 'deref', (b, deref) => (deref.op === 'array' ? withIndexInBounds(b, deref) : undefined));
  rewriteInstrs(shader, 'intrinsic', mirroredId);
  return shader;
}

/** An index out of bounds may reach any element. */
function withIndexInBounds(b: Builder, deref: DerefInstr): Value | undefined {
  const [parent, index] = deref.sources();
  const length = memberCount(asDeref(parent).data.type);
  return length === 0 ? undefined : b.derefArray(asDeref(parent), b.umod(index, b.int(length, index.bitSize)));
}

/** Runs a workgroup's invocations in the opposite order, which changes only what they race for. */
function mirroredId(b: Builder, { op }: IntrinsicInstr): Value | undefined {
  const [x, y, z] = b.fn.shader.info.workgroupSize ?? [1, 1, 1];
  if (op === intrinsics.load_local_invocation_index) return b.isub(b.int(x * y * z - 1), b.intrinsic(op));
  if (op !== intrinsics.load_local_invocation_id && op !== intrinsics.load_global_invocation_id) return undefined;
  const local = b.systemValue('local_invocation_id');
  const mirrored = b.isub(b.constant([x - 1, y - 1, z - 1], 32), local);
  return b.iadd(b.isub(b.intrinsic(op), local), mirrored);
}

function anyBits({ bitSize }: Value, random: number): Bits {
  return plausible(bitSize === 1 ? 'bool' : bitSize === 8 ? 'uint' : 'float', bitSize, random);
}

function arbitraryScalars(type: Type, random: () => number): Bits[] {
  if (type.kind === 'pointer') return [0n];
  if (isNumeric(type) && type.kind === 'scalar') return [plausible(type.class, type.bitSize, random())];
  return Array.from({ length: memberCount(type) }).flatMap((_, i) => arbitraryScalars(memberType(type, i), random));
}

function shaken(b: Builder, value: Value, random: () => number): Value {
  const factor = () => encodeFloat(1 + (2 * random() - 1) * relativeError(value.bitSize), value.bitSize);
  return b.fmul(value, b.constant(Array.from({ length: value.components }, factor), value.bitSize));
}

/** That shows cancellation inside an instruction, as in a dot product. */
function withShakenSources(b: Builder, instr: AluInstr, random: () => number): Value {
  const sources = instr.op.sources.map(({ type }, i) =>
    type === 'float' ? shaken(b, b.aluSource(instr, i), random) : b.aluSource(instr, i),
  );
  const copy = b.startAlu(instr.op, instr.components);
  sources.forEach((source, i) => copy.setSrc(i, source));
  return b.finishAlu(copy);
}
