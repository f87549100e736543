/** What the four lanes of a quad do together: derivatives, and helper lanes. */
import type { Operand } from '../../machine/index.js';
import { op, quadPerm } from '../isa/index.js';
import { resize } from './conversions.js';
import type { Selector, Selectors } from './selection.js';

/** The difference between the lanes that two quad patterns choose. */
const derivative =
  (from: number, to: number): Selector =>
  (s, instr) =>
    s.words(instr.src(0)).map((word) => {
      const { b } = s;
      if (instr.bitSize === 64) throw s.unsupported('the derivative of a double', instr);
      if (b.isScalar(word)) return b.zero;
      const [single] = resize(b, [word], instr.bitSize, 32);
      const difference = (): Operand => b.dpp(op.v_sub_f32, to, single, b.dpp(op.v_mov_b32, from, single));
      return resize(b, [s.args.isArgument(single) ? s.withAllLanes(difference) : difference()], 32, instr.bitSize)[0];
    });

const coarseX = derivative(quadPerm(0, 0, 0, 0), quadPerm(1, 1, 1, 1));
const coarseY = derivative(quadPerm(0, 0, 0, 0), quadPerm(2, 2, 2, 2));
const isHelper: Selector = (s) => [s.wholeQuads ? s.b.mask(s.b.masks.xor, s.b.liveLanes, s.b.constant(-1)) : s.b.zero];

export const quadSelectors: Selectors = {
  load_helper_invocation: isHelper,
  is_helper_invocation: isHelper,
  ddx: coarseX,
  ddy: coarseY,
  ddx_coarse: coarseX,
  ddy_coarse: coarseY,
  ddx_fine: derivative(quadPerm(0, 0, 2, 2), quadPerm(1, 1, 3, 3)),
  ddy_fine: derivative(quadPerm(0, 1, 0, 1), quadPerm(2, 3, 2, 3)),
};
