/** What the geometry engine does with a run of primitives: it cuts it into the groups that an NGG shader's registers ask for. */
import type { GroupRegisters } from '@tepui/gpu-isa-backend/rdna3';
import type { GroupPrimitive } from '@tepui/gpu-isa-backend/rdna3-emulator';
import {
  geometryInstances,
  groupControl,
  primitiveIdControl,
  readField,
} from '@tepui/gpu-isa-backend/unstable/rdna3-emulator';
import type { RasterState } from '../device.js';

export interface InputPrimitive<Vertex> {
  readonly vertices: readonly Vertex[];
  readonly id: number;
}

export interface Group<Vertex> {
  readonly vertices: readonly Vertex[];
  readonly primitives: readonly GroupPrimitive[];
}

/** The primitives of a group share the vertices that are identical. */
export function formGroups<Vertex>(
  inputs: readonly InputPrimitive<Vertex>[],
  { GE_CNTL, VGT_GS_INSTANCE_CNT, VGT_PRIMITIVEID_EN }: GroupRegisters,
  provokingVertex: RasterState['provokingVertex'],
): Group<Vertex>[] {
  const limit = (name: keyof typeof groupControl) => readField([GE_CNTL], groupControl[name]);
  const instances = (name: keyof typeof geometryInstances) => readField([VGT_GS_INSTANCE_CNT], geometryInstances[name]);
  const ownsProvoking = readField([VGT_PRIMITIVEID_EN], primitiveIdControl.ownProvokingVertex) === 1;

  const groups: { vertices: Vertex[]; primitives: GroupPrimitive[] }[] = [];
  let lanes = new Map<Vertex, number>();
  for (const { vertices, id } of inputs) {
    const provoking = ownsProvoking ? (provokingVertex === 'first' ? 0 : vertices.length - 1) : -1;
    const isNew = (vertex: Vertex, corner: number): boolean => corner === provoking || !lanes.has(vertex);
    let group = groups.at(-1);
    const isFull =
      !group ||
      group.primitives.length === limit('primitives') ||
      group.vertices.length + vertices.filter(isNew).length > limit('vertices');
    if (!group || isFull) {
      groups.push((group = { vertices: [], primitives: [] }));
      lanes = new Map();
    }
    const { vertices: own, primitives } = group;
    const corners = vertices.map((vertex, corner) => {
      if (isNew(vertex, corner)) lanes.set(vertex, own.push(vertex) - 1);
      return lanes.get(vertex) ?? 0;
    });
    primitives.push({ vertices: corners, id, invocation: 0 });
  }

  if (!instances('enable')) return groups;
  const invocations = Array.from({ length: instances('count') }, (_, invocation) => invocation);
  const batches = instances('apart') ? invocations.map((invocation) => [invocation]) : [invocations];
  return groups.flatMap(({ vertices, primitives }) =>
    batches.map((batch) => ({
      vertices,
      primitives: primitives.flatMap((primitive) => batch.map((invocation) => ({ ...primitive, invocation }))),
    })),
  );
}
