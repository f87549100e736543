import { alu, constantBits, definePass, foldAlu, intrinsics, isVec, rewriteInstrs } from '@tepui/nir';
import type { AluInstr, Builder, IntrinsicInstr, IntrinsicOp, Value } from '@tepui/nir';

const unconditional = new Map<IntrinsicOp, IntrinsicOp>([
  [intrinsics.terminate_if, intrinsics.terminate],
  [intrinsics.demote_if, intrinsics.demote],
]);

/** These give back a value that all lanes agree on. */
const agreeing = new Set([
  intrinsics.vote_any,
  intrinsics.vote_all,
  intrinsics.read_first_invocation,
  intrinsics.read_invocation,
  intrinsics.shuffle,
]);

/** For constants that appear after an instruction was built: the builder folds only as it builds. */
export const optConstantFolding = definePass({
  name: 'opt-constant-folding',
  summary: 'Computes instructions whose sources are constant.',
  run: (shader) =>
    rewriteInstrs(shader, 'all', (b, instr) => {
      if (instr.kind === 'alu') return foldArithmetic(b, instr);
      return instr.kind === 'intrinsic' && instr.srcCount > 0 ? foldIntrinsic(b, instr) : undefined;
    }),
});

function foldArithmetic(b: Builder, instr: AluInstr): Value | undefined {
  const bits = foldAlu(instr);
  if (bits) return b.constant(bits, instr.bitSize);
  if (instr.src(0).kind !== 'undef' || (instr.op !== alu.mov && !isVec(instr.op))) return undefined;
  return instr.sources().every(({ kind }) => kind === 'undef') ? b.undef(instr.components, instr.bitSize) : undefined;
}

function foldIntrinsic(b: Builder, instr: IntrinsicInstr): Value | null | undefined {
  const source = instr.src(0);
  if (source.kind !== 'const') return undefined;
  if (agreeing.has(instr.op)) return source;
  const always = unconditional.get(instr.op);
  if (!always) return undefined;
  if (constantBits(source)) b.intrinsic(always);
  return null;
}
