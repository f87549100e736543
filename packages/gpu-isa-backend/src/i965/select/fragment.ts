/** A fragment shader: interpolation, derivatives and discarding. */
import { ABSENT } from '@tepui/gpu-isa-backend/machine';
import {
  byIntrinsic,
  intrinsics,
  is,
  someInstr,
  type IntrinsicInstr,
  type IntrinsicOp,
  type Shader,
  type Value,
} from '@tepui/nir';
import type { Barycentric, VaryingSlot } from '../abi.js';
import { grf, immediate, operand, scalarRegion, swizzleOf, type Operand } from '../isa/instruction.js';
import { mathFunctions, Predicate } from '../isa/opcodes.js';
import { ownIntrinsics } from '../lower/ops.js';
import {
  firstInputByte,
  liveFlag,
  widthOf,
  type Instr,
  type Mode,
  type Operation,
  type Predication,
} from '../operation.js';
import { Emitter } from './emitter.js';
import { barycentricOf, payloadOf, type FragmentInterface } from './fragment-payload.js';
import { constant, ref, type Ref, type Refs } from './refs.js';
import { RenderTargets } from './render-targets.js';
import { scalarIntrinsic } from './scalar.js';
import { Selection, type Result } from './selection.js';
import { placeOf } from './slots.js';
import type { Tables } from './tables.js';

const isLive: Predication = { predicate: Predicate.own, invert: false, flag: liveFlag };
/** The centres of a quad's pixels along x and y, as vectors of restricted floats: 0x20 is 0.5, and 0x38 is 1.5. */
const centres = [0x38203820, 0x38382020];
/** For each channel of a quad, those that a derivative subtracts: the later, then the earlier. */
// prettier-ignore
const differences = {
  x: { fine: [[1, 1, 3, 3], [0, 0, 2, 2]], coarse: [[1, 1, 1, 1], [0, 0, 0, 0]] },
  y: { fine: [[2, 3, 2, 3], [0, 1, 0, 1]], coarse: [[2, 2, 2, 2], [0, 0, 0, 0]] },
};

export class FragmentSelection extends Selection {
  private readonly payload: ReturnType<typeof payloadOf>;
  private readonly targets: RenderTargets;
  private readonly keepsHelpers: boolean;

  constructor(
    shader: Shader,
    private readonly layout: FragmentInterface,
    tables: Tables,
    mode: Mode,
  ) {
    const payload = payloadOf(layout, widthOf(mode));
    super(shader, new Emitter(mode, tables, payload.end));
    const has = (...ops: IntrinsicOp[]) =>
      someInstr(shader, (instr) => instr.kind === 'intrinsic' && ops.includes(instr.op));
    this.payload = payload;
    this.targets = new RenderTargets(this, layout);
    this.keepsHelpers = has(intrinsics.demote, intrinsics.demote_if);
    if (
      layout.discards ||
      layout.writesMemory ||
      has(intrinsics.is_helper_invocation, intrinsics.load_helper_invocation)
    )
      this.e.act('start-live-mask');
  }

  protected get inputRegisters(): number {
    return 2 * this.layout.inputs.length;
  }

  override get writeGuard(): Predication {
    return isLive;
  }

  protected stageIntrinsic(instr: IntrinsicInstr): Result {
    const { derivative } = instr.op;
    if (instr.op === ownIntrinsics.samplePositions)
      return [0, 1].map((axis) => this.e.word({ kind: 'sample-positions', axis }));
    if (instr.op === ownIntrinsics.shiftedWeights) {
      const [centre, shift] = instr.sources().map((value) => this.refs(value));
      return centre.flatMap((weight, i) => this.e.op('add', { type: 'F' }, [weight], [shift[i]]));
    }
    if (!derivative) return (FragmentSelection.handlers.get(instr.op) ?? scalarIntrinsic)(this, instr);
    const channels = differences[derivative.axis][derivative.grain === 'coarse' ? 'coarse' : 'fine'];
    return this.refs(instr.src(0)).map((one) => this.derivative(one, channels));
  }

  protected end(): Instr | undefined {
    if (this.layout.discards) this.e.act('halt-target');
    return this.targets.write();
  }

  /** An instruction that reads only the payload. */
  private fromPayload(operation: Omit<Operation, 'sources' | 'fields'>, ...operands: Operand[]): Ref {
    return ref(
      'value',
      this.e.add(
        { fields: {}, ...operation },
        operands.map((one) => ({ use: ABSENT, operand: one })),
      ).defs[0],
    );
  }

  /** The first byte of a component's plane: its two slopes, a gap, and its value at the first vertex. */
  private plane(slot: VaryingSlot, component: number): number {
    return firstInputByte + 64 * this.layout.inputs.findIndex((input) => input.slot === slot) + 16 * component;
  }

  private interpolate(plane: number, mode: Barycentric): Ref {
    return this.fromPayload(
      { opcode: 'pln', type: 'F' },
      operand('grf', 'F', plane, scalarRegion),
      grf(this.payload.weights(mode), 'F'),
    );
  }

  private interpolateBy(plane: number, weights: Value): Ref {
    if (is(weights, intrinsics.load_barycentric)) return this.interpolate(plane, barycentricOf(weights));
    const term = (word: number) => ref('uniform', plane + 4 * word);
    const isShifted = is(weights, ownIntrinsics.shiftedWeights);
    const start = isShifted ? this.interpolateBy(plane, weights.src(0)) : term(3);
    const factors = this.refs(isShifted ? weights.src(1) : weights);
    return factors.reduce((sum, factor, i) => this.e.op('mad', { type: 'F' }, [sum], [term(i)], [factor])[0], start);
  }

  /** In SIMD16 the two weights alternate register by register, so neither is a value as it stands. */
  private weight(mode: Barycentric, which: number): Ref {
    const register = this.payload.weights(mode) + which;
    return this.fromPayload({ opcode: 'mov', type: 'F', inHalves: true }, grf(register, 'F', { vertical: 16 }));
  }

  /** g1 has the corner of each quad, as two 16-bit words. */
  private pixelCentre(axis: number): Ref {
    const corners = operand('grf', 'UW', 40 + 2 * axis, { vertical: 2, width: 4, horizontal: 0 });
    const corner = this.e.source([this.fromPayload({ opcode: 'mov', type: 'F', inHalves: true }, corners)], 'F');
    const step = { use: ABSENT, operand: immediate(centres[axis], 'VF') };
    return ref('value', this.e.add({ opcode: 'add', type: 'F', fields: {}, inHalves: true }, [corner, step]).defs[0]);
  }

  /** In Align16 a swizzle reaches the other pixels of the quad. */
  private derivative(value: Ref, [later, earlier]: number[][]): Ref {
    const { use, operand: source } = this.e.source([value], 'F', { modifiers: true, uniforms: 'none' });
    const terms = [
      { use, operand: { ...source, swizzle: swizzleOf(later) } },
      { use, operand: { ...source, swizzle: swizzleOf(earlier), negate: !source.negate } },
    ];
    return ref('value', this.e.add({ opcode: 'add', type: 'F', fields: { align16: true } }, terms).defs[0]);
  }

  /** A demoted channel halts only with its whole quad. Where none is ever demoted, no helper is needed any more. */
  private discard(instr: IntrinsicInstr, demotes: boolean): undefined {
    const condition = instr.srcCount > 0 ? this.refs(instr.src(0)) : [constant(-1)];
    this.flags.clearWhere(liveFlag, condition);
    const isDead = { ...isLive, invert: true, predicate: demotes ? Predicate.any4 : Predicate.own };
    this.e.act('halt', !demotes && this.keepsHelpers ? this.flags.test(condition) : isDead);
  }

  private isHelper(): Refs {
    return this.e.op('sel', { type: 'D', fields: isLive }, [constant(0)], [constant(-1)]);
  }

  private static readonly handlers = byIntrinsic<FragmentSelection, Result>({
    load_barycentric: (s, instr) => [0, 1].map((which) => s.weight(barycentricOf(instr), which)),
    load_interpolated_input(s, instr) {
      const [slot, first] = placeOf(instr);
      return Array.from({ length: instr.components }, (_, c) =>
        s.interpolateBy(s.plane(slot, first + c), instr.src(0)),
      );
    },
    load_input(s, instr) {
      const [slot, first] = placeOf(instr);
      return Array.from({ length: instr.components }, (_, c) => ref('uniform', s.plane(slot, first + c) + 12));
    },
    load_point_coord: (s) => [0, 1].map((c) => s.interpolate(s.plane('point-coord', c), 'noperspective-center')),
    load_frag_coord: (s) => [
      s.pixelCentre(0),
      s.pixelCentre(1),
      ref('payload', 32 * s.payload.depth),
      ...s.e.op('math', { type: 'F', fields: { function: mathFunctions.inv } }, [ref('payload', 32 * s.payload.w)]),
    ],
    // Bit 15 of g0 is set for a back face.
    load_front_facing: ({ flags }) =>
      flags.compare({ condition: 'ge', type: 'W', left: [ref('uniform', 0)], right: [constant(0)] }),
    load_helper_invocation: (s) => s.isHelper(),
    is_helper_invocation: (s) => s.isHelper(),
    terminate: (s, instr) => s.discard(instr, false),
    terminate_if: (s, instr) => s.discard(instr, false),
    demote: (s, instr) => s.discard(instr, true),
    demote_if: (s, instr) => s.discard(instr, true),
    store_output: (s, instr) => s.targets.store(instr),
  });
}
