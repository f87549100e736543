/** Every public NIR pass, and nothing else: the catalogue lists what this file exports. */
export { lowerClipPlanes } from './lower/gl-state/lower-clip-planes.js';
export { lowerFragColor } from './lower/gl-state/lower-frag-color.js';
export { lowerVertexColors } from './lower/gl-state/lower-vertex-colors.js';
export { lowerWindowCoordinates } from './lower/gl-state/lower-window-coordinates.js';
export { removePointSize } from './lower/gl-state/remove-point-size.js';
export { lowerAtomicCounters } from './lower/lower-atomic-counters.js';
export { lowerAtomicsToSsbo } from './lower/lower-atomics-to-ssbo.js';
export { lowerComputeSystemValues } from './lower/lower-compute-system-values.js';
export { lowerExplicitIo } from './lower/lower-explicit-io.js';
export { lowerIo } from './lower/lower-io.js';
export { lowerResources } from './lower/lower-resources.js';
export { lowerSystemValues } from './lower/lower-system-values.js';
export { specialize } from './lower/specialize.js';
