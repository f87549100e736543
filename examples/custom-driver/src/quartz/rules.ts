import { defineAlgebraicPass } from '@tepui/lowering-passes';
import { defineAluOp } from '@tepui/nir';

/** Unlike `ffma`, it rounds the product. So it changes no result, and may be used in exact code too. */
const mad = defineAluOp('mad', 'f32 f32 f32 -> f32', (a, b, c) => Math.fround(a * b) + c);
const slt = defineAluOp('slt', 'f32 f32 -> f32', (a, b) => a < b);

export const quartzRules = defineAlgebraicPass({
  name: 'quartz-rules',
  summary: "Uses Quartz's own opcodes, and spells out those that it lacks.",
  opcodes: [mad, slt],
  rules: [
    'fadd(fmul!(a, b), c) => mad(a, b, c)',
    'fneg(a) => fmul(a, -1.0)',
    'fabs(a@32) => iand(a, 0x7fffffff)',
    'fneu(a, b) => inot(feq(a, b))',
    'b2f32(flt(a, b)) => slt(a, b)',
    'b2f32(a) => bcsel(a, 1.0, 0.0)',
    'b2i32(a) => bcsel(a, 1, 0)',
    'ineg(a) => imul(a, -1)',
    'inot(a) => ixor(a, -1)',
    'ine(a, b) => inot(ieq(a, b))',
    'ige(a, b) => inot(ilt(a, b))',
    'ult(a@32, b) => ilt(ixor(a, 0x80000000), ixor(b, 0x80000000))',
    'uge(a, b) => inot(ult(a, b))',
    'udiv(a:fits31, b:fits31) => idiv(a, b)',
    'imin(a, b) => bcsel(ilt(a, b), a, b)',
    'imax(a, b) => bcsel(ilt(a, b), b, a)',
  ],
});
