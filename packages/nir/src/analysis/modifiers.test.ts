import { describe, expect, it } from 'vitest';
import { alu, foldModifiers, forEachInstr, parseShader, swizzleChannel } from '../index.js';

/** The ALU instructions that need code, as a back end would print them. The inputs go by their opcode. */
function selected(body, rules = { saturates: () => true }) {
  const { entry } = parseShader(`nir 1
    shader fragment vulkan
    var output @out: vec2
    function @main() {
      %v:32x4 = load_frag_coord
      %out = deref_var @out
      ${body}
      store_deref %out, %r {writeMask=3}
    }`);
  const modifiers = foldModifiers(entry, rules);
  const lines = [];
  forEachInstr(entry, (instr) => {
    if (instr.kind !== 'alu' || modifiers.isFolded(instr)) return;
    const operands = instr.sources().map((_, i) => {
      const { value, swizzle, negate, abs } = modifiers.source(instr, i);
      const channels = [0, 1].map((channel) => 'xyzw'[swizzleChannel(swizzle, channel)]).join('');
      const name = `${value.op.name.replace('load_frag_coord', 'v')}.${channels}`;
      return (negate ? '-' : '') + (abs ? `|${name}|` : name);
    });
    lines.push(`${instr.op.name}${modifiers.saturation(instr) ? '.sat' : ''} ${operands.join(', ')}`);
  });
  return lines;
}

describe('foldModifiers', () => {
  it('composes negations, absolute values and swizzles', () => {
    const body = `
      %a:32x4 = fabs %v.wzyx
      %na:32x2 = fneg %a.yx
      %n:32x2 = fneg %v.xy
      %an:32x2 = fabs %n
      %s:32x2 = fadd %na.yx, %an
      %r:32x2 = fsat %s`;
    expect(selected(body)).toEqual(['fadd.sat -|v.wz|, |v.xy|']);
    expect(selected(body, {})).toEqual(['fadd -|v.wz|, |v.xy|', 'fsat fadd.xy']);
  });

  it('keeps a modifier for the users that cannot take it', () => {
    const body = '%a:32x2 = fabs %v.xy\n%n:32x2 = fneg %a\n%m:32x2 = fmul %n, %n\n%r:32x2 = iadd %n, %m';
    expect(selected(body)).toEqual(['fneg |v.xy|', 'fmul -|v.xy|, -|v.xy|', 'iadd fneg.xy, fmul.xy']);
    expect(selected('%r:32x2 = fneg %v.zw')).toEqual(['fneg v.zw']);
  });

  it('folds integer modifiers only where the rules say', () => {
    const body = '%n:32x2 = ineg %v.xy\n%f:32x2 = fneg %v.xy\n%r:32x2 = iadd %n, %f';
    const takes = ({ op }) => (op === alu.iadd ? 'int' : undefined);
    expect(selected(body, { takes })).toEqual(['fneg v.xy', 'iadd -v.xy, fneg.xy']);
  });

  it.each([
    ['is used unclamped too', '%c:32x2 = fsat %s\n%r:32x2 = fmul %c, %s'],
    ['is swizzled', '%r:32x2 = fsat %s.yx'],
  ])('does not saturate a result that %s', (_, rest) => {
    expect(selected(`%s:32x2 = fadd %v.xy, %v.zw\n${rest}`)[0]).toBe('fadd v.xy, v.zw');
  });

  it('does not move the read of a register past a write', () => {
    const body = (between, after) => `
      %reg:32 = decl_reg {components=2}
      %old:32x2 = load_reg %reg
      %n:32x2 = fneg %old
      ${between}
      %r:32x2 = fmul %n, %v.xy
      ${after}`;
    const [compute, store] = ['%new:32x2 = fadd %v.xy, %v.zw', 'store_reg %new, %reg {writeMask=3}'];
    expect(selected(body('', `${compute}\n${store}`))).toContain('fmul -load_reg.xy, v.xy');
    expect(selected(body(compute, store))).toContain('fmul fneg.xy, v.xy');
  });
});
