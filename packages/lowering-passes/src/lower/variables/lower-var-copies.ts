import { memberCount, scalarCount } from '@tepui/core';
import { asDeref, definePass, features, intrinsics, is, rewriteIntrinsics } from '@tepui/nir';
import type { Builder, DerefInstr } from '@tepui/nir';
import { buildElementLoop, valueShape } from '@tepui/nir/unstable';

/** An array with more scalars than this is copied by a loop. It would not fit in registers anyway. */
const maxUnrolledScalars = 1024;

/** The two sides of a copy may differ in layout, so it has to go a vector at a time. */
export const lowerVarCopies = definePass({
  name: 'lower-var-copies',
  summary: 'Splits copies of whole variables into loads and stores.',
  looksFor: [intrinsics.copy_deref],
  removes: [features.copies],
  introduces: [features.phis],
  run: (shader) =>
    rewriteIntrinsics(shader, (b, instr) => {
      if (!is(instr, intrinsics.copy_deref)) return undefined;
      copy(b, asDeref(instr.src(0)), asDeref(instr.src(1)), instr.data.access);
      return null;
    }),
});

function copy(b: Builder, destination: DerefInstr, source: DerefInstr, access: number): void {
  const { type } = destination.data;
  if (valueShape(type)) {
    b.store(destination, b.load(source, access), undefined, access);
  } else if (type.kind === 'abstract') {
    b.intrinsic(intrinsics.copy_abstract, [destination, source]);
  } else if (type.kind === 'array' && (type.specLength || scalarCount(type) > maxUnrolledScalars)) {
    buildElementLoop(b, type, (index) =>
      copy(b, b.derefArray(destination, index), b.derefArray(source, index), access),
    );
  } else {
    for (let i = 0; i < memberCount(type); i++) {
      copy(b, b.derefMember(destination, i), b.derefMember(source, i), access);
    }
  }
}
