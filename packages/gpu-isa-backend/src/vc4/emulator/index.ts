/**
 * A strict emulator of VideoCore IV's QPU. It runs encoded bytes and nothing else, and shares no arithmetic with NIR.
 * A hazard, a read of what was never written, or a feature that it does not model stops the run.
 */
export { FragmentThread, type Fragments } from './fragment.js';
export { EmulationError, laneCount, type Row } from './lanes.js';
export { Program } from './program.js';
export type { Qpu } from './qpu.js';
export type { Host, Lookup } from './tmu.js';
export { VertexThread } from './vertex.js';
