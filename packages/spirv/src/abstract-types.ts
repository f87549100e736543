/** How SPIR-V declares each abstract type. The operands are its element, if it has one, and then its parameters. */
import type { AbstractName } from '@tepui/core';
import type { Enumerant, Op } from './grammar.js';

export interface AbstractDeclaration {
  readonly op: Op;
  /** Absent if the instructions that take it need one of several. */
  readonly capability?: Enumerant<'Capability'>;
}

export const abstractDeclarations: Readonly<Record<Exclude<AbstractName, 'spirv-type'>, AbstractDeclaration>> = {
  'acceleration-structure': { op: 'TypeAccelerationStructureKHR' },
  'ray-query': { op: 'TypeRayQueryKHR', capability: 'RayQueryKHR' },
  'cooperative-matrix': { op: 'TypeCooperativeMatrixKHR', capability: 'CooperativeMatrixKHR' },
  'cooperative-matrix-nv': { op: 'TypeCooperativeMatrixNV', capability: 'CooperativeMatrixNV' },
  'tensor-layout': { op: 'TypeTensorLayoutNV', capability: 'TensorAddressingNV' },
  'tensor-view': { op: 'TypeTensorViewNV', capability: 'TensorAddressingNV' },
};
