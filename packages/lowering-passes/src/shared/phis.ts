import { baseTypeOf, numericType } from '@tepui/core';
import { Builder, phiBlock, phiSourceFrom, type Block } from '@tepui/nir';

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
