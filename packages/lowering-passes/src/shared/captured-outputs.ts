/** Which words of an output variable there are, and where transform feedback writes each. */
import { isNumeric, locationCount, memberCount, memberType, type Type } from '@tepui/core';
import { alignUp, containsType } from '@tepui/core/unstable';
import type { Builtin, Shader, Variable } from '@tepui/nir';

/** One component of an output, or half of a 64-bit one, as `lower-io` numbers them. */
export interface CapturedWord {
  /** A location, or a built-in. */
  readonly place: number | Builtin;
  /** Within the location, or the built-in's component or element. */
  readonly component: number;
  readonly stream: number;
  readonly buffer: number;
  /** In bytes, from the start of a vertex in the buffer. */
  readonly offset: number;
  readonly bytes: 1 | 2 | 4;
}

/** Every word that transform feedback takes from a shader whose outputs have their locations. */
export function capturedWords({ variables }: Shader): CapturedWord[] {
  return variables.filter(({ mode, xfbOffset }) => mode === 'output' && xfbOffset !== undefined).flatMap(outputWords);
}

function alignmentOf(type: Type): number {
  const has = (bits: number) => containsType(type, (part) => isNumeric(part) && part.bitSize === bits);
  return ([64, 32, 16].find(has) ?? 8) / 8;
}

/** An output that is not captured counts as if it were, at offset 0. */
export function outputWords(variable: Variable): CapturedWord[] {
  const { builtin, stream, xfbOffset = 0, location: first = 0 } = variable;
  const words: CapturedWord[] = [];
  let { xfbBuffer: buffer, type: member } = variable;
  let offset = xfbOffset;

  const visit = (type: Type, location: number): void => {
    offset = alignUp(offset, alignmentOf(type));
    if (type.kind === 'scalar' || type.kind === 'vector') {
      const bytes = type.bitSize === 8 ? 1 : type.bitSize === 16 ? 2 : 4;
      for (let i = 0; i < type.rows * (type.bitSize === 64 ? 2 : 1); i++, offset += bytes) {
        const at = variable.component + i;
        const where = builtin
          ? { place: builtin, component: words.length }
          : { place: location + (at >> 2), component: at & 3 };
        words.push({ ...where, stream, buffer, offset, bytes });
      }
      return;
    }
    for (let i = 0, next = location; i < memberCount(type); next += locationCount(memberType(type, i++))) {
      visit(memberType(type, i), next);
    }
    offset = alignUp(offset, alignmentOf(type));
  };

  // Each block of an array takes the next buffer.
  let blocks = 1;
  for (let i = 0; i < variable.blockDimensions; i++, member = memberType(member)) blocks *= memberCount(member);
  for (let block = 0; block < blocks; block++, buffer++, offset = xfbOffset) {
    visit(member, first + block * (variable.blockStride || locationCount(member)));
  }
  return words;
}
