import { addPhiSource, definePass, features, phiBlock, rewriteInstrs } from '@tepui/nir';

/** On scalar hardware, this lets each channel live, die and be uniform by itself. */
export const lowerPhisToScalar = definePass({
  name: 'lower-phis-to-scalar',
  summary: 'Splits vector phis into one for each channel.',
  removes: [features.vectorPhis],
  run: (shader) =>
    rewriteInstrs(shader, 'phi', (b, phi) => {
      if (phi.components === 1) return undefined;
      const channels = Array.from({ length: phi.components }, (_, channel) => {
        const scalar = b.phi(1, phi.bitSize, phi.block);
        for (let i = 0; i < phi.srcCount; i++) {
          const from = phiBlock(phi, i);
          const source = phi.src(i);
          b.atEnd(from);
          addPhiSource(scalar, from, source.kind === 'undef' ? b.undef(1, phi.bitSize) : b.channel(source, channel));
        }
        return scalar;
      });
      return b.atStart(phi.block).vec(channels);
    }),
});
