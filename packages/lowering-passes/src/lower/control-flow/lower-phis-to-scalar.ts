import { definePass, features } from '@tepui/nir';
import { splitVectorPhis } from '../../shared/phis.js';

/** On scalar hardware, this lets each channel live, die and be uniform by itself. */
export const lowerPhisToScalar = definePass({
  name: 'lower-phis-to-scalar',
  summary: 'Splits vector phis into one for each channel.',
  looksFor: ['phi'],
  removes: [features.vectorPhis],
  introduces: [features.vecs],
  run: splitVectorPhis,
});
