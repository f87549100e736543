/** The targets that the page offers. The type checker holds the table in `worker/targets.ts` to this list. */
export const targetNames = ['rdna3', 'vc4', 'i965', 'spirv', 'nir'] as const;
export type TargetName = (typeof targetNames)[number];
