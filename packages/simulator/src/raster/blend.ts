/** The blend equations. */
import type { BlendEquation, BlendFactor } from '@tepui/lowering-passes';

/** The colours that a blend reads, by the names that factors give them. */
export type BlendInputs = Readonly<Record<'src' | 'dst' | 'constant' | 'src1', Float32Array>>;

/** One component of something that is computed from the inputs as they then are. */
type ByComponent = (component: number) => number;

function factorOf(factor: BlendFactor, inputs: BlendInputs): ByComponent {
  const { src, dst } = inputs;
  if (factor === 'zero' || factor === 'one') return () => (factor === 'one' ? 1 : 0);
  if (factor === 'src-alpha-saturate') return (component) => (component === 3 ? 1 : Math.min(src[3], 1 - dst[3]));
  const [part, name, isComplement] = factor.split('-').reverse();
  const color = inputs[name as keyof BlendInputs];
  const value: ByComponent = part === 'alpha' ? () => color[3] : (component) => color[component];
  return isComplement ? (component) => 1 - value(component) : value;
}

export function blender({ op, source, destination }: BlendEquation, inputs: BlendInputs): ByComponent {
  const { src, dst } = inputs;
  if (op === 'min' || op === 'max') return (component) => Math[op](src[component], dst[component]);
  const [ofSource, ofDestination] = [factorOf(source, inputs), factorOf(destination, inputs)];
  const [sourceSign, destinationSign] = [op === 'reverse-subtract' ? -1 : 1, op === 'subtract' ? -1 : 1];
  return (i) => sourceSign * src[i] * ofSource(i) + destinationSign * dst[i] * ofDestination(i);
}

/** Whether a blend reads the shader's second colour. */
export function takesSecondSource(equations: readonly BlendEquation[]): boolean {
  return equations.some(({ source, destination }) => source.includes('src1') || destination.includes('src1'));
}
