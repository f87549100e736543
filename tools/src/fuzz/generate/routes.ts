/** The ways from a program's text to its results. */
import type { CompileOptions } from '@tepui/compiler';
import type { Program } from './program.js';
import type { DeviceName } from './tasks.js';

export interface Route {
  readonly name: string;
  /** The outside tool whose SPIR-V the route starts from. Without one, it starts from the GLSL. */
  readonly from?: 'glslang' | 'spirv-opt';
  readonly device: DeviceName | 'driver';
  readonly options?: Partial<CompileOptions>;
  /** Absent if it takes all programs. */
  readonly takes?: (program: Program) => boolean;
}

/** What the others are compared with: the front end's output, before any optimisation or lowering. */
export const referenceRoute: Route = { name: 'the reference', device: 'nir', options: { passes: 'specialize' } };

export const routes: readonly Route[] = [
  { name: 'optimised NIR', device: 'nir', options: { passes: 'early-lowering, default' } },
  { name: 'RDNA3', device: 'rdna3' },
  { name: 'RDNA3, -O0', device: 'rdna3', options: { optimize: false }, takes: ({ seed }) => seed % 4 === 0 },
  { name: 'VideoCore IV', device: 'vc4', takes: ({ shaders }) => shaders[0].extension === 'vert' },
  { name: 'our SPIR-V, driver', device: 'driver' },
  { name: 'glslang, driver', from: 'glslang', device: 'driver' },
  { name: 'glslang, NIR', from: 'glslang', device: 'nir', options: { passes: 'specialize' } },
  { name: 'spirv-opt, RDNA3', from: 'spirv-opt', device: 'rdna3' },
];

export const ownRoutes = routes.filter(({ from, device }) => from === undefined && device !== 'driver');
