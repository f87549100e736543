/** Every public NIR pass, and nothing else: the catalogue lists what this file exports. */
export { lowerClipPlanes } from './lower/gl-state/lower-clip-planes.js';
export { lowerFragColor } from './lower/gl-state/lower-frag-color.js';
export { lowerVertexColors } from './lower/gl-state/lower-vertex-colors.js';
export { lowerWindowCoordinates } from './lower/gl-state/lower-window-coordinates.js';
export { removePointSize } from './lower/gl-state/remove-point-size.js';
