import {
  byIntrinsic,
  chaseChannel,
  constantUint,
  definePass,
  features,
  hasIndex,
  intrinsics,
  namedSource,
  opcodeFeature,
  type Intrinsic,
  type IoInstr,
} from '@tepui/nir';
import { rewriteIntrinsics, type Builder, type IntrinsicInstr, type Value } from '@tepui/nir';
import { maxDepth } from '../formats.js';
import { unsupported } from '../unsupported.js';
import { loadInput, register, rotate, spriteLocation, storeOutput, uniform, type Output } from './ops.js';

type Lowering<I = IntrinsicInstr> = (b: Builder, instr: I) => Value | null;

function locationOf(b: Builder, instr: IoInstr): number {
  const offset = constantUint(namedSource(instr, 'offset'));
  if (offset !== undefined) return instr.data.location + offset;
  throw unsupported('cannot index an input or an output by a variable', b.fn.shader, instr);
}

const input: Lowering<IoInstr> = (b, instr) => {
  const { shader } = b.fn;
  const { builtin, component } = instr.data;
  if (builtin !== 'none') throw unsupported(`has no '${builtin}' input`, shader, instr);
  const flat = instr.op === intrinsics.load_input;
  const barycentric = instr.src(0);
  if (!flat && hasIndex(barycentric, 'interpolation') && barycentric.data.interpolation === 'noperspective') {
    throw unsupported('interpolates only with perspective', shader, instr, 'compile it with its vertex shader');
  }
  const location = locationOf(b, instr);
  const load = (i: number) => b.intrinsic(loadInput, [], { location, component: component + i, flat });
  return b.vec(Array.from({ length: instr.components }, (_, i) => load(i)));
};

/** The shader divides by w and scales to the viewport. x and y are in 12.4 fixed point, from the viewport's centre. */
function screenPosition(b: Builder, [x, y, z, w]: readonly Value[]): Value[] {
  const inverseW = b.frcp(w);
  const scaled = (value: Value, axis: 'x' | 'y' | 'z') =>
    b.fmul(b.fmul(value, uniform(b, { kind: `viewport-${axis}-scale` })), inverseW);
  const xy = b.ior(b.iand(b.f2i32(scaled(x, 'x')), b.int(0xffff)), b.ishl(b.f2i32(scaled(y, 'y')), b.int(16)));
  return [xy, b.fadd(scaled(z, 'z'), uniform(b, { kind: 'viewport-z-offset' })), inverseW];
}

const output: Lowering<Intrinsic<'store_output'>> = (b, instr) => {
  const { shader } = b.fn;
  const { builtin, component, writeMask, type, index } = instr.data;
  if (instr.block.list.owner.kind !== 'function') {
    throw unsupported('writes each output once, at the end', shader, instr, 'run lower-outputs-to-temporaries first');
  }
  const values = b.channels(instr.src(0));
  const store = (to: Output, words: readonly Value[], location = 0): null => {
    words.forEach((word, i) => {
      if ((writeMask >> i) & 1) b.intrinsic(storeOutput, [word], { output: to, location, component: component + i });
    });
    return null;
  };
  if (builtin === 'position') {
    if (values.length !== 4) throw unsupported('needs all four components of the position at once', shader, instr);
    store('clip', values);
    return store('screen', screenPosition(b, values));
  }
  // The binner cannot handle a point of size zero, and 1 is the least that a driver offers.
  if (builtin === 'point_size') return store('point-size', [b.fmax(values[0], b.float(1))]);
  if (builtin === 'frag_depth') return store('depth', [b.f2i32(b.fmul(b.fsat(values[0]), b.float(maxDepth)))]);
  if (builtin !== 'none') throw unsupported(`has no '${builtin}' output`, shader, instr);
  const location = locationOf(b, instr);
  if (shader.stage === 'vertex') return store('varying', values, location);
  if (values.every((value) => chaseChannel(value, 0).value.kind === 'undef')) return null;
  if (location > 0 || index > 0) throw unsupported('has only one colour output', shader, instr);
  if (type !== 'float') throw unsupported('has no integer colour buffers', shader, instr);
  return store('color', values);
};

const fragCoord: Lowering = (b) => {
  const centre = (name: 'x_coord' | 'y_coord') => b.fadd(b.i2f32(register(b, name)), b.float(0.5));
  const z = b.fmul(b.i2f32(register(b, 'z')), b.float(1 / maxDepth));
  return b.vec([centre('x_coord'), centre('y_coord'), z, b.frcp(register(b, 'w'))]);
};

/** The hardware's t falls as y grows, and NIR's rises. */
const pointCoord: Lowering = (b) => {
  const [s, t] = [0, 1].map((component) => b.intrinsic(loadInput, [], { location: spriteLocation, component }));
  return b.vec([s, b.fsub(b.float(1), t)]);
};

/** The difference between the lanes of a quad that are `distance` apart. */
function derivative(distance: number): Lowering {
  return (b, instr) => {
    const isSecond = b.ine(b.iand(register(b, 'elem_num'), b.int(distance)), b.int(0));
    const difference = (value: Value) => {
      const from = (lanes: number) => b.intrinsic(rotate, [value], { lanes });
      return b.bcsel(isSecond, b.fsub(value, from(distance)), b.fsub(from(16 - distance), value));
    };
    return b.vec(b.channels(instr.src(0)).map(difference));
  };
}

// prettier-ignore
const lowerings = byIntrinsic<Builder, Value | null>({
  load_input: input,
  load_interpolated_input: input,
  store_output: output,
  load_frag_coord: fragCoord,
  load_point_coord: pointCoord,
  load_front_facing: (b) => b.ieq(register(b, 'rev_flag'), b.int(0)),
  ddx: derivative(1), ddx_fine: derivative(1), ddx_coarse: derivative(1),
  ddy: derivative(2), ddy_fine: derivative(2), ddy_coarse: derivative(2),
});

export const lowerIo = definePass({
  name: 'vc4-lower-io',
  summary: "Turns inputs, outputs, system values and derivatives into the QPU's own words.",
  rejects: [features.derefs.input, features.derefs.output, features.derefs['system-value']],
  removes: [...lowerings.keys()].map((op) => opcodeFeature(op)),
  run: (shader) => rewriteIntrinsics(shader, (b, instr) => lowerings.get(instr.op)?.(b, instr)),
});
