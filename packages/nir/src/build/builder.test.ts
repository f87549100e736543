import { expect, it } from 'vitest';
import { Builder, dominance, controlFlowGraph, forEachInstr, parseShader, printShader } from '../index.js';
import { replaceNodeWithList, rewriteAlu, Shader, uses, validateShader, alu } from '../index.js';
import { repairPhis } from './repair-phis.js';

const header = 'nir 1\nshader compute vulkan\nfunction @main() {\n';
const parseBody = (body) => parseShader(`${header}${body}\n}`);

function bodyOf(shader) {
  validateShader(shader);
  return printShader(shader).slice(header.length, -3).replace(/^ +/gm, '');
}

it('folds constants and looks through copies as it builds', () => {
  const shader = new Shader('compute', { api: 'vulkan' });
  const b = new Builder(shader.entry);
  const id = b.systemValue('workgroup_id');
  expect(b.vec(b.channels(id))).toBe(id);
  expect(b.imul(b.int(6), b.constant([7, 2], 32)).data).toEqual([42, 12]);
  const sum = b.iadd(b.swizzle(b.swizzle(id, [2, 1, 0]), [0, 0]), b.channel(id, 1));
  expect(sum.sources()).toEqual([id, id]);
  expect(bodyOf(shader)).toContain('iadd %0.zz, %0.yy');
});

const counting = `b0:
%0:32 = const 0
loop {
%1:32 = phi b0: %0, b1: %2
b1:
%2:32 = iabs %1
}`;

it('keeps phis right when control flow is put into their predecessor', () => {
  const shader = parseBody(counting);
  rewriteAlu(shader, (b, instr) =>
    b.ifValue(
      b.undef(1, 1),
      () => b.ineg(instr.src(0)),
      () => instr.src(0),
    ),
  );
  expect(bodyOf(shader)).toBe(
    'b0:\n%0:32 = const 0\nloop {\n%1:32 = phi b0: %0, b3: %4\n%2:1 = undef\nif %2 {\nb1:\n%3:32 = ineg %1\n} else {\nb2:\n}\nb3:\n%4:32 = phi b1: %3, b2: %1\n}',
  );
});

it.each([
  ['before it', (b, x) => b.fsat(x), '%1:32 = fabs %0\n%2:32 = fsat %1\n%3:32 = fneg %2'],
  ['after it', (b, x) => b.after(x).fsat(x), '%1:32 = fabs %0\n%2:32 = fsat %1\n%3:32 = fneg %2'],
  [
    'with a new source',
    (b, x) => (x.setSrc(0, b.fsqrt(x.src(0))), b.fmul(x, x)),
    '%1:32 = fsqrt %0\n%2:32 = fabs %1\n%3:32 = fmul %2, %2\n%4:32 = fneg %3',
  ],
  [
    'in a branch',
    (b, x) =>
      b.ifValue(
        b.undef(1, 1),
        () => b.fsat(x),
        () => x,
      ),
    '%1:1 = undef\n%2:32 = fabs %0\nif %1 {\nb0:\n%3:32 = fsat %2\n} else {\nb1:\n}\n%4:32 = phi b0: %3, b1: %2\n%5:32 = fneg %4',
  ],
])('lets a replacement wrap the value that it replaces, built %s', (_, wrap, expected) => {
  const shader = parseBody('%0:32 = undef\n%1:32 = fabs %0\n%2:32 = fneg %1');
  rewriteAlu(shader, (b, instr) => (instr.op === alu.fabs ? wrap(b, instr) : undefined));
  expect(bodyOf(shader)).toBe(`%0:32 = undef\n${expected}`);
});

it('drops the phi sources of edges that are gone', () => {
  const shader = parseBody(counting.replace('b1:\n', '%c:1 = undef\nif %c {\nbreak\n}\nb1:\n'));
  const branch = shader.entry.body.first.next.body.first.next;
  replaceNodeWithList(branch, branch.thenList);
  repairPhis(shader.entry);
  expect(bodyOf(shader)).toBe('%0:32 = const 0\nloop {\n%1:1 = undef\nbreak\n}');
});

it('follows a long chain of replacements', () => {
  const shader = new Shader('compute', { api: 'vulkan' });
  const b = new Builder(shader.entry);
  const values = Array.from({ length: 50_000 }, () => b.undef(1, 32));
  const user = b.alu(alu.ineg, values[0]);
  for (let i = 1; i < values.length; i++) values[i - 1].replaceWith(values[i]);
  expect(user.src(0)).toBe(values.at(-1));
});

it('keeps an analysis until what it depends on changes', () => {
  const { entry } = parseBody(counting);
  const before = [dominance(entry), uses(entry)];
  expect(uses(entry)).toBe(before[1]);
  forEachInstr(entry, (instr) => instr.kind === 'alu' && instr.replaceWith(instr.src(0)));
  expect(dominance(entry)).toBe(before[0]);
  expect(uses(entry)).not.toBe(before[1]);
});

it('knows dominance around jumps', () => {
  const { entry } = parseBody('%c:1 = undef\nloop {\nif %c {\nbreak\n} else {\ncontinue\n}\n}');
  const [start, head, thenBlock, elseBlock, unreachable, after] = controlFlowGraph(entry).blocks;
  const tree = dominance(entry);
  expect(tree.immediateDominator(after)).toBe(thenBlock);
  expect(tree.commonDominator(after, elseBlock)).toBe(head);
  expect([tree.dominates(start, after), tree.dominates(elseBlock, after), tree.isReachable(unreachable)]).toEqual([
    true,
    false,
    false,
  ]);
});
