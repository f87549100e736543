/** Which operations may run at `mediump`: those with such an operand, and none of a higher precision. */
import { isNumeric } from '@tepui/core';
import { relaxation } from '@tepui/nir/unstable';
import { binaryChain, type Expression, type Precision } from '../ir/index.js';
import { Token } from '../source/token.js';

/** An operation has the highest rank among its operands. A literal or a boolean has no precision of its own. */
const Rank = { none: 0, relaxed: 1, full: 2 } as const;

/** These work on the bits of a full float, whatever their operand is. */
const fullPrecisionFunctions = /^(frexp|ldexp|pack|unpack)|Bits/;

export const isRelaxed = (precision: Precision | undefined): boolean => precision === 'mediump' || precision === 'lowp';

export class Precisions {
  /** Set at the first relaxed variable. Most shaders have none, and so pay nothing. */
  inUse = false;
  private readonly ranks = new Map<Expression, number>();

  /** The bit of `FloatControls` for `node`, if it computes 32-bit numbers and needs only 16 bits. */
  relaxationOf(node: Expression): number {
    const { type } = node;
    if (!this.inUse || !isNumeric(type) || type.bitSize !== 32) return 0;
    // A function on integers may work on all their bits.
    const mayRelax = type.class === 'float' || node.kind !== 'builtin-call';
    return mayRelax && this.rank(node) === Rank.relaxed ? relaxation(type.class) : 0;
  }

  private rank(node: Expression): number {
    if (isNumeric(node.type) && node.type.class === 'bool') return Rank.none;
    if (!this.ranks.has(node)) {
      const isNewChain = node.kind === 'binary' && !this.ranks.has(node.left);
      for (const link of isNewChain ? binaryChain(node) : [node]) this.ranks.set(link, this.infer(link));
    }
    return this.ranks.get(node) ?? Rank.full;
  }

  private highest(operands: readonly Expression[]): number {
    return operands.reduce((rank: number, operand) => Math.max(rank, this.rank(operand)), Rank.none);
  }

  private infer(node: Expression): number {
    switch (node.kind) {
      case 'constant':
        // Any other constant may have been folded from a `highp` one.
        return node.location instanceof Token && node.location.kind === 'number' ? Rank.none : Rank.full;
      case 'variable':
        return isRelaxed(node.variable.precision) ? Rank.relaxed : Rank.full;
      case 'call':
        return isRelaxed(node.callee.returnPrecision) ? Rank.relaxed : Rank.full;
      case 'index':
      case 'swizzle':
        return this.rank(node.base);
      case 'member':
        return node.base.type.kind === 'struct' && node.base.type.fields[node.field].mediump ? Rank.relaxed : Rank.full;
      case 'unary':
      case 'convert':
        return this.rank(node.operand);
      case 'binary':
        return this.highest([node.left, node.right]);
      case 'assign':
        return this.highest([node.target, node.value]);
      case 'conditional':
        return this.highest([node.whenTrue, node.whenFalse]);
      case 'construct':
        return this.highest(node.operands);
      case 'builtin-call': {
        const { family, name } = node.signature;
        if (family === 'texture') return name === 'textureSize' ? Rank.full : this.rank(node.operands[0]);
        return family === 'numeric' && !fullPrecisionFunctions.test(name) ? this.highest(node.operands) : Rank.full;
      }
      default:
        return Rank.full;
    }
  }
}
