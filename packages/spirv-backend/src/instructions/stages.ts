/** System values, and the instructions that belong to one stage. */
import { arrayType, numericType, type NumberClass } from '@tepui/core';
import { asDeref, createVariable, type SystemValue, type WithIndices } from '@tepui/nir';
import { isVolatileIn, systemValueShapes } from '@tepui/nir/unstable';
import { enumValue, type Op } from '@tepui/spirv';
import type { Emitter } from '../function/emitter.js';
import { placeOf, pointerTo } from '../function/pointers.js';
import { workgroupSize } from '../module/execution-modes.js';
import type { Node } from '../module/node.js';
import { shapeOf } from '../module/types.js';
import type { EmitIntrinsic, Intrinsics } from './intrinsic.js';
import type { Extended } from './opcodes.js';

export function systemValue(e: Emitter, name: SystemValue): Node {
  if (name === 'workgroup_size') return workgroupSize(e.context);
  if (name === 'instance_id') {
    return e.compute('ISub', numericType('int'), systemValue(e, 'instance_index'), systemValue(e, 'base_instance'));
  }
  const [components, bitSize, , numberClass] = systemValueShapes[name];
  const shape = shapeOf(numberClass, bitSize, components);
  const isArray = name === 'sample_mask_in';
  const variable =
    e.systemValues.get(name) ?? createVariable(name, isArray ? arrayType(shape, 1) : shape, 'input', { builtin: name });
  e.systemValues.set(name, variable);
  const [base, target] = [e.interface.place(variable).variable, e.types.numeric(shape)];
  const indices = isArray ? [e.types.int(0)] : [];
  const pointer = pointerTo(e, { base, indices, storage: 'Input', target, nonUniform: false });
  // The Vulkan memory model says on each load what GLSL450 says on the variable.
  const changes = isVolatileIn(e.context.shader.stage, name);
  const isVolatile = (changes || name === 'helper_invocation') && e.module.hasVulkanModel;
  const operands = isVolatile ? [pointer, enumValue('MemoryAccess', 'Volatile')] : [pointer];
  return changes ? e.append('Load', target, operands) : e.pure('Load', target, operands);
}

const derivative =
  (op: Op): EmitIntrinsic =>
  (e, instr) => {
    if (op !== 'DPdx' && op !== 'DPdy') e.module.require('DerivativeControl');
    const value = e.value(instr.src(0), 'float');
    if (value.shape.bitSize === 32) return e.append(op, value.type, [value]);
    const wide = e.compute('FConvert', numericType('float', value.shape.rows), value);
    return e.compute('FConvert', value.shape, e.append(op, wide.type, [wide]));
  };

const interpolate =
  (name: Extended, position?: NumberClass): EmitIntrinsic =>
  (e, instr) => {
    e.module.require('InterpolationFunction');
    const place = placeOf(e, asDeref(instr.src(0)));
    const operands = [pointerTo(e, place), ...(position ? [e.value(instr.src(1), position)] : [])];
    return e.append('ExtInst', place.target, [e.module.glsl, enumValue('GlslStd450', name), ...operands]);
  };

const geometry =
  (op: Op, streamOp: Op): EmitIntrinsic<WithIndices<'stream'>> =>
  (e, { data: { stream } }) => {
    if (stream === 0) return e.effect(op);
    e.module.require('GeometryStreams');
    return e.effect(streamOp, [e.types.int(stream)]);
  };

export const stageIntrinsics: Intrinsics = {
  ddx: derivative('DPdx'),
  ddy: derivative('DPdy'),
  ddx_fine: derivative('DPdxFine'),
  ddy_fine: derivative('DPdyFine'),
  ddx_coarse: derivative('DPdxCoarse'),
  ddy_coarse: derivative('DPdyCoarse'),
  interp_deref_at_centroid: interpolate('InterpolateAtCentroid'),
  interp_deref_at_sample: interpolate('InterpolateAtSample', 'int'),
  interp_deref_at_offset: interpolate('InterpolateAtOffset', 'float'),
  is_helper_invocation: (e) => {
    e.module.require('DemoteToHelperInvocation');
    return e.append('IsHelperInvocationEXT', e.types.numeric(numericType('bool')), []);
  },
  emit_vertex: geometry('EmitVertex', 'EmitStreamVertex'),
  end_primitive: geometry('EndPrimitive', 'EndStreamPrimitive'),
};
