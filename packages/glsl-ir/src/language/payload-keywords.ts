import type { PayloadMode } from '@tepui/nir/unstable';

/** The storage qualifiers of task, mesh and ray stages. */
export const payloadKeywords: ReadonlyMap<string, PayloadMode> = new Map([
  ['taskPayloadSharedEXT', 'task-payload'],
  ['rayPayloadEXT', 'ray-payload'],
  ['rayPayloadInEXT', 'ray-payload-in'],
  ['hitAttributeEXT', 'hit-attribute'],
  ['callableDataEXT', 'callable-data'],
  ['callableDataInEXT', 'callable-data-in'],
]);
