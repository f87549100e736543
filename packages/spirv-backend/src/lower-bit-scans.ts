/** Vulkan counts and finds bits only in 32-bit integers. */
import {
  alu,
  definePass,
  instrFeature,
  rewriteAlu,
  type AluOp,
  type Builder,
  type Instr,
  type Value,
} from '@tepui/nir';

const scans: readonly AluOp[] = [alu.bit_count, alu.find_lsb, alu.ufind_msb, alu.ifind_msb];

function isResizedScan(instr: Instr): boolean {
  return instr.kind === 'alu' && scans.includes(instr.op) && instr.src(0).bitSize !== 32;
}

export const resizedBitScans = instrFeature('resized-bit-scans', isResizedScan);

export const lowerBitScans = definePass({
  name: 'lower-bit-scans',
  summary: 'Counts and finds the bits of 8-, 16- and 64-bit integers with 32-bit instructions.',
  removes: [resizedBitScans],
  run: (shader) =>
    rewriteAlu(shader, (b, instr) => {
      if (!isResizedScan(instr)) return undefined;
      const { op } = instr;
      const value = b.aluSource(instr, 0);
      if (value.bitSize < 32) return b.alu(op, op === alu.ifind_msb ? b.i2i32(value) : b.u2u32(value));
      return scanHalves(b, op, op === alu.ifind_msb ? b.ixor(value, b.ishr(value, b.int(63))) : value);
    }),
});

function scanHalves(b: Builder, op: AluOp, value: Value): Value {
  const scan = op === alu.ifind_msb ? alu.ufind_msb : op;
  const [low, high] = [b.unpack_64_2x32_split_x(value), b.unpack_64_2x32_split_y(value)].map((half) =>
    b.alu(scan, half),
  );
  if (op === alu.bit_count) return b.iadd(low, high);
  // Setting bit 5 adds 32 to a position, and leaves -1 as it is.
  return b.alu(op === alu.find_lsb ? alu.umin : alu.imax, low, b.ior(high, b.int(32)));
}
