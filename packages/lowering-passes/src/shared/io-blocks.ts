/** Input and output blocks, whose members are variables of their own, named `Block.member`. */
import { locationCount, memberType, type Type } from '@tepui/core';
import { isSpecSized } from '@tepui/core/unstable';
import type { Shader, Variable } from '@tepui/nir';

/** The name of the block that an input or an output belongs to, or `''`. */
export function ioBlockName({ name }: Variable): string {
  return name.slice(0, Math.max(name.indexOf('.'), 0));
}

/** A member's type as its block declares it, without the arrays of vertices and of blocks around it. */
export function ioMemberType({ type, perVertex, blockDimensions }: Variable): Type {
  let member = type;
  for (let i = Number(perVertex) + blockDimensions; i > 0; i--) member = memberType(member);
  return member;
}

/**
 * The runs of block members that take one location after another, and in which specialization resizes a member and so
 * moves what follows it: the later members, or the later blocks of an array.
 */
export function movingIoMembers({ variables }: Shader): Variable[][] {
  const located = variables.filter(
    ({ mode, location }) => (mode === 'input' || mode === 'output') && location !== undefined,
  );
  const resizes = (member: Variable) => isSpecSized(ioMemberType(member));
  if (!located.some(resizes)) return [];
  const runs = new Set<Variable[]>();
  const byEnd = new Map<string, Variable[]>();
  for (const member of located.filter(ioBlockName).sort((a, b) => (a.location ?? 0) - (b.location ?? 0))) {
    const at = (location: number) => `${member.mode} ${ioBlockName(member)} ${location}`;
    const { location = 0 } = member;
    const run = byEnd.get(at(location)) ?? [];
    run.push(member);
    runs.add(run);
    byEnd.set(at(location + locationCount(ioMemberType(member))), run);
  }
  return [...runs].filter((run) => run.some(resizes) && (run.length > 1 || run[0].blockStride > 0));
}
