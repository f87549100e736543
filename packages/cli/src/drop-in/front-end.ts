/** Importing this on demand, and not the whole package, lets the commands' bundle load only the GLSL front end. */
export { checkGlsl, preprocess } from '@tepui/compiler';
