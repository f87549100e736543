import { describe, expect, it } from 'vitest';
import { compileTo, expectAfter, linesOf } from '../test-support/phases.js';

describe('a fragment shader', () => {
  it('reads its varyings in the order of their first use, and tells the driver that order', () => {
    const { fragment, launch } = compileTo(
      'vc4-select',
      `%flat:32 = vc4_load_input {location=1, flat}
       %smooth:32 = vc4_load_input {location=5, component=2}
       %depth:32 = fsub %smooth, %flat`,
    );
    expect(fragment).toEqual(
      linesOf(`%0 = fmul vary, %w
               %1 = fadd %0, r5
               mov vary
               %2 = mov r5
               %3 = fsub %1, %2
               tlb_z = mov %3`),
    );
    expect(launch.varyings).toEqual([
      { location: 5, component: 2, flat: false },
      { location: 1, component: 0, flat: true },
    ]);
  });

  it.each([
    ['triangles', 0],
    ['lines', 1],
    ['points', 2],
  ])("of %s reads the hardware's own %i varyings, though it has no use for them", (primitive, count) => {
    const { fragment } = compileTo('vc4-leave-ssa', '', { options: { primitive } });
    expect(fragment.filter((line) => line.includes('vary'))).toHaveLength(count);
  });

  it('packs its colour a byte at a time, and writes depth first even if it has none of its own', () => {
    expectAfter(
      'vc4-select',
      `vc4_store_output %x {output=color}
       vc4_store_output %y {output=color, component=3}`,
      `%0.8a = v8min x_coord
       %1.8d = v8min y_coord else %0
       tlb_z = mov %z
       tlb_color = mov %1`,
    );
  });

  it('discards by writing only the other lanes, and so cannot have its depth tested early', () => {
    const colour = 'vc4_store_output %x {output=color}';
    const { fragment, launch } = compileTo('vc4-select', `%c:1 = ieq %x, %y\nterminate_if %c\n${colour}`);
    expect(fragment.slice(-2)).toEqual(['tlb_z = mov.zc %z after ^0', 'tlb_color = mov.zc %0 after ^0']);
    expect([launch.earlyZ, compileTo('vc4-select', colour).launch.earlyZ]).toEqual([false, true]);
  });
});

describe('a vertex shader', () => {
  const stage = 'vertex';
  const body = `
    %position:32 = vc4_load_input {location=0}
    %shade:32 = vc4_load_input {location=3, component=1}
    vc4_store_output %position {output=clip}
    vc4_store_output %position {output=screen}
    vc4_store_output %shade {output=varying}`;

  it('reads every row of its attributes, even one that it skips, before it writes any', () => {
    expect(compileTo('vc4-select', body, { stage }).vertex).toEqual(
      linesOf(`vr_setup = mov 0x301a00
               %0 = mov vpm
               mov vpm
               %1 = mov vpm
               vw_setup = mov 0x1a00
               vpm = mov %0
               vpm = mov 0
               vpm = mov 0
               vpm = mov %1`),
    );
  });

  it('leaves the varyings, and the attributes that only they need, out of the program for binning', () => {
    const { coordinate, launch } = compileTo('vc4-select', body, { stage });
    expect(launch.coordinate.attributes).toEqual([{ location: 0, components: 1 }]);
    const rows = coordinate.flatMap((line) => /^vpm = mov (.*)/.exec(line)?.[1] ?? []);
    expect(rows).toEqual(['%0', '0', '0', '0', '%0', '0', '0']);
  });

  it('reads one row if it has no attributes, since the hardware needs one', () => {
    const { vertex, launch } = compileTo('vc4-select', '', { stage });
    expect(vertex.slice(0, 2)).toEqual(['vr_setup = mov 0x101a00', 'mov vpm']);
    expect(launch.vertex.attributes).toEqual([{ location: 0, components: 1, placeholder: true }]);
  });
});
