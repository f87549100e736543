/** For constants that appear after an instruction was built: the builder folds only as it builds. */
import { constantBits, intrinsics } from '@tepui/nir';
import type { AluInstr, Builder, IntrinsicInstr, IntrinsicOp, Value } from '@tepui/nir';
import { foldAlu } from '@tepui/nir/unstable';

const unconditional = new Map<IntrinsicOp, IntrinsicOp>([
  [intrinsics.terminate_if, intrinsics.terminate],
  [intrinsics.demote_if, intrinsics.demote],
]);

/** Given a source that is the same in all lanes, such as a constant, these return that source. */
const agreeing = new Set<IntrinsicOp>([
  intrinsics.vote_any,
  intrinsics.vote_all,
  intrinsics.read_first_invocation,
  intrinsics.read_invocation,
  intrinsics.shuffle,
]);

export function foldArithmetic(b: Builder, instr: AluInstr): Value | undefined {
  const { kind } = instr.src(0);
  const bits = kind === 'const' ? foldAlu(instr) : undefined;
  if (bits) return b.before(instr).constant(bits, instr.bitSize);
  if (kind !== 'undef' || !instr.op.moves || instr.sources().some((source) => source.kind !== 'undef'))
    return undefined;
  return b.before(instr).undef(instr.components, instr.bitSize);
}

/** Null if the instruction is to go, and leave no value. */
export function foldIntrinsic(b: Builder, instr: IntrinsicInstr): Value | null | undefined {
  if (instr.srcCount === 0 || instr.src(0).kind !== 'const') return undefined;
  const source = instr.src(0);
  if (instr.op.convergent && agreeing.has(instr.op)) return source;
  const always = instr.components === 0 && unconditional.get(instr.op);
  if (!always) return undefined;
  if (constantBits(source)) b.before(instr).intrinsic(always);
  return null;
}
