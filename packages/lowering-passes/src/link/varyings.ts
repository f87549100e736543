/** What passes between two stages, word by word. It takes `lower-io`'s default units, in which an offset is a location. */
import { blocksOf, Builder, constantUint, features, hasIndex, intrinsics, isOneOf, namedSource } from '@tepui/nir';
import type { IntrinsicInstr, IoInstr, Shader } from '@tepui/nir';
import { inputLoads, outputLoads, outputStores } from '@tepui/nir/unstable';
import { capturedWords } from '../shared/captured-outputs.js';

export const unloweredInterface = [features.derefs.input, features.derefs.output];

export interface Varying {
  readonly location: number;
  readonly component: number;
  readonly stores: IoInstr[];
  readonly loads: IoInstr[];
}

export interface Interface {
  readonly producer: Shader;
  readonly consumer: Shader;
  /** The varyings that every access reaches as one word at a constant offset, in order. Only these can be changed. */
  readonly varyings: readonly Varying[];
  /** The locations of all others. */
  readonly fixedLocations: ReadonlySet<number>;
  /** False where the variables, and not the loads, say how each location is interpolated. */
  readonly mayMove: boolean;
}

/**
 * Runs `link` on each pair of adjacent stages, and returns whether any made progress. A mesh shader's outputs are left
 * alone: those of a vertex and of a primitive cannot share a location.
 */
export function eachInterface(shaders: readonly Shader[], link: (found: Interface) => boolean): boolean {
  let progress = false;
  for (let i = 1; i < shaders.length; i++)
    if (shaders[i - 1].stage !== 'mesh' && link(survey(shaders[i - 1], shaders[i]))) progress = true;
  return progress;
}

function survey(producer: Shader, consumer: Shader): Interface {
  const words = new Map<number, Varying>();
  const fixedLocations = new Set<number>();
  const implied: IoInstr[] = [];
  const add = (instr: IoInstr, role: 'stores' | 'loads' | 'fixed') => {
    const { builtin, component, range } = instr.data;
    const patch = hasIndex(instr, 'patch') && instr.data.patch;
    if (builtin !== 'none') return;
    const offset = constantUint(namedSource(instr, 'offset'));
    const location = instr.data.location + (offset ?? 0);
    const { components, bitSize } = role === 'stores' ? instr.src(0) : instr;
    if (role === 'fixed' || patch || offset === undefined || components > 1 || bitSize !== 32) {
      for (let i = 0; i < (offset === undefined ? range : 1); i++) fixedLocations.add(location + i);
      return;
    }
    let varying = words.get(location * 4 + component);
    if (!varying) words.set(location * 4 + component, (varying = { location, component, stores: [], loads: [] }));
    (role === 'stores' ? varying.stores : varying.loads).push(instr);
  };
  // Transform feedback reads an output where the source put it, whatever the next stage does.
  if (producer.info.xfbStrides && producer.stage !== 'tess-control') {
    for (const { place } of capturedWords(producer)) if (typeof place === 'number') fixedLocations.add(place);
  }
  for (const instr of accessesTo(producer, 'output')) {
    if (isOneOf(instr, outputStores)) add(instr, 'stores');
    else if (isOneOf(instr, outputLoads)) add(instr, 'fixed');
  }
  for (const instr of accessesTo(consumer, 'input')) {
    if (!isOneOf(instr, inputLoads)) continue;
    add(instr, 'loads');
    if (impliesInterpolation(instr)) implied.push(instr);
  }
  const varyings = [...words.values()].filter(({ location }) => !fixedLocations.has(location));
  varyings.sort((a, b) => a.location - b.location || a.component - b.component);
  return { producer, consumer, varyings, fixedLocations, mayMove: implied.length === 0 };
}

/** Without `interpolatedInputs`, `lower-io` reads an interpolated input as it does a flat one. */
function impliesInterpolation({ op, data, block }: IoInstr): boolean {
  const { stage, variables } = block.fn.shader;
  if (op !== intrinsics.load_input || stage !== 'fragment' || data.type !== 'float' || data.builtin !== 'none')
    return false;
  return variables.some(
    ({ mode, location, interpolation }) => mode === 'input' && location === data.location && interpolation !== 'flat',
  );
}

function accessesTo(shader: Shader, space: 'input' | 'output'): IntrinsicInstr[] {
  const accesses: IntrinsicInstr[] = [];
  for (const fn of shader.functions) {
    for (const block of blocksOf(fn.body)) {
      for (let instr = block.first; instr !== null; instr = instr.next) {
        if (instr.kind === 'intrinsic' && instr.op.memory?.space === space) accesses.push(instr);
      }
    }
  }
  return accesses;
}

/** How the consumer reads a varying: flat, interpolated or by vertex. Hardware sets that for a whole location. */
export function readingOf({ loads }: Varying): string {
  const mixed = loads.some(({ op }) => op !== loads[0].op);
  return mixed ? [...new Set(loads.map(({ op }) => op.name))].sort().join() : (loads.at(0)?.op.name ?? '');
}

/** Points a load or store of one word at another. */
export function relocate(access: IoInstr, location: number, component: number): void {
  const offset = access.op.sources.indexOf('offset');
  if (constantUint(access.src(offset)) !== 0) access.setSrc(offset, new Builder(access.block.fn).before(access).int(0));
  access.data = { ...access.data, location, base: location, range: 1, component };
  access.block.fn.changed(false);
}
