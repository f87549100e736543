/** Random programs that are full of what control-flow passes get wrong: calls, early exits, and arrays. */
import { arrayType, numericType } from '@tepui/core';
import { alu, Builder, createVariable, intrinsics, Shader } from '@tepui/nir';

const int = numericType('int');
const ivec3 = numericType('int', 3);
const binary = ['iadd', 'iadd', 'isub', 'imul', 'iand', 'ior', 'ixor', 'imin', 'umax', 'ishl', 'ushr', 'umod'];
const comparisons = ['ilt', 'ige', 'ult', 'uge', 'ieq', 'ine'];

class Generator {
  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x9e3779b1);
    this.shader = new Shader('fragment', { api: 'vulkan' });
    const global = (name, type, mode, more) => this.shader.addVariable(createVariable(name, type, mode, more));
    this.inputs = ['i', 'j'].map((name) => global(name, int, 'input'));
    this.output = global('out', arrayType(int, 2), 'output');
    this.hash = global('hash', int, 'private', { initializer: [7] });
    this.table = global('table', arrayType(int, 8), 'private', { initializer: [3, 1, 4, 1, 5, 9, 2, 6] });
    this.callees = [];
  }

  below(limit) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) | 0;
    return Math.floor(((this.state >>> 8) / 2 ** 24) * limit);
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  program() {
    for (let i = this.below(3); i > 0; i--) {
      const fn = this.shader.addFunction(`f${i}`, [createVariable('p', int, 'param')]);
      this.function(fn);
      this.callees.push(fn);
    }
    this.function(this.shader.entry);
    return this.shader;
  }

  function(fn) {
    const b = (this.b = new Builder(fn));
    const local = (type, initializer) => Object.assign(b.local('x', type), { initializer });
    this.scalars = [local(int, [1]), local(int, [2]), ...fn.params];
    this.array = local(arrayType(int, 4), [0, 1, 2, 3]);
    this.vector = local(ivec3, [4, 5, 6]);
    this.counters = [];
    this.values = this.inputs.map((input) => b.loadVar(input));
    this.statements(3, 2 + this.below(5));
    this.observe();
  }

  place() {
    const { b } = this;
    const index = (mask) => (this.below(2) ? b.int(this.below(mask + 1)) : b.iand(this.expression(1), b.int(mask)));
    const kind = this.below(6);
    if (kind === 0) return b.derefArray(b.derefVar(this.array), index(3));
    return kind === 1 ? b.derefArray(b.derefVar(this.vector), index(1)) : b.derefVar(this.pick(this.scalars));
  }

  expression(depth) {
    const { b } = this;
    switch (this.below(depth > 0 ? 10 : 4)) {
      case 0:
        return b.int(this.pick([0, 1, 2, 3, 4, 8, 255, -1]));
      case 1:
        return this.pick(this.values);
      case 2:
      case 3:
        return b.loadVar(this.pick([...this.scalars, ...this.counters]));
      case 4:
        return b.load(this.place());
      case 5:
        return b.load(b.derefArray(b.derefVar(this.table), b.iand(this.expression(depth - 1), b.int(7))));
      case 6:
        return b.bcsel(this.condition(), this.expression(depth - 1), this.expression(depth - 1));
      default:
        return b.alu(alu[this.pick(binary)], this.expression(depth - 1), this.expression(depth - 1));
    }
  }

  condition() {
    const compare = () => this.b.alu(alu[this.pick(comparisons)], this.expression(0), this.expression(0));
    const kind = this.below(6);
    if (kind === 0) return this.b.alu(this.pick([alu.iand, alu.ior]), compare(), compare());
    return kind === 1 ? this.b.inot(compare()) : compare();
  }

  observe() {
    const { b } = this;
    if (b.hasJumped) return;
    b.storeVar(
      this.hash,
      b.iadd(b.mulConstant(b.loadVar(this.hash), 31), b.iadd(this.pick(this.values), b.load(this.place()))),
    );
    b.store(b.derefMember(b.derefVar(this.output), this.below(2)), b.loadVar(this.hash));
  }

  statements(depth, count) {
    for (let i = 0; i < count; i++) this.statement(depth);
  }

  statement(depth) {
    const { b } = this;
    const kind = this.below(depth > 0 ? 12 : 7);
    if (kind < 2) b.store(this.place(), this.expression(2));
    else if (kind === 2) this.values.push(this.expression(2));
    else if (kind === 3)
      b.storeVar(
        this.vector,
        b.iadd(b.swizzle(b.loadVar(this.vector), [2, 0, 1]), this.expression(0)),
        1 + this.below(7),
      );
    else if (kind === 4 && this.callees.length > 0)
      b.call(this.pick(this.callees), [b.derefVar(this.pick(this.scalars))]);
    else if (kind < 7) this.observe();
    else if (kind < 10) this.branch(depth - 1);
    else this.loop(depth - 1);
  }

  branch(depth) {
    const { b } = this;
    const outer = this.values;
    const arriving = [];
    const arm = () => {
      this.values = [...outer];
      this.statements(depth, this.below(3));
      if (this.below(30) === 0) b.intrinsic(intrinsics.terminate);
      if (this.below(3) > 0) arriving.push(this.values);
      else b.jump(this.pick(this.counters.length > 0 ? ['break', 'break', 'continue', 'return'] : ['return']));
    };
    b.ifThen(this.condition(), arm, arm);
    this.values = arriving.length === 1 ? arriving[0] : outer;
  }

  loop(depth) {
    const { b } = this;
    const counter = b.local('counter', int);
    b.storeVar(counter, b.int(0));
    const limit = this.below(2) ? b.int(this.below(4)) : b.iand(this.expression(0), b.int(3));
    const runsOnce = this.below(4) === 0;
    const loop = b.beginLoop();
    b.storeVar(counter, b.addConstant(b.loadVar(counter), 1));
    this.values = [...this.values, this.expression(1)];
    const beforeAnyExit = [...this.values];
    if (!runsOnce || this.below(2)) b.ifThen(b.ilt(limit, b.loadVar(counter)), () => b.jump('break'));
    else b.ifThen(b.ilt(b.int(3), b.loadVar(counter)), () => b.jump('break'));
    this.counters.push(counter);
    this.statements(depth, 1 + this.below(3));
    this.counters.pop();
    if (runsOnce) b.jump('break');
    b.end(loop);
    this.values = beforeAnyExit;
  }
}

export function randomShader(seed) {
  return new Generator(seed).program();
}
