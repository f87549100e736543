import type { IntrinsicInstr, Shader, SystemValue } from '@tepui/nir';
import { imageOps, isOneOf } from '@tepui/nir';
import { Interpreter, type Operation, type Step } from '@tepui/nir/interpreter';
import { hasDerivatives } from '@tepui/nir/unstable';
import { UnsupportedByDevice } from '../device.js';
import type { DescriptorTable } from '../descriptor-table.js';
import { imageStep } from './images.js';
import { texStep } from './textures.js';

/** How a stage runs its own intrinsics: those of inputs, outputs and emits. */
export type StageIntrinsics = (instr: IntrinsicInstr, operation: Operation) => Step | undefined;

/** What the stages of a program share. */
export interface Environment {
  readonly descriptors: DescriptorTable;
  readonly maxSteps: number | undefined;
  readonly subgroupSize: number | undefined;
}

/** An interpreter whose resources come from `descriptors`. */
export function interpret(
  shader: Shader,
  { descriptors, maxSteps, subgroupSize }: Environment,
  capacity?: number,
  stageIntrinsics?: StageIntrinsics,
): Interpreter {
  const isHelper = (lane: number): boolean => interpreter.helpers[lane] !== 0;
  const implement = (operation: Operation): Step | undefined => {
    const { instr } = operation;
    const step =
      instr.kind === 'tex'
        ? texStep(instr, operation, descriptors, hasDerivatives(shader))
        : (imageStep(instr, operation, descriptors, isHelper) ?? stageIntrinsics?.(instr, operation));
    if (step) checkSupported(operation);
    return step;
  };
  const interpreter: Interpreter = new Interpreter(
    shader,
    {
      buffer: (set, binding, index) => descriptors.find(set, binding, index)?.buffer,
      accelerationStructure: (at) => {
        if (typeof at === 'bigint')
          throw new UnsupportedByDevice('the nir device has no addresses of acceleration structures');
        return descriptors.find(at.set, at.binding, at.index)?.accelerationStructure;
      },
      pushConstants: () => descriptors.pushConstants,
      implement,
    },
    { capacity, maxSteps, subgroupSize },
  );
  return interpreter;
}

function checkSupported({ instr }: Operation): void {
  const values = [...instr.sources(), ...(instr.components > 0 ? [instr] : [])];
  const isOnImage = isOneOf(instr, imageOps);
  const odd = values.find(({ bitSize }) => bitSize !== 32 && bitSize !== 1 && !(isOnImage && bitSize === 64));
  if (odd) throw new UnsupportedByDevice(`the nir device has no ${odd.bitSize}-bit inputs, outputs or texels`);
  if ('dim' in instr.data && instr.data.dim === 'subpass')
    throw new UnsupportedByDevice('the nir device has no input attachments');
}

/** Gives every lane the same scalar system value, if the shader reads it. */
export function setUniform(interpreter: Interpreter, name: SystemValue, bits: number): void {
  interpreter.systemValue(name)?.[0].fill(bits);
}
