/** Random compute and fragment shaders that mix uniform and divergent values, control flow, tuples and register pressure. */
import { arrayType, layOut, numericType, structType } from '@tepui/core';
import { alu, Builder, createVariable, intrinsics, printShader, Shader } from '@tepui/nir';
import { randomChoices } from './random.js';

/** A wave and a half, or pixels in rows of `width`. Each invocation owns `wordsPerLane` words of the buffer at binding 0. */
export const invocations = 48;
export const width = 8;
export const wordsPerLane = 64;

const uint = numericType('uint');
const arithmetic = 'iadd isub imul iand ior ixor ishl ushr ishr imin umax umul_high uadd_carry'.split(' ');
const unary = 'inot ineg iabs bit_count ufind_msb ifind_msb find_lsb bitfield_reverse isign'.split(' ');
const comparisons = 'ieq ine ilt ige ult uge'.split(' ');

export function randomProgram(seed, { variables = 6, statements = 24, stage = 'compute' } = {}) {
  const { below, pick } = randomChoices(seed);

  const shader = new Shader(
    stage,
    stage === 'compute' ? { api: 'vulkan', workgroupSize: [invocations, 1, 1] } : { api: 'vulkan' },
  );
  const block = (length) =>
    layOut(structType('Data', [{ name: 'words', type: arrayType(uint, length) }]), 'std430').type;
  shader.addVariable(createVariable('data', block(0), 'ssbo', { set: 0, binding: 0 }));
  shader.addVariable(createVariable('constants', block(256), 'ubo', { set: 0, binding: 1 }));
  const b = new Builder(shader.entry);
  const handle = (binding, resource) => b.intrinsic(intrinsics.resource_index, [b.int(0)], { binding, resource });
  const isCompute = stage === 'compute';
  const [x, y] = b.channels(isCompute ? b.systemValue('local_invocation_id') : b.f2u32(b.systemValue('frag_coord')));
  const lane = b.iadd(x, b.mulConstant(y, width));
  const discard = pick([intrinsics.terminate_if, intrinsics.demote_if]);
  const own = (word) => [handle(0, 'storage-buffer'), b.addConstant(b.mulConstant(lane, 4 * wordsPerLane), 4 * word)];
  const loadOwn = (count) => b.intrinsic(intrinsics.load_ssbo, own(below(wordsPerLane - count)), undefined, count);
  const loadConstant = (count) =>
    b.intrinsic(intrinsics.load_ubo, [handle(1, 'uniform-buffer'), b.int(4 * below(250))], undefined, count);

  // What is assigned only uniform values stays uniform until divergent control flow assigns it.
  const declare = (type, count) => Array.from({ length: count }, (_, i) => b.local(`v${i}`, type));
  const words = { uniform: declare(uint, variables), varying: declare(uint, variables) };
  const flags = { uniform: declare(numericType('bool'), 2), varying: declare(numericType('bool'), 2) };
  const kindWithin = (kind) => (kind === 'varying' && below(3) > 0 ? 'varying' : 'uniform');

  const word = (kind, depth = 2) => {
    const choice = below(depth > 0 ? 12 : 3);
    const operand = () => word(kindWithin(kind), depth - 1);
    if (choice < 2) return b.loadVar(pick(words[kind]));
    if (choice < 3) return b.int(pick([0, 1, 7, -3, 1000, 0x12345678]));
    if (choice < 8) return b.alu(alu[pick(arithmetic)], operand(), operand());
    if (choice < 9) return b.alu(alu[pick(unary)], operand());
    if (choice < 10) return b.bcsel(flag(kindWithin(kind), depth - 1), operand(), operand());
    if (choice < 11) {
      // Small enough to be exact, fused or not.
      const small = () => b.u2f32(b.iand(operand(), b.int(255)));
      return b.f2i32(b.fsub(b.fmul(b.fneg(small()), small()), b.fabs(b.fmax(small(), b.float(9)))));
    }
    if (!isCompute) return operand();
    if (below(2)) return b.intrinsic(intrinsics.ballot, [flag('varying', 0)]);
    const scan = kind === 'uniform' ? 'reduce' : pick(['inclusive_scan', 'exclusive_scan']);
    return b.intrinsic(intrinsics[scan], [word('varying', 0)], { reduction: pick(['iadd', 'umax', 'imul']) });
  };
  const flag = (kind, depth = 1) => {
    const choice = below(depth > 0 ? 8 : 4);
    const operand = () => flag(kindWithin(kind), depth - 1);
    const few = (of) => b.iand(b.ushr(word(of, depth), b.int(below(4))), b.int(3));
    if (choice < 1) return b.loadVar(pick(flags[kind]));
    if (choice < 3) return b.alu(alu[pick(comparisons)], few(kind), few(kindWithin(kind)));
    if (choice < 4) return b.flt(b.u2f32(few(kind)), b.float(1.5));
    if (choice < 5) return b.inot(flag(kind, depth - 1));
    if (choice < 7 || !isCompute) return b.alu(alu[pick(['iand', 'ior', 'ixor'])], operand(), operand());
    return b.intrinsic(intrinsics[pick(['vote_any', 'vote_all'])], [flag('varying', 0)]);
  };

  let budget = statements;
  let discards = false;
  const loop = (depth) => {
    const counter = b.local('counter', uint);
    b.storeVar(counter, b.int(0));
    const node = b.beginLoop();
    b.storeVar(counter, b.iadd(b.loadVar(counter), b.int(1)));
    const limit = b.iadd(b.iand(word(kindWithin('varying'), 0), b.int(3)), b.int(1));
    b.ifThen(b.ult(limit, b.loadVar(counter)), () => b.jump('break'));
    list(depth + 1, true);
    b.end(node);
  };
  const statement = (depth, inLoop) => {
    const kind = pick(['uniform', 'varying']);
    const choice = below(depth < 4 ? 14 : 9);
    const count = 1 + below(4);
    if (!isCompute && below(6) === 0) {
      // Derivatives are defined only outside control flow, and while no lane has terminated.
      if (depth > 0 || (discard === intrinsics.terminate_if && discards) || below(3) === 0) {
        discards = true;
        b.intrinsic(discard, [b.iand(flag(kind), flag('varying'))]);
      } else {
        const slope = b.intrinsic(intrinsics[pick(['ddx_fine', 'ddy_fine'])], [
          b.u2f32(b.imul(lane, b.iadd(lane, b.int(below(99))))),
        ]);
        b.storeVar(pick(words.varying), b.f2i32(slope));
      }
    } else if (choice < 4) b.storeVar(pick(words[kind]), b.iadd(word(kind), word(kind, 0)));
    else if (choice < 5) b.storeVar(pick(flags[kind]), flag(kind));
    else if (choice < 6) {
      const [first, second] = [pick(words[kind]), pick(words[kind])];
      const old = b.loadVar(first);
      b.storeVar(first, b.loadVar(second));
      b.storeVar(second, old);
    } else if (choice < 7) {
      const loaded = kind === 'uniform' ? loadConstant(count) : loadOwn(count);
      for (const channel of b.channels(loaded)) b.storeVar(pick(words[kind]), channel);
    } else if (choice < 8) {
      const value = b.vec(Array.from({ length: count }, () => word(kindWithin('varying'), 0)));
      b.intrinsic(intrinsics.store_ssbo, [value, ...own(below(wordsPerLane - count))]);
    } else if (choice < 9) {
      const atomic = pick(['iadd', 'cmpxchg']);
      const data = atomic === 'iadd' ? [word(kind, 0)] : [word(kind, 0), word(kind, 0)];
      b.storeVar(pick(words.varying), b.intrinsic(intrinsics.ssbo_atomic, [...own(below(4)), ...data], { atomic }));
    } else if (choice < 13) {
      b.ifThen(flag(kind), () => list(depth + 1, inLoop), below(2) ? () => list(depth + 1, inLoop) : undefined);
    } else loop(depth);
  };
  const list = (depth, inLoop) => {
    for (let count = below(4); count > 0 && budget-- > 0; count--) statement(depth, inLoop);
    if (inLoop && below(3) === 0) b.jump(pick(['break', 'continue']));
  };

  for (const variable of words.uniform) b.storeVar(variable, loadConstant(1));
  for (const variable of words.varying) b.storeVar(variable, loadOwn(1));
  for (const kind of ['uniform', 'varying']) {
    for (const variable of flags[kind]) b.storeVar(variable, b.ilt(b.loadVar(pick(words[kind])), b.int(0)));
  }
  while (budget-- > 0) statement(0, false);
  const all = [...words.uniform, ...words.varying].map((variable) => b.loadVar(variable));
  all.push(...[...flags.uniform, ...flags.varying].map((variable) => b.b2i32(b.loadVar(variable))));
  const digest = all.reduce((sum, value) => b.iadd(b.mulConstant(sum, 31), value));
  b.intrinsic(intrinsics.store_ssbo, [digest, ...own(wordsPerLane - 1)]);
  return printShader(shader);
}
