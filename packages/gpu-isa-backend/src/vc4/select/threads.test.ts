import { describe, expect, it } from 'vitest';
import { compileTo, loopOf } from '../test-support/phases.js';

const threaded = { options: { threaded: true } };
const times = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');
const lookup = (name, indices = '') => `%${name}:32x4 = vc4_sample %x, %y, %zero, %zero ${indices}`;

function eventsOf(body, context = threaded) {
  const { fragment, launch } = compileTo('vc4-assemble', body, context);
  // A switch takes effect two instructions after its signal.
  const lines = fragment.map(
    (line, i) => `${line.replace(/l?thrsw/, '')} ${/l?thrsw/.exec(fragment[i - 2] ?? '') ?? ''}`,
  );
  const events = lines.join().match(/vary|tmu0_s|l?thrsw|ldtmu0|brr|loadc|tlb_z/g);
  expect(launch.threaded).toBe(events.includes('lthrsw'));
  return events.join(' ');
}

describe('a fragment shader', () => {
  const one = `${lookup('texel')}\n%depth:32 = mov %texel.x`;

  it('switches threads only if the driver allows it, and it has something to wait for', () => {
    expect(eventsOf(one)).toBe('tmu0_s lthrsw ldtmu0 tlb_z');
    expect(eventsOf(one, {})).toBe('tmu0_s ldtmu0 tlb_z');
    expect(eventsOf('')).toBe('tlb_z');
  });

  it("lets lookups share a switch, as far as half of the TMU's queue holds them", () => {
    const sum = '%sum:32 = fadd %a.x, %b.x\n%depth:32 = fadd %sum, %c.x';
    expect(eventsOf(`${lookup('a')}\n${lookup('b')}\n${lookup('c')}\n${sum}`)).toBe(
      'tmu0_s tmu0_s thrsw ldtmu0 ldtmu0 tmu0_s lthrsw ldtmu0 tlb_z',
    );
    expect(eventsOf(`${lookup('a', '{usesR}')}\n${lookup('b')}\n%depth:32 = fadd %a.x, %b.x`)).toBe(
      'tmu0_s thrsw ldtmu0 tmu0_s lthrsw ldtmu0 tlb_z',
    );
  });

  it('reads its varyings before the first switch, and the tile buffer after the last', () => {
    const body = `${lookup('texel')}
      %old:32x4 = vc4_load_color
      %shade:32 = vc4_load_input
      %sum:32 = fadd %texel.x, %old.x
      %depth:32 = fmul %sum, %shade`;
    expect(eventsOf(body)).toMatch(/^(vary tmu0_s|tmu0_s vary) lthrsw ldtmu0 loadc tlb_z$/);
  });

  it('makes its last switch outside any loop', () => {
    const body = loopOf(`${lookup('texel')}\n%depth:32 = mov %texel.x\n%more:1 = ult %depth, %x`);
    expect(eventsOf(body)).toBe('tmu0_s thrsw ldtmu0 brr lthrsw tlb_z');
  });

  it.each([
    [28, true],
    [40, false],
  ])('that holds %i values over a lookup is threaded: %s', (count, isThreaded) => {
    const body = `%p0:32 = fmul %w, %z
      ${times(count, (i) => `%p${i + 1}:32 = fmul %p${i}, %p${i}`)}
      %texel:32x4 = vc4_sample %p${count}, %y, %zero, %zero
      %s0:32 = mov %texel.x
      ${times(count, (i) => `%s${i + 1}:32 = fadd %s${i}, %p${i}`)}
      %depth:32 = mov %s${count}`;
    expect(compileTo('vc4-assemble', body, threaded).launch.threaded).toBe(isThreaded);
  });
});
