import { Access } from '@tepui/core';
import {
  Builder,
  definePass,
  divergence,
  features,
  forEachInstr,
  hasIndex,
  intrinsics,
  is,
  someInstr,
} from '@tepui/nir';
import type { Instr, Intrinsic, IntrinsicInstr, TexInstr, Value } from '@tepui/nir';
import { insertInstr } from '@tepui/nir/unstable';
import { defineNeed } from '@tepui/lowering-passes';

type Handle = Intrinsic<'resource_index'>;

const isHandle = (value: Value) => is(value, intrinsics.resource_index);

const accessOf = (instr: Instr) => (instr.kind === 'tex' || hasIndex(instr, 'access') ? instr.data.access : 0);

const nonUniformDescriptors = defineNeed('non-uniform-descriptors', (shader) =>
  someInstr(shader, (instr) => (accessOf(instr) & Access.nonUniform) !== 0),
);

/**
 * A descriptor is in SGPRs, so all lanes must use the same one. An access whose index may differ between lanes goes in
 * a loop, each iteration of which serves the lanes that agree with the first.
 */
export const lowerNonUniform = definePass({
  name: 'rdna3-lower-non-uniform',
  summary: 'Loops over the different descriptors that the lanes of a wave index.',
  looksFor: [intrinsics.resource_index],
  rejects: [features.resourceDerefs, features.calls],
  removes: [nonUniformDescriptors],
  run(shader) {
    if (!someInstr(shader, (instr) => isHandle(instr) && instr.src(0).kind !== 'const')) return false;
    const { entry } = shader;
    const marked: [IntrinsicInstr | TexInstr, Handle[]][] = [];
    forEachInstr(entry, (instr) => {
      if (instr.kind !== 'tex' && instr.kind !== 'intrinsic') return;
      const access = accessOf(instr);
      const handles = instr
        .sources()
        .filter(isHandle)
        .filter(({ data }) => (data.access | access) & Access.nonUniform);
      if (handles.length > 0) marked.push([instr, [...new Set(handles)]]);
    });
    if (marked.length === 0) return false;

    const divergent = divergence(entry);
    const b = new Builder(entry);
    const looped = marked
      .map(([instr, handles]) => ({
        instr,
        handles: handles.filter((handle) => divergent.isDivergentIn(handle.src(0), instr.block)),
      }))
      .filter(({ handles }) => handles.length > 0);
    for (const { instr, handles } of looped) serveInTurn(b, instr, handles);
    return looped.length > 0;
  },
});

function serveInTurn(b: Builder, access: IntrinsicInstr | TexInstr, handles: readonly Handle[]): void {
  b.before(access).beginLoop();
  const firsts = handles.map((handle) => b.intrinsic(intrinsics.read_first_invocation, [handle.src(0)]));
  b.beginIf(handles.map((handle, i) => b.ieq(handle.src(0), firsts[i])).reduce((x, y) => b.iand(x, y)));
  handles.forEach((handle, i) => {
    const uniform = b.intrinsic(intrinsics.resource_index, [firsts[i]], { ...handle.data, access: 0 });
    for (let source = 0; source < access.srcCount; source++)
      if (access.src(source) === handle) access.setSrc(source, uniform);
  });
  insertInstr(access, b.block, null);
  b.jump('break');
}
