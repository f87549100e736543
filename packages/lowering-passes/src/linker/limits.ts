import { CompileError, type OptionShapes } from '@tepui/core';

/** What the driver can provide. The counts of resources apply to each stage of an OpenGL program. */
export interface ResourceLimits {
  readonly vertexAttributes: number;
  readonly drawBuffers: number;
  /** Between any two stages. */
  readonly varyingComponents: number;
  readonly uniformComponents: number;
  readonly uniformLocations: number;
  readonly uniformBlocks: number;
  readonly uniformBlockBytes: number;
  readonly storageBlocks: number;
  readonly samplers: number;
  readonly images: number;
  readonly atomicCounters: number;
  readonly sharedBytes: number;
  readonly workgroupInvocations: number;
}

/** What holds where `LinkOptions.resourceLimits` says nothing. */
const defaultResourceLimits: ResourceLimits = {
  vertexAttributes: 32,
  drawBuffers: 8,
  varyingComponents: 128,
  uniformComponents: 16384,
  uniformLocations: 98304,
  uniformBlocks: 15,
  uniformBlockBytes: 65536,
  storageBlocks: 32,
  samplers: 32,
  images: 32,
  atomicCounters: 4096,
  sharedBytes: 65536,
  workgroupInvocations: 1024,
};

export const resourceLimitShapes = Object.fromEntries(
  Object.keys(defaultResourceLimits).map((name) => [`${name}?`, 'number']),
) as OptionShapes<Partial<ResourceLimits>>;

/** Refuses a program in which `subject` needs `amount` of a resource, if that is past the limit. */
export type LimitCheck = (subject: string, amount: number, limit: keyof ResourceLimits) => void;

export function limitCheck(limits: Partial<ResourceLimits> | undefined, file: string | undefined): LimitCheck {
  return (subject, amount, limit) => {
    const most = limits?.[limit] ?? defaultResourceLimits[limit];
    if (amount <= most) return;
    const resource = limit.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    const message = `${subject} needs ${amount} ${resource}, but the limit is ${most}`;
    throw CompileError.of('invalid', message, file === undefined ? undefined : { file, line: 0, column: 0 });
  };
}
