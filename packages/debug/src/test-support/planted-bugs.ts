/** A plug-in whose every pass has a bug of a kind that real passes have had. */
import { alu, blocksOf, Builder, definePass, intrinsics, rewriteAlu, rewriteIntrinsics, rewriteTex } from '@tepui/nir';
import { texSource } from '@tepui/nir';

const onAlu = (op, rewrite) => (shader) =>
  rewriteAlu(shader, (b, instr) =>
    instr.op === op ? rewrite(b, ...op.sources.map((_, i) => b.aluSource(instr, i))) : undefined,
  );

const bugs = {
  'swapped-operands': onAlu(alu.fdiv, (b, x, y) => b.fmul(y, b.frcp(x))),
  'lost-sign': onAlu(alu.ishr, (b, x, y) => b.ushr(x, y)),
  'off-by-one': onAlu(alu.ilt, (b, x, y) => b.ige(y, x)),
  'short-dot': onAlu(alu.fdot3, (b, x, y) => b.fdot(b.slice(x, 0, 2), b.slice(y, 0, 2))),
  'coarse-constant': onAlu(alu.fsqrt, (b, x) => b.fpow(x, b.float(0.51))),
  'ignored-offset': (shader) =>
    rewriteIntrinsics(shader, (b, load) => {
      if (load.op !== intrinsics.load_ubo) return undefined;
      load.setSrc(1, b.int(0));
      return load;
    }),
  'wrong-atomic': (shader) =>
    rewriteIntrinsics(shader, (_, instr) =>
      instr.data.atomic === 'iadd' ? Object.assign(instr, { data: { ...instr.data, atomic: 'umax' } }) : undefined,
    ),
  'transposed-coordinates': (shader) =>
    rewriteTex(shader, (b, tex) => {
      tex.setSrc(tex.data.sources.indexOf('coord'), b.swizzle(texSource(tex, 'coord'), [1, 0]));
      return tex;
    }),
  'inverted-branch': ({ entry }) => {
    const branches = blocksOf(entry.body).filter(({ next, list }) => next?.kind === 'if' && list === entry.body);
    for (const block of branches) block.next.condition = new Builder(entry).atEnd(block).inot(block.next.condition);
    return branches.length > 0;
  },
  'narrow-write-mask': (shader) =>
    rewriteIntrinsics(shader, (_, store) =>
      store.data.writeMask === 15 ? Object.assign(store, { data: { ...store.data, writeMask: 7 } }) : undefined,
    ),
  'wrong-size': onAlu(alu.fsqrt, (b, x) => b.f2f16(x)),
  crash: onAlu(alu.ishr, () => undefined.length),
};

export default {
  name: 'planted-bugs',
  passes: Object.entries(bugs).map(([name, run]) => definePass({ name, summary: 'Has a bug.', run })),
};
