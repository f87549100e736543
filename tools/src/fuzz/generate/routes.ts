/** The ways from a program's text to its results. */
import type { CompileOptions } from '@tepui/compiler';
import { sourcesOf, type Program } from './program.js';
import type { DeviceName } from './tasks.js';
import { otherSizes } from './templates.js';
import type { FeatureName } from './traits.js';

export interface Route {
  readonly name: string;
  /** Whose SPIR-V the route starts from. Without one, it starts from the GLSL. */
  readonly from?: 'tepui' | 'glslang' | 'spirv-opt';
  /** Specialization constants are set as our SPIR-V is written, and not afterwards. */
  readonly specializesEarly?: boolean;
  readonly device: DeviceName | 'driver';
  readonly options?: Partial<CompileOptions>;
  /** Absent if it takes all programs. */
  readonly takes?: (program: Program) => boolean;
}

const uses = ({ traits }: Program, ...names: FeatureName[]): boolean => names.some((name) => traits.features.has(name));

const hasOnlyWords = (program: Program): boolean =>
  !uses(program, 'narrowTypes') && !sourcesOf(program).some(({ text }) => otherSizes.test(text));

/** A result that only our own rules decide, or a thing that lavapipe cannot do. */
const needsOurRules = (program: Program): boolean =>
  uses(program, 'wildFloats', 'waitingLoop', 'descriptorArrays', 'derivatives', 'narrowTypes');

/** glslang does not follow `precise` through conditions or calls, and reads every program as Vulkan's. */
const survivesGlslang = (program: Program): boolean =>
  !uses(program, 'exactFloats') && !(uses(program, 'aliasedBuffers') && program.traits.api === 'opengl');

/** What the others are compared with: the front end's output, before any optimisation or lowering. */
export const referenceRoute: Route = { name: 'the reference', device: 'nir', options: { passes: 'specialize' } };

export const routes: readonly Route[] = [
  { name: 'optimised NIR', device: 'nir', options: { passes: 'early-lowering, default' } },
  { name: 'RDNA3', device: 'rdna3' },
  { name: 'RDNA3, wave64', device: 'rdna3-wave64' },
  { name: 'RDNA3, -O0', device: 'rdna3', options: { optimize: false }, takes: ({ seed }) => seed % 4 === 0 },
  {
    name: 'VideoCore IV',
    device: 'vc4',
    takes: (program) => program.traits.graphics && !uses(program, 'wildFloats', 'exactFloats'),
  },
  { name: 'Ivy Bridge', device: 'i965', takes: hasOnlyWords },
  {
    name: 'Ivy Bridge, -O0',
    device: 'i965',
    options: { optimize: false },
    takes: (program) => program.seed % 8 === 0 && hasOnlyWords(program),
  },
  {
    name: 'our SPIR-V, RDNA3',
    from: 'tepui',
    device: 'rdna3',
    takes: (program) => needsOurRules(program) || uses(program, 'specialization', 'aliasedBuffers'),
  },
  {
    name: 'our SPIR-V, driver',
    from: 'tepui',
    specializesEarly: true,
    device: 'driver',
    takes: (program) => !needsOurRules(program),
  },
  {
    name: 'our SPIR-V, set late, driver',
    from: 'tepui',
    device: 'driver',
    takes: (program) => !needsOurRules(program) && uses(program, 'specialization'),
  },
  {
    name: 'glslang, driver',
    from: 'glslang',
    device: 'driver',
    takes: (program) => !needsOurRules(program) && !uses(program, 'exactFloats', 'aliasedBuffers'),
  },
  { name: 'glslang, NIR', from: 'glslang', device: 'nir', options: { passes: 'specialize' } },
  {
    name: 'glslang, RDNA3',
    from: 'glslang',
    device: 'rdna3',
    takes: (program) => survivesGlslang(program) && needsOurRules(program),
  },
  {
    name: 'spirv-opt, RDNA3',
    from: 'spirv-opt',
    device: 'rdna3',
    takes: (program) => survivesGlslang(program) && !needsOurRules(program),
  },
];

export const needsOutsideCompiler = ({ from }: Route): boolean => from !== undefined && from !== 'tepui';

export const ownRoutes = routes.filter((route) => !needsOutsideCompiler(route) && route.device !== 'driver');
