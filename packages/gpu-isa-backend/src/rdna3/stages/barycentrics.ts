/** The weights that the hardware gives a fragment shader, and what it takes to make them the API's. */
import type { Operand } from '../../machine/index.js';
import { primitiveTypes } from '../abi.js';
import { op } from '../isa/index.js';
import { float32 } from '../select/float-sequences.js';
import type { Selection } from '../select/selection.js';

const pairs = [
  { centre: 'perspectiveCentre', centroid: 'perspectiveCentroid' },
  { centre: 'linearCentre', centroid: 'linearCentroid' },
] as const;

/**
 * Where the weights of both the centre and the centroid are enabled, a wave whose quads are fully covered gets only
 * the first, and has the top bit of its primitive mask set. Call this at the start of the shader.
 */
export function fillInCentroids({ b, booleans, args, survey }: Selection): void {
  for (const { centre, centroid } of pairs) {
    if (!survey.argumentNames.has(centre) || !survey.argumentNames.has(centroid)) continue;
    const isSkipped = booleans.fromTest(op.s_cmp_lt_i32, args.get('primitive-mask'), b.zero);
    for (const index of [0, 1]) {
      const given = args.get(centroid, index);
      args.correct(given, booleans.select(isSkipped, args.get(centre, index), given));
    }
  }
}

const isPrimitive = ({ b, booleans, args }: Selection, type: keyof typeof primitiveTypes): Operand =>
  booleans.fromTest(op.s_cmp_eq_u32, args.get('primitive-type'), b.constant(primitiveTypes[type]));

/** The one of three `choices` that `index` numbers. */
export function choose({ b, booleans }: Selection, index: Operand, choices: readonly Operand[]): Operand {
  return choices.reduce((chosen, choice, i) =>
    booleans.select(b.alu(op.v_cmp_eq_u32, b.constant(i), index), choice, chosen),
  );
}

/** The hardware may rotate a triangle's vertices. This takes something of each in its order, and gives the API's. */
export function inApiOrder(s: Selection, corners: readonly Operand[]): Operand[] {
  const { b, booleans, args } = s;
  const rotations = booleans.select(isPrimitive(s, 'triangles'), args.get('provoking-vertices'), b.zero);
  const quad = b.field(b.laneIndex(), 2, Math.log2(b.program.chip.waveSize / 4));
  const rotation = b.alu(op.v_bfe_u32, rotations, b.alu(op.v_lshlrev_b32, b.constant(1), quad), b.constant(2));
  return corners.map((_, vertex) => choose(s, rotation, [...corners.slice(vertex), ...corners.slice(0, vertex)]));
}

/** A line's second vertex has the sum of both weights, and a point's weights are its sprite coordinate. */
export function vertexWeights(s: Selection, name: 'perspectiveCentre' | 'linearCentre'): Operand[] {
  const { b, booleans, args } = s;
  const [i, j] = [args.get(name, 0), args.get(name, 1)];
  const third = booleans.select(isPrimitive(s, 'triangles'), j, b.zero);
  const alongLine = booleans.select(isPrimitive(s, 'lines'), b.alu(op.v_add_f32, i, j), b.zero);
  const second = booleans.select(isPrimitive(s, 'triangles'), i, alongLine);
  const first = b.alu(op.v_sub_f32, b.alu(op.v_sub_f32, float32(b, 1), second), third);
  return inApiOrder(s, [first, second, third]);
}
