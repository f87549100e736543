/** The memory that only task, mesh and ray stages have, and what each stage may do with it. */
import type { Stage } from '@tepui/core';
import type { payloadModes, VariableMode } from './variable.js';

export type PayloadMode = (typeof payloadModes)[number];

interface StageMemory {
  readonly stages: readonly Stage[];
  /** Those of `stages` that can only read it. */
  readonly readers?: readonly Stage[];
  /** A shader may have several variables of it. */
  readonly several?: true;
}

const tracers: readonly Stage[] = ['ray-generation', 'closest-hit', 'miss'];
const rayStages: readonly Stage[] = [...tracers, 'intersection', 'any-hit', 'callable'];

const rows: Readonly<Record<PayloadMode | 'shader-record', StageMemory>> = {
  'task-payload': { stages: ['task', 'mesh'], readers: ['mesh'] },
  'ray-payload': { stages: tracers, several: true },
  'ray-payload-in': { stages: ['any-hit', 'closest-hit', 'miss'] },
  'hit-attribute': { stages: ['intersection', 'any-hit', 'closest-hit'], readers: ['any-hit', 'closest-hit'] },
  'callable-data': { stages: [...tracers, 'callable'], several: true },
  'callable-data-in': { stages: ['callable'] },
  'shader-record': { stages: rayStages, readers: rayStages },
};

const byMode = new Map<string, StageMemory>(Object.entries(rows));

/** Nothing, for a mode that is not of these stages. */
export function stageMemory(mode: string): StageMemory | undefined {
  return byMode.get(mode);
}

export function isPayloadMode(mode: VariableMode): mode is PayloadMode {
  return mode !== 'shader-record' && mode in rows;
}
