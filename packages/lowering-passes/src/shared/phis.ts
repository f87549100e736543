import { numericType, type PassContext } from '@tepui/core';
import { baseTypeOf } from '@tepui/core/unstable';
import { addPhiSource, Builder, eachFunction, features, phiBlock, phiSourceFrom, rewriteInstrs } from '@tepui/nir';
import type { Block, NirFunction, Shader, Value } from '@tepui/nir';

/**
 * Turns the phis of a block into local variables, so that the edges into it can be rearranged at will.
 * `promoteLocals` then builds the phis that the new control flow needs.
 */
export function demotePhis(block: Block): void {
  const b = new Builder(block.fn);
  for (const phi of block.phis()) {
    const base = baseTypeOf(phi.bitSize === 1 ? 'bool' : 'uint', phi.bitSize);
    const variable = b.local('phi', numericType(base, phi.components));
    for (let i = 0; i < phi.srcCount; i++) b.atEnd(phiBlock(phi, i)).storeVar(variable, phi.src(i));
    phi.replaceWith(b.atStart(block).loadVar(variable));
  }
}

/** Replaces the phis of a block by what they receive from `predecessor`, which is to be the only way in. */
export function resolvePhis(block: Block, predecessor: Block): void {
  for (const phi of block.phis()) {
    const value = phiSourceFrom(phi, predecessor);
    if (value) phi.replaceWith(value);
  }
}

export function splitVectorPhis(shader: Shader): boolean {
  return rewriteInstrs(shader, 'phi', (b, phi) => {
    // No instruction could gather more than four channels again.
    if (phi.components === 1 || phi.components > 4) return undefined;
    const channels: Value[] = [];
    for (let channel = 0; channel < phi.components; channel++) {
      const scalar = b.phi(1, phi.bitSize, phi.block);
      for (let i = 0; i < phi.srcCount; i++) {
        const from = phiBlock(phi, i);
        const source = phi.src(i);
        b.atEnd(from);
        addPhiSource(scalar, from, source.kind === 'undef' ? b.undef(1, phi.bitSize) : b.channel(source, channel));
      }
      channels.push(scalar);
    }
    return b.atStart(phi.block).vec(channels);
  });
}

/** Runs a transformation that makes phis on each function, and keeps them scalar if the pipeline has come to that. */
export function makingPhis(shader: Shader, context: PassContext, transform: (fn: NirFunction) => boolean): boolean {
  const progress = eachFunction(shader, transform);
  if (progress && !context.isLegal(features.vectorPhis)) splitVectorPhis(shader);
  return progress;
}
