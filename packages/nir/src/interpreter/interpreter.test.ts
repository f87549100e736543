import { describe, expect, it } from 'vitest';
import { Builder, defineIntrinsic, parseShader } from '../index.js';
import { Interpreter } from './index.js';

/** Each lane stores `%r` at its own place in a buffer. */
const shaderOf = (body, { lanes = 8, declarations = '' } = {}) =>
  parseShader(`nir 1
    shader compute vulkan {workgroupSize=[${lanes}, 1, 1], sharedSize=256}
    ${declarations}
    function @main() {
      b0:
      %zero:32 = const 0
      %one:32 = const 1
      %four:32 = const 4
      %lane:32 = load_local_invocation_index
      %at:32 = imul %lane, %four
      %buffer:32 = resource_index %zero {resource=storage-buffer}
      ${body}
      store_ssbo %r, %buffer, %at
    }`);

function resultsOf(shader, { data = [], implement, maxSteps } = {}) {
  const words = new Int32Array(shader.info.workgroupSize[0]).fill(-1);
  const buffers = [words, Int32Array.from(data)].map(({ buffer }) => new Uint8Array(buffer));
  new Interpreter(shader, { buffer: (_, binding) => buffers[binding], implement }, { maxSteps }).dispatch([1, 1, 1]);
  return [...words];
}

const run = (body, options) => resultsOf(shaderOf(body, options), options);

describe('the interpreter', () => {
  it('keeps for each lane the values with which it left a loop, and swaps phis in parallel', () => {
    const fibonacci = `
      loop {
        %n:32 = phi b0: %zero, b1: %m
        %x:32 = phi b0: %zero, b1: %y
        %y:32 = phi b0: %one, b1: %sum
        %sum:32 = iadd %x, %y
        %done:1 = uge %n, %lane
        if %done {
          break
        }
        b1:
        %m:32 = iadd %n, %one
      }
      %r:32 = mov %sum`;
    expect(run(fibonacci)).toEqual([1, 2, 3, 5, 8, 13, 21, 34]);
  });

  it('passes references to calls, and returns from them lane by lane', () => {
    const declarations = 'var private @x: int {initializer=[7]}';
    const shader = shaderOf(
      `%x = deref_var @x
       call @clearOdd, %x
       %r:32 = load_deref %x
       store_ssbo %r, %buffer, %at
      }
      function @clearOdd(@p: int) {
        %zero:32 = const 0
        %one:32 = const 1
        %lane:32 = load_subgroup_invocation
        %r:32 = iand %lane, %one
        %even:1 = ieq %r, %zero
        if %even {
          return
        }
        %p = deref_var @p
        store_deref %p, %zero
        %buffer:32 = resource_index %zero {binding=1, resource=storage-buffer}
        %at:32 = const 0`,
      { lanes: 4, declarations },
    );
    expect(resultsOf(shader)).toEqual([7, 0, 7, 0]);
  });

  it('follows an explicit layout, and reads zero out of bounds', () => {
    const declarations = 'struct $B {\nitems: [0, 8]int {offset=4}\n}\nvar ssbo @b: $B {set=0, binding=1}';
    const start = '%b = deref_var @b\n%items = deref_struct %b, 0';
    const options = { lanes: 4, declarations, data: [1, 2, 3, 4, 5] };
    expect(run(`${start}\n%item = deref_array %items, %lane\n%r:32 = load_deref %item`, options)).toEqual([2, 4, 0, 0]);
    expect(run(`${start}\n%r:32 = deref_array_length %items`, options)).toEqual([2, 2, 2, 2]);
  });

  it('shares memory across the subgroups of a workgroup', () => {
    const body =
      'store_shared %lane, %at\nbarrier\n%last:32 = const 252\n%from:32 = isub %last, %at\n%r:32 = load_shared %from';
    expect(run(body, { lanes: 64 })).toEqual(Array.from({ length: 64 }, (_, lane) => 63 - lane));
  });

  it.each([
    ['shared_atomic %zero, %lane {atomic=iadd}', [0, 0, 1, 3]],
    ['shared_atomic %zero, %four, %zero {atomic=cmpxchg}', [0, 4, 4, 4]],
    ['counter_atomic %zero {binding=1, atomic=pre-dec}', [9, 8, 7, 6]],
    ['counter_atomic %zero {binding=1, atomic=post-dec}', [10, 9, 8, 7]],
  ])('runs %s in the order of lanes', (atomic, expected) => {
    expect(run(`%r:32 = ${atomic}`, { lanes: 4, data: [10] })).toEqual(expected);
  });

  it.each([
    ['ballot %true', [14, 14, 14]],
    ['read_first_invocation %lane', [1, 1, 1]],
    ['reduce %lane {reduction=imul}', [6, 6, 6]],
    ['reduce %lane {reduction=iadd, clusterSize=2}', [1, 5, 5]],
    ['exclusive_scan %lane {reduction=umin}', [-1, 1, 1]],
    ['inclusive_scan %lane', [1, 3, 6]],
    ['shuffle %at, %one', [4, 4, 4]],
  ])('gives %s only the active lanes', (operation, expected) => {
    const body = `%true:1 = const true\n%first:1 = ieq %lane, %zero\nterminate_if %first\n%r:32 = ${operation}`;
    expect(run(body, { lanes: 4 })).toEqual([-1, ...expected]);
  });

  it.each([
    ['quad_swap %lane {laneMask=2}', [2, 3, 0, 1, 6, 7, 4, 5]],
    ['quad_broadcast %lane, %one', [1, 1, 1, 1, 5, 5, 5, 5]],
    ['shuffle_rotate %lane, %one, %four', [1, 2, 3, 0, 5, 6, 7, 4]],
    ['shuffle_down %lane, %four', [4, 5, 6, 7, 8, 9, 10, 11]],
    ['shuffle_up %lane, %one', [31, 0, 1, 2, 3, 4, 5, 6]],
  ])('moves between lanes by %s', (operation, expected) => {
    expect(run(`%r:32 = ${operation}`, { lanes: 32 }).slice(0, 8)).toEqual(expected);
  });

  it('counts subgroups in 32s', () => {
    expect(run('%r:32 = reduce %one', { lanes: 34 }).slice(30)).toEqual([32, 32, 2, 2]);
  });

  it.each([
    ['ddx_fine', [1, 5, 5]],
    ['ddx_coarse', [1, 1, 1]],
    ['ddy_fine', [8, 4, 8]],
  ])('takes %s with a helper, whose store is dropped', (derivative, expected) => {
    const squares =
      '%first:1 = ieq %lane, %zero\ndemote_if %first\n%square:32 = imul %lane, %lane\n%f:32 = u2f32 %square';
    expect(run(`${squares}\n%d:32 = ${derivative} %f\n%r:32 = f2i32 %d`, { lanes: 4 })).toEqual([-1, ...expected]);
  });

  it('takes derivatives across a terminated lane, and leaves that lane out of a subgroup', () => {
    const body = `
      %first:1 = ieq %lane, %zero
      terminate_if %first
      loop {
        %isLater:1 = ine %lane, %zero
        if %isLater {
          break
        }
      }
      %f:32 = u2f32 %lane
      %d:32 = ddx_fine %f
      %slope:32 = f2i32 %d
      %count:32 = reduce %one
      %r:32 = iadd %slope, %count`;
    expect(run(body, { lanes: 4 })).toEqual([-1, 4, 4, 4]);
  });

  it('computes at 64 bits', () => {
    const body =
      '%wide:64 = pack_64_2x32_split %lane, %one\n%square:64 = imul %wide, %wide\n%r:32 = unpack_64_2x32_split_y %square';
    expect(run(body, { lanes: 4 })).toEqual([0, 2, 4, 6]);
  });

  it("hands a plug-in's intrinsic to the host, and says so if that does not know it", () => {
    const twice = defineIntrinsic('twice', { sources: ['value'], result: [1, 32], effect: 'pure' });
    const shader = shaderOf('%r:32 = mov %lane', { lanes: 4 });
    const store = shader.entry.body.last.last;
    store.setSrc(0, new Builder(shader.entry).before(store).intrinsic(twice, [store.src(0)]));
    const implement = ({ instr, source, result }) => {
      if (instr.op !== twice) return undefined;
      return ({ list, count }) =>
        list.slice(0, count).forEach((lane) => result[0].setBits(lane, 2 * source('value')[0].uint(lane)));
    };
    expect(resultsOf(shader, { implement })).toEqual([0, 2, 4, 6]);
    expect(() => resultsOf(shader)).toThrow("does not implement 'twice'");
  });

  it('lets each subgroup wait for a later one, and then holds it at a barrier', () => {
    const inTurn = `
      %subgroup:32 = load_subgroup_id
      %last:32 = const 3
      %own:32 = isub %last, %subgroup
      loop {
        %turn:32 = load_shared %zero {access=[volatile]}
        %isOwn:1 = ieq %turn, %own
        if %isOwn {
          break
        }
      }
      %next:32 = iadd %own, %one
      store_shared %next, %zero
      barrier {execution=workgroup}
      %r:32 = load_shared %zero`;
    expect(run(inTurn, { lanes: 128 })).toEqual(Array(128).fill(4));
  });

  it('stops an endless loop', () => {
    expect(() => run('%r:32 = mov %lane\nloop {\n}', { maxSteps: 1000 })).toThrow('step limit');
  });
});
