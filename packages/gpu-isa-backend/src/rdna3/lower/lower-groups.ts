/** What the passes for groups ask of a target, in terms of the registers and rings of the hull and NGG stages. */
import { defineNeed, groupIntrinsics as group, needs } from '@tepui/lowering-passes';
import { byIntrinsic, definePass, features, intrinsics, rewriteIntrinsics } from '@tepui/nir';
import type { Builder, Shader, Value } from '@tepui/nir';
import { patchRingOffset, tessFactorRingOffset } from '../abi.js';
import { gfx1100 } from '../chip.js';
import { allocationRequest, controlPointIds, exportedPrimitive, groupInfo, waveInfo } from '../isa/index.js';
import type { BitField } from '../isa/index.js';
import type { ArgumentName } from '../select/arguments.js';
import { allocate, argument, exportPrimitive, loadDescriptor, loadFromRing, loadRing } from './intrinsics.js';

/** Whether a shader writes patches: a control shader, or a vertex shader that stands in for one. */
export const writesPatches = ({ stage, info }: Shader): boolean =>
  stage !== 'tess-eval' && info.patchVertices !== undefined;

const field = (b: Builder, name: ArgumentName, [low, width]: BitField, index = 0): Value =>
  b.ubitfield_extract(argument(b, name, index), b.int(low), b.int(width));
const placed = (b: Builder, value: Value, [low]: BitField): Value => b.ishl(value, b.int(low));
const ring = (b: Builder, base: number): Value => b.intrinsic(loadRing, [], { base });

/** If no size has been chosen, this chooses one, so that the back end keeps to what is compiled in here. */
const waveSize = (b: Builder): number => (b.fn.shader.info.subgroupSize ??= gfx1100.waveSize);
const isOneWave = (b: Builder): boolean => (b.fn.shader.info.groupLanes ?? 0) <= waveSize(b);
const waveIndex = (b: Builder): Value => (isOneWave(b) ? b.int(0) : field(b, 'wave-info', waveInfo.index));
const isAmongFirst = (b: Builder, count: BitField): Value =>
  b.ult(b.systemValue('subgroup_invocation'), field(b, 'wave-info', count));

const patchOffset = (b: Builder, offset: Value, base: number): Value =>
  b.addConstant(b.iadd(offset, argument(b, 'patch-offset')), base);

/** The tessellator reads only the levels that its domain has, one patch after another. Isolines have theirs exchanged. */
function storeFactors(b: Builder, outer: readonly Value[], inner: readonly Value[]): null {
  const factors = {
    isolines: [[outer[1], outer[0]]],
    triangles: [[...outer.slice(0, 3), inner[0]]],
    quads: [outer, inner],
  }[b.fn.shader.info.tessPrimitive ?? 'triangles'];
  const patch = b.mulConstant(field(b, 'control-point', controlPointIds.patch), 4 * factors.flat().length);
  const start = b.iadd(patch, argument(b, 'factor-offset'));
  factors.forEach((words, i) =>
    b.intrinsic(intrinsics.store_ssbo, [b.vec(words), ring(b, tessFactorRingOffset), b.addConstant(start, 16 * i)]),
  );
  return null;
}

const createLowerings = () =>
  byIntrinsic<Builder, Value | null | undefined, typeof group>(
    {
      groupLane: (b) => b.iadd(b.mulConstant(waveIndex(b), waveSize(b)), b.systemValue('subgroup_invocation')),
      hasVertex: (b) => isAmongFirst(b, waveInfo.vertices),
      hasPrimitive: (b) => isAmongFirst(b, waveInfo.primitives),
      vertexCount: (b) => field(b, 'group-info', groupInfo.vertices),
      primitiveCount: (b) => field(b, 'group-info', groupInfo.primitives),
      // Each has 16 bits. A corner that the draw's primitives lack may hold anything, and must stay in its exported field.
      corner: (b, { data: { id } }) => field(b, 'corners', [16 * (id & 1), exportedPrimitive.first[1]], id >> 1),
      primitiveSize: (b) => {
        const type = argument(b, 'primitive-type');
        return b.bcsel(b.ieq(type, b.int(0)), b.int(3), type);
      },
      provokesLast: (b) => b.ine(argument(b, 'provoking-vertex'), b.int(0)),
      allocateExports: (b, instr) => {
        const request = b.ior(instr.src(0), placed(b, instr.src(1), allocationRequest.primitives));
        b.ifThen(b.ieq(waveIndex(b), b.int(0)), () => b.intrinsic(allocate, [request]));
        return null;
      },
      exportPrimitive: (b, instr) => {
        const { second, third, isGap } = exportedPrimitive;
        const corners = b.ior(instr.src(1), b.ior(placed(b, instr.src(2), second), placed(b, instr.src(3), third)));
        b.intrinsic(exportPrimitive, [b.bcsel(instr.src(0), corners, placed(b, b.int(1), isGap))]);
        return null;
      },

      groupPatch: (b) =>
        writesPatches(b.fn.shader)
          ? field(b, 'control-point', controlPointIds.patch)
          : field(b, 'patch-in-group', controlPointIds.patch),
      storePatchData: (b, instr) => {
        const offset = patchOffset(b, instr.src(1), instr.data.base);
        b.intrinsic(intrinsics.store_ssbo, [instr.src(0), ring(b, patchRingOffset), offset], instr.data);
        return null;
      },
      loadPatchData: (b, instr) =>
        b.intrinsic(loadFromRing, [ring(b, patchRingOffset), patchOffset(b, instr.src(0), instr.data.base)]),
      storeTessLevels: (b, instr) => storeFactors(b, b.channels(instr.src(0)), b.channels(instr.src(1))),
      defaultTessLevel: (b, { data }) => argument(b, 'default-tess-level', data.id),
      captureBuffer: (b, { data }) =>
        b.intrinsic(loadDescriptor, [argument(b, 'capture-buffers'), b.int(16 * data.id)], {
          resource: 'storage-buffer',
        }),

      load_primitive_id: (b) => {
        const { stage } = b.fn.shader;
        return argument(b, stage === 'tess-control' || stage === 'tess-eval' ? 'patch-id' : 'primitive-id');
      },
      load_invocation_id: (b) => {
        const { shader } = b.fn;
        if (writesPatches(shader)) return field(b, 'control-point', controlPointIds.invocation);
        return (shader.info.invocations ?? 1) > 1 ? field(b, 'invocation', [0, 5]) : b.int(0);
      },
      load_tess_coord: (b) => {
        const [u, v] = [0, 1].map((index) => argument(b, 'tess-coord', index));
        const isBarycentric = (b.fn.shader.info.tessPrimitive ?? 'triangles') === 'triangles';
        return b.vec([u, v, isBarycentric ? b.fsub(b.float(1), b.fadd(u, v)) : b.float(0)]);
      },
    },
    group,
  );

let lowerings: ReturnType<typeof createLowerings> | undefined;

export const runsInGroups = ({ info }: Shader): boolean => (info.groupLanes ?? info.patchVertices) !== undefined;

/** Runs after the public passes for groups. It leaves `keep_lanes` and the counters of transform feedback to selection. */
export const lowerGroups = definePass({
  name: 'rdna3-lower-groups',
  summary: 'Computes what tessellation, geometry shaders and transform feedback need from the registers and rings.',
  looksFor: [runsInGroups],
  removes: [defineNeed('group-intrinsics', (shader) => needs.unsizedGroups.presentIn(shader))],
  introduces: [features.vecs],
  run: (shader) =>
    runsInGroups(shader) &&
    rewriteIntrinsics(shader, (b, instr) => (lowerings ??= createLowerings()).get(instr.op)?.(b, instr)),
});
