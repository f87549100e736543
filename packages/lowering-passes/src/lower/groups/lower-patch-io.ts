import { Builder, definePass, features, intrinsics, isOneOf, rewriteIntrinsics } from '@tepui/nir';
import type { IoInstr, Shader, ShaderInfo, Value } from '@tepui/nir';
import { inputLoads, outputLoads, outputStores } from '@tepui/nir/unstable';
import { needs } from '../../needs.js';
import { groupIntrinsics as group } from './intrinsics.js';
import { PatchLayout } from './patch-layout.js';
import { loadedValue, slotBytes, storedWords, tessLevels, type RecordOffset } from './record-layout.js';
import { groupBarrier, onlyWhere, reserveShared, SharedRecord } from './shared-memory.js';
import { earlyStages } from './stages.js';

const levelCounts = [4, 2];

/**
 * Runs after `size-groups`. What the evaluation shader reads goes to memory of the target's own, a patch after a patch.
 * What the control shader reads back goes to shared memory, and so do the levels, until one invocation hands them over
 * at the end. In an OpenGL program with no control shader the vertex shader writes the patches, with the default levels.
 */
export const lowerPatchIo = definePass({
  name: 'lower-patch-io',
  summary: "Moves a control shader's outputs, and an evaluation shader's inputs, to memory.",
  looksFor: [({ info }) => info.patchVertices !== undefined],
  rejects: [features.calls, features.returns, features.derefs.input, features.derefs.output],
  removes: [needs.patchIo],
  introduces: [features.vecs],
  runOnProgram(shaders) {
    const { patchWriter, evaluation } = earlyStages(shaders);
    const writer = patchWriter?.info.groupLanes && patchWriter.info.sharedSize === undefined ? patchWriter : undefined;
    if (!writer && evaluation?.info.patchVertices === undefined) return false;
    const vertices = evaluation?.info.patchVertices ?? Math.max(writer?.info.outputVertices ?? 1, 1);
    if (writer) writer.info.outputVertices = vertices;
    if (writer && evaluation) shareModes(writer.info, evaluation.info);
    if (writer?.stage === 'vertex') storeDefaultLevels(writer);
    const passed = PatchLayout.forEvaluation(vertices, writer, evaluation);
    if (writer) lowerWriter(writer, passed, PatchLayout.forControl(vertices, writer));
    return (evaluation !== undefined && lowerEvaluation(evaluation, passed)) || writer !== undefined;
  },
});

/** In SPIR-V either shader may say how to tessellate, and a target needs to know in both. */
function shareModes(control: ShaderInfo, evaluation: ShaderInfo): void {
  for (const name of ['tessPrimitive', 'tessSpacing', 'tessWinding', 'tessPointMode'] as const) {
    const mode = { [name]: evaluation[name] ?? control[name] };
    for (const info of [control, evaluation]) Object.assign(info, mode);
  }
}

function storeDefaultLevels({ entry }: Shader): void {
  const b = new Builder(entry);
  let id = 0;
  tessLevels.forEach((builtin, i) => {
    const levels = Array.from({ length: levelCounts[i] }, () => b.intrinsic(group.defaultTessLevel, [], { id: id++ }));
    b.intrinsic(intrinsics.store_output, [b.vec(levels), b.int(0)], { builtin, range: levelCounts[i], patch: true });
  });
}

function address(b: Builder, layout: PatchLayout, { variable }: RecordOffset): Value {
  return variable ? b.iadd(layout.start(b), variable) : layout.start(b);
}

function lowerWriter(shader: Shader, passed: PatchLayout, kept: PatchLayout): void {
  const { info, entry } = shader;
  const base = reserveShared(shader, (info.groupPrimitives ?? 1) * kept.bytes);
  const ownPatch = (b: Builder) => new SharedRecord(b, base, kept.start(b));
  rewriteIntrinsics(shader, (b, instr) => {
    if (instr.op === intrinsics.load_patch_vertices_in) return b.int(info.patchVertices ?? 0);
    if (!isOneOf(instr, [...outputLoads, ...outputStores])) return undefined;
    const inShared = kept.offsetOf(b, instr);
    if (instr.components > 0) return inShared && ownPatch(b).load(instr, inShared);
    if (inShared) ownPatch(b).store(instr, inShared);
    const at = passed.offsetOf(b, instr);
    if (!at) return null;
    const { value, writeMask } = storedWords(b, instr);
    b.intrinsic(group.storePatchData, [value, address(b, passed, at)], {
      writeMask,
      base: at.constant,
      align: at.align,
    });
    return null;
  });

  const b = new Builder(entry);
  groupBarrier(b);
  b.ifThen(b.ieq(b.systemValue('invocation_id'), b.int(0)), () => {
    const patch = ownPatch(b);
    const [outer, inner] = tessLevels.map((place, i) => {
      const first = kept.ownStart + (kept.own.offsetOfWord({ place, component: 0 }) ?? 0);
      return b.vec(Array.from({ length: levelCounts[i] }, (_, level) => patch.loadWord(first + 4 * level)));
    });
    b.intrinsic(group.storeTessLevels, [outer, inner]);
  });
  onlyWhere(shader, group.hasPrimitive);
}

function lowerEvaluation(shader: Shader, passed: PatchLayout): boolean {
  return rewriteIntrinsics(shader, (b, instr) => {
    if (instr.op === intrinsics.load_patch_vertices_in) return b.int(shader.info.patchVertices ?? 0);
    if (!isOneOf(instr, inputLoads)) return undefined;
    const at = passed.offsetOf(b, instr);
    return at && loadPatchData(b, instr, address(b, passed, at), at);
  });
}

/** A whole slot is loaded, so that the loads of its components turn out to be one. */
function loadPatchData(b: Builder, load: IoInstr, variable: Value, { constant }: RecordOffset): Value {
  const skipped = constant % slotBytes;
  const words = b.intrinsic(group.loadPatchData, [variable], { base: constant - skipped });
  return loadedValue(b, load, b.channels(words).slice(skipped / 4));
}
