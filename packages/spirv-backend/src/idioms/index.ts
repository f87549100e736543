/**
 * NIR spells out what SPIR-V has single instructions for: matrix products, `normalize`, `cross` and more. Finding them
 * again keeps the module small, and lets the driver use its own best sequence.
 */
import { FloatControls } from '@tepui/nir';
import { anyOrder } from '@tepui/nir/unstable';
import type { Emitter } from '../function/emitter.js';
import type { Node } from '../module/node.js';
import { applyRules } from './rules.js';

/** What to use in place of `node`. If its `controls` make it exact, only what gives the very same result. */
export function withIdioms(e: Emitter, node: Node, controls: number): Node {
  if (node.op === 'FUnordNotEqual' && node.operands[0] === node.operands[1])
    return e.compute('IsNan', node.shape, node.input(0));
  if (node.shape.class !== 'float') return node;
  const negated = node.op === 'FAdd' ? [1, 0].find((index) => node.input(index).op === 'FNegate') : undefined;
  if (negated !== undefined) {
    return withIdioms(
      e,
      e.compute('FSub', node.shape, node.input(1 - negated), node.input(negated).input(0)),
      controls,
    );
  }
  if (controls & (FloatControls.exact | FloatControls.preserveNan) || !e.context.findsIdioms) return node;
  // A driver adds the terms of a matrix product in any order, so a sum that the source spelt out must not become one.
  const order = e.context.shader.info.fastMath ? anyOrder : controls;
  const keepsOrder = node.op === 'FAdd' && !(order & FloatControls.matrixSum);
  const isPartial = (order & FloatControls.partialSum) !== 0;
  return applyRules(e, node) ?? (keepsOrder ? undefined : e.products.recognize(node, isPartial)) ?? node;
}
