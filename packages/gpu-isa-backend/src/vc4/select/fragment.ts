import { is, someInstr } from '@tepui/nir';
import { implicitVaryings, maxVaryings, type FragmentLaunch, type Vc4Options } from '../abi.js';
import { firstByteMode } from '../isa/tables.js';
import { loadInput, loadRegister, spriteLocation, type InputLoad } from '../lower/ops.js';
import { operation, type Program, type Source } from '../operation.js';
import { unsupported } from '../unsupported.js';
import { Selection } from './selection.js';

export interface SelectedFragment extends Omit<FragmentLaunch, 'stage' | 'fragment' | 'threaded' | 'state'> {
  readonly program: Program;
}

export class FragmentSelection extends Selection {
  private readonly w = this.b.compute('payload-a', []);
  private readonly z = this.b.compute('payload-b', []);
  private readonly varyings: FragmentLaunch['varyings'][number][] = [];
  private sprite: Source[] = [];

  run(options: Vc4Options): SelectedFragment {
    const { b, shader } = this;
    const readsSprite = someInstr(shader, (instr) => is(instr, loadInput) && instr.data.location === spriteLocation);
    const { primitive = readsSprite ? 'points' : 'triangles', stencilWords = 0 } = options;
    this.sprite = Array.from({ length: implicitVaryings[primitive] }, () => this.nextVarying(false));
    this.selectList(shader.entry.body);
    this.threads?.finish();

    const color = this.packColor();
    const depth = this.output('depth');
    const kept = this.survivors();
    const testsFirst = shader.info.earlyFragmentTests === true;
    for (let word = 0; word < stencilWords; word++) b.write('tlb_stencil', b.uniform({ kind: 'stencil-setup', word }));
    if (testsFirst) b.write('tlb_z', this.z);
    else b.write('tlb_z', depth ?? this.z, kept);
    if (color !== undefined) b.write('tlb_color', color, kept);
    const earlyZ = testsFirst || (!kept && depth === undefined);
    return { program: this.program, primitive, varyings: this.varyings, writesColor: color !== undefined, earlyZ };
  }

  protected readInput(instr: InputLoad): Source {
    const { b } = this;
    if (is(instr, loadRegister)) {
      const { name } = instr.data;
      return name === 'w' || name === 'z' ? this[name] : name;
    }
    const { location, component, flat } = instr.data;
    if (location === spriteLocation) return this.sprite.at(component) ?? b.constant(0);
    if (this.varyings.push({ location, component, flat }) > maxVaryings) {
      throw unsupported(`has only ${maxVaryings} varying components`, this.shader, instr);
    }
    return this.nextVarying(flat);
  }

  /** Reading a varying gives its change from the provoking vertex, over w, and puts the value at that vertex in r5. */
  private nextVarying(flat: boolean): Source {
    const { b } = this;
    if (flat) {
      b.effect(operation('mov', ['vary']));
      return b.compute('mov', ['r5']);
    }
    const result = b.fn.newValue(0);
    b.effect(operation('fmul', ['vary', this.w], { result }));
    return b.compute('fadd', [result, 'r5']);
  }

  private packColor(): Source | undefined {
    let background: Source | undefined;
    for (let byte = 0; byte < 4; byte++) {
      const channel = this.output('color', byte);
      if (channel === undefined) continue;
      background = this.b.compute('v8min', [channel], { pack: firstByteMode + byte, background });
    }
    return background;
  }
}
