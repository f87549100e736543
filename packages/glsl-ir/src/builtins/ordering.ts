/** The constants of `GL_KHR_memory_scope_semantics`, without `gl_`. */

// prettier-ignore
export const ordering = {
  ScopeDevice: 1, ScopeWorkgroup: 2, ScopeSubgroup: 3, ScopeInvocation: 4, ScopeQueueFamily: 5, ScopeShaderCallEXT: 6,
  SemanticsRelaxed: 0, SemanticsAcquire: 0x2, SemanticsRelease: 0x4, SemanticsAcquireRelease: 0x8,
  SemanticsMakeAvailable: 0x2000, SemanticsMakeVisible: 0x4000, SemanticsVolatile: 0x8000,
  StorageSemanticsNone: 0, StorageSemanticsBuffer: 0x40, StorageSemanticsShared: 0x100, StorageSemanticsImage: 0x800,
  StorageSemanticsOutput: 0x1000,
};

export const acquiring = ordering.SemanticsAcquire | ordering.SemanticsAcquireRelease;
export const releasing = ordering.SemanticsRelease | ordering.SemanticsAcquireRelease;

/** What the last arguments of a call say. `unequal` is for a comparison that fails. */
export interface Ordering {
  readonly execution: number;
  readonly scope: number;
  readonly storage: number;
  readonly semantics: number;
  readonly unequal: number;
}

export function readOrdering(values: readonly number[]): Ordering {
  const waits = values.length === 4;
  const [scope, storage, semantics, storageUnequal = 0, unequal = 0] = values.slice(Number(waits));
  const execution = waits ? values[0] : ordering.ScopeInvocation;
  return { execution, scope, storage: storage | storageUnequal, semantics, unequal };
}
