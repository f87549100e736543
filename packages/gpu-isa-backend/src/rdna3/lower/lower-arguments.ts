import {
  byIntrinsic,
  constantUint,
  definePass,
  features,
  intrinsics,
  is,
  opcodeFeature,
  rewriteIntrinsics,
  someInstr,
} from '@tepui/nir';
import type { Builder, Instr, Intrinsic, Sampling, Value } from '@tepui/nir';
import { gfx1100 } from '../chip.js';
import type { ArgumentName } from '../select/arguments.js';
import { argument } from './intrinsics.js';

const axes = [0, 1, 2];
const field = (b: Builder, name: ArgumentName, low: number, width: number): Value =>
  b.ubitfield_extract(argument(b, name), b.int(low), b.int(width));

function barycentrics(b: Builder, interpolation: string, sampling: Sampling): Value {
  const place = ({ center: 'Centre', centroid: 'Centroid', sample: 'Sample' } as const)[sampling];
  const name = `${interpolation === 'noperspective' ? 'linear' : 'perspective'}${place}` as const;
  return b.vec([argument(b, name, 0), argument(b, name, 1)]);
}

/** A first-order step from the pixel's centre. */
function barycentricsAt(b: Builder, interpolation: string, offset: readonly Value[]): Value {
  const centre = barycentrics(b, interpolation, 'center');
  const [dx, dy] = [intrinsics.ddx_coarse, intrinsics.ddy_coarse].map((op) => b.intrinsic(op, [centre], undefined, 2));
  return b.ffma(dy, offset[1], b.ffma(dx, offset[0], centre));
}

/** The standard positions of 1, 2, 4 and 8 samples, in x and y: four bits each, in sixteenths, sample 0 lowest. */
const samplePositions = [
  [0x8, 0x4c, 0xa2e6, 0xfb135d79],
  [0x8, 0x4c, 0xea62, 0x1f7d39b5],
];

function sampleOffset(b: Builder, sample: Value): Value[] {
  const count = argument(b, 'sample-count');
  return samplePositions.map((patterns) => {
    const pattern = patterns
      .map((bits) => b.int(bits))
      .reduce((fewer, more, i) => b.bcsel(b.uge(count, b.int(1 << i)), more, fewer));
    const sixteenths = b.ubitfield_extract(pattern, b.ishl(sample, b.int(2)), b.int(4));
    return b.ffma(b.u2f32(sixteenths), b.float(1 / 16), b.float(-0.5));
  });
}

const layer = (b: Builder): Value => field(b, 'ancillary', 16, 13);

/** An input attachment is an array image, read at the fragment's own place. */
function readAttachment(b: Builder, load: Intrinsic<'image_load'>): Value | undefined {
  if (load.data.dim !== 'subpass') return undefined;
  const coordinates = [0, 1].map((axis) => {
    const own = field(b, 'fixedPosition', 16 * axis, 16);
    return constantUint(load.src(1), axis) === 0 ? own : b.iadd(own, b.channel(load.src(1), axis));
  });
  load.setSrc(1, b.vec([...coordinates, layer(b)]));
  load.data = { ...load.data, dim: '2d', arrayed: true };
  return load;
}

const workgroupSize = (b: Builder): readonly number[] => b.fn.shader.info.workgroupSize ?? [1, 1, 1];
const waveCount = (b: Builder, waveSize: number): number =>
  Math.ceil(workgroupSize(b).reduce((product, size) => product * size) / waveSize);

/** The hardware numbers lanes row by row. This hands out each two rows again, so that four lanes make a square. */
function inSquares(b: Builder, [x, y, z]: readonly Value[], width: number): Value[] {
  const [one, even] = [b.int(1), b.int(~1)];
  const place = b.iadd(x, b.mulConstant(b.iand(y, one), width));
  const half = b.ushr(place, one);
  return [b.ior(b.iand(half, even), b.iand(place, one)), b.ior(b.iand(y, even), b.iand(half, one)), z];
}

const byWaveCount = byIntrinsic<{ b: Builder; waves: number }, Value>({
  load_num_subgroups: ({ b, waves }) => b.int(waves),
  load_subgroup_id: ({ b, waves }) => (waves > 1 ? field(b, 'workgroup-info', 20, 5) : b.int(0)),
});

const lowerings = byIntrinsic<Builder, Value>({
  load_workgroup_id: (b) => b.vec(axes.map((axis) => argument(b, 'workgroup-id', axis))),
  load_num_workgroups: (b) => b.vec(axes.map((axis) => argument(b, 'workgroup-count', axis))),
  load_local_invocation_id: (b) => {
    const size = workgroupSize(b);
    if (size[1] * size[2] === 1) return b.vec([argument(b, 'local-ids'), b.int(0), b.int(0)]);
    const ids = axes.map((axis) => field(b, 'local-ids', 10 * axis, 10));
    return b.vec(b.fn.shader.info.derivativeGroup === 'quads' ? inSquares(b, ids, size[0]) : ids);
  },
  load_device_index: (b) => b.int(0),
  load_view_index: (b) => (b.fn.shader.stage === 'compute' ? b.int(0) : argument(b, 'view-index')),

  load_vertex_id: (b) => b.iadd(argument(b, 'base-vertex'), argument(b, 'vertex-id')),
  load_instance_id: (b) => argument(b, 'instance-id'),
  load_instance_index: (b) => b.iadd(argument(b, 'base-instance'), argument(b, 'instance-id')),
  load_base_vertex: (b) => argument(b, 'base-vertex'),
  load_base_instance: (b) => argument(b, 'base-instance'),
  load_draw_id: (b) => argument(b, 'draw-index'),

  load_frag_coord: (b) => b.vec([argument(b, 'x'), argument(b, 'y'), argument(b, 'z'), b.frcp(argument(b, 'w'))]),
  load_front_facing: (b) => b.flt(b.float(0), argument(b, 'frontFace')),
  load_fully_covered: (b) => b.ine(argument(b, 'inner-coverage'), b.int(0)),
  load_sample_id: (b) => field(b, 'ancillary', 8, 4),
  load_sample_position: (b) => b.ffract(b.vec([argument(b, 'x'), argument(b, 'y')])),
  load_sample_mask_in: (b) => {
    const coverage = argument(b, 'sampleCoverage');
    return b.fn.shader.info.perSample ? b.iand(coverage, b.ishl(b.int(1), field(b, 'ancillary', 8, 4))) : coverage;
  },
  // The hardware has 1 for two pixels, in x and then in y. The API has 4 for x, and 1 for y.
  load_shading_rate: (b) => b.ior(b.ishl(field(b, 'ancillary', 2, 1), b.int(2)), field(b, 'ancillary', 4, 1)),
  load_barycentric: (b, { data }) => barycentrics(b, data.interpolation, data.sampling),
  load_barycentric_at_offset: (b, instr) => barycentricsAt(b, instr.data.interpolation, b.channels(instr.src(0))),
  load_barycentric_at_sample: (b, instr) => barycentricsAt(b, instr.data.interpolation, sampleOffset(b, instr.src(0))),
});

const asksForSample = (instr: Instr): boolean =>
  instr.op === intrinsics.load_sample_id ||
  instr.op === intrinsics.load_sample_position ||
  (is(instr, intrinsics.load_barycentric) && instr.data.sampling === 'sample');

/** Computes system values from the registers that a wave starts with. */
export const lowerArguments = definePass({
  name: 'rdna3-lower-arguments',
  summary: 'Computes system values, barycentrics and the place of input attachments from what a wave starts with.',
  defaults: { sampleShading: false, waveSize: gfx1100.waveSize },
  looksFor: [({ stage }) => stage === 'fragment', intrinsics.image_load, ...lowerings.keys(), ...byWaveCount.keys()],
  rejects: [features.derefs['system-value'], features.derefs.input, features.specConstants],
  removes: [...lowerings.keys(), ...byWaveCount.keys()].map((op) => opcodeFeature(op)),
  introduces: [features.vectorAlu],
  run(shader, { sampleShading, waveSize }) {
    if (shader.stage === 'fragment' && (sampleShading || someInstr(shader, asksForSample))) {
      shader.info.perSample = true;
    }
    return rewriteIntrinsics(shader, (b, instr) => {
      if (is(instr, intrinsics.image_load)) return readAttachment(b, instr);
      const lower = byWaveCount.get(instr.op);
      if (!lower) return lowerings.get(instr.op)?.(b, instr);
      return lower({ b, waves: waveCount(b, (shader.info.subgroupSize ??= waveSize)) }, instr);
    });
  },
});
