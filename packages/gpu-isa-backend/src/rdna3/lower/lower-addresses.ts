import { alu, constantBits, definePass, intrinsics, rewriteIntrinsics, type Value } from '@tepui/nir';
import { offsetAddress } from './intrinsics.js';

const maxBase = 2048n;

/** Finds the offsets in each device address, before `lower-int64` would turn their additions into chains of carries. */
export const lowerAddresses = definePass({
  name: 'rdna3-lower-addresses',
  summary: 'Splits a device address into a base, a 32-bit offset and a constant, which the hardware adds.',
  looksFor: [intrinsics.load_global, intrinsics.store_global, intrinsics.global_atomic],
  run: (shader) =>
    rewriteIntrinsics(shader, (b, access) => {
      const index = access.op.sources.indexOf('address');
      if (index < 0 || access.op === offsetAddress) return undefined;
      let address = access.src(index);
      let offset: Value | undefined;
      let base = 0n;
      const absorb = (term: Value): boolean => {
        const bits = constantBits(term);
        if (bits !== undefined && base + BigInt(bits) < maxBase) base += BigInt(bits);
        else if (!offset && term.kind === 'alu' && term.op === alu.u2u64 && term.src(0).bitSize === 32)
          offset = b.aluSource(term, 0);
        else return false;
        return true;
      };
      while (address.kind === 'alu' && address.op === alu.iadd) {
        const terms = [b.aluSource(address, 0), b.aluSource(address, 1)];
        const absorbed = terms.findIndex(absorb);
        if (absorbed < 0) break;
        address = terms[1 - absorbed];
      }
      if (address === access.src(index)) return undefined;
      access.setSrc(index, b.intrinsic(offsetAddress, [address, offset ?? b.int(0)], { base: Number(base) }));
      return access;
    }),
});
