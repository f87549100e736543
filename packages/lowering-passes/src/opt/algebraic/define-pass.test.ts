import { constantBits, defineAluOp } from '@tepui/nir';
import { describe, expect, it } from 'vitest';
import { defineAlgebraicPass, optAlgebraicLate, optDce } from '../../index.js';
import { bodyOf, outlineAfter, outlineOf, runSteps, shaderOf } from '../../test-support/run-pass.js';
import { checkRules } from '../../testing/index.js';

const averageUp = defineAluOp('average_up', 'u32 u32 -> u32', (a, b) => Math.ceil((a + b) / 2));
const fuse = defineAlgebraicPass({
  name: 'acme-fuse',
  opcodes: [averageUp],
  rules: ['ushr(iadd(iadd(a:fits31, b:fits31), 1), 1) => average_up(a, b)'],
});
const passOf = (rules, more) => defineAlgebraicPass({ name: 'acme', opcodes: [averageUp], rules, ...more });
const storing = (body) => `${body}\nstore_deref %out, %r`;

describe('defineAlgebraicPass', () => {
  const average = (second) =>
    storing(`%one:32 = const 1\n%x:32 = ushr %i, %one\n%y:32 = ${second} %j, %one
      %s:32 = iadd %x, %y\n%t:32 = iadd %one, %s\n%r:32 = ushr %t, %one`);

  it("makes a team's opcode, only where the predicates hold", () => {
    expect(outlineAfter([fuse(), optDce()], average('ushr'))).toBe('ushr ushr average_up');
    expect(outlineAfter([fuse(), optDce()], average('ishl'))).toBe('ushr ishl iadd iadd ushr');
  });

  it('looks for the outermost opcodes, and changes nothing else', () => {
    const body = storing('%k:32 = const 2\n%m:32 = mov %k\n%r:32 = iadd %m, %k');
    expect(fuse().finds(shaderOf(body))).toBe(false);
    expect(fuse().finds(shaderOf(average('ushr')))).toBe(true);
    expect(outlineAfter(fuse(), body)).toBe('mov iadd');
  });

  it('applies a rule only at the sizes that its replacement has', () => {
    const pass = passOf(['umax(a, a) => average_up(a, a)']);
    expect(outlineAfter(pass(), storing('%r:32 = umax %i, %i'))).toBe('average_up');
    const narrow = storing('%h:16 = u2u16 %i\n%m:16 = umax %h, %h\n%r:32 = u2u32 %m');
    expect(outlineAfter(pass(), narrow)).toBe('u2u16 umax u2u32');
  });

  it("takes a team's predicates", () => {
    const odd = (value, channel) => Number(constantBits(value, channel)) % 2 === 1;
    const pass = passOf(['iand@32(ior(a, #b:odd), 1) => 1'], { predicates: { odd } });
    const body = (k) => storing(`%one:32 = const 1\n%k:32 = const ${k}\n%o:32 = ior %i, %k\n%r:32 = iand %o, %one`);
    expect(outlineAfter([pass(), optDce()], body(5))).toBe('');
    expect(outlineAfter([pass(), optDce()], body(4))).toBe('ior iand');
    checkRules(pass);
  });

  it('reports rules that never end', () => {
    const pass = passOf(['isub(a, b) => ineg(isub(b, a))']);
    expect(() => runSteps(pass(), shaderOf(storing('%r:32 = isub %i, %j')))).toThrow(/'acme' rewrite their own/);
  });

  it.each([
    ['iadd(a, b) => avrage_up(a, b)', 15, /no opcode 'avrage_up'[^]*did you mean 'average_up'/],
    ['iadd(a:fits13, b) => a', 8, /no predicate 'fits13'[^]*did you mean 'fits31'/],
    ['iadd(a, b) => c', 15, /no variable 'c'/],
    ['iadd(a) => a', 1, /takes 2 sources, not 1/],
    ['iadd(a, b) -> a', 12, /expected '=>'/],
    ['iadd(a b) => a', 8, /expected '\)'/],
    ['iadd(a, b) => a b', 17, /expected '\|' or the end/],
    ['fadd(a, 0.0) => a | zeros', 21, /one of fast, rounding/],
    ['fmul(a, 2) => fadd(a, a)', 9, /write 2\.0/],
    ['a => ineg(a)', 1, /start with an opcode/],
    ['mov(a) => a', 1, /only copies/],
    ['fdot2(a, b) => a', 1, /whole vectors/],
    ['iadd(a, #a) => a', 9, /first mention/],
    ['iadd(a, b) => a:fits31', 16, /nothing in a replacement/],
    ['iadd@24(a, b) => a', 6, /1, 8, 16, 32 or 64/],
    ['umin(a:below, #b) => a', 8, /needs a constant/],
    ['umin(a:below[b], b) => a', 8, /no constant '#b'/],
    ['iadd@16(a, b) => average_up(a, b)', 18, /32 bits, where 16/],
    ['bcsel(ilt(a, b), c, d) => iadd(a, c)', 27, /equal sizes/],
  ])('refuses %s', (text, column, message) => {
    const define = () => passOf(['iadd(a, 0) => a', text]);
    expect(define).toThrow(`acme:2:${column}: error: rule 2`);
    expect(define).toThrow(message);
  });
});

describe('checkRules', () => {
  it('accepts the average, but not where the sum may overflow', () => {
    checkRules(fuse);
    expect(() => checkRules(passOf([fuse.rules[0].replaceAll(':fits31', '')]))).toThrow(/acme:1:1.*a = \d+.*became/);
  });

  it('fails if it could try nothing', () => {
    const predicates = { negated: (value) => value.op?.name === 'ineg' };
    const pass = passOf(['iabs(a:negated) => iabs(ineg(a))'], { predicates });
    expect(() => checkRules(pass)).toThrow('no instance');
    checkRules(pass, { samples: [(b, x) => b.ineg(x)] });
  });
});

describe('opt-algebraic-late, in a stage that writes a position', () => {
  const outline = (body, options) => {
    const shader = Object.assign(shaderOf(storing(`%m:32 = fmul %a, %b\n${body}`), options), { stage: 'vertex' });
    runSteps([optAlgebraicLate(), optDce()], shader);
    return outlineOf(bodyOf(shader));
  };
  const shared = '%s:32 = fadd %m, %a\n%r:32 = fmax %s, %m';

  it('fuses a product whatever else uses it', () => {
    expect(outline('%r:32 = fadd %m, %a')).toBe('ffma');
    expect(outline(shared)).toBe('fmul ffma fmax');
    expect(outline(shared, { fastMath: true })).toBe('fmul fadd fmax');
  });

  it('keeps a product less itself at zero', () => {
    expect(outline('%n:32 = fneg %m\n%r:32 = fadd %m, %n')).toBe('fmul fsub');
  });
});
