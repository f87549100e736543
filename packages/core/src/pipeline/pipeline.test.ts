import { describe, expect, it } from 'vitest';
import { dropPass, insertAfter, insertBefore, replacePass } from '../index.js';
import { PassError, Pipeline, repeat } from '../index.js';
import { definePassOn } from './pass.js';
import { parsePipeline } from './text.js';

// A toy IR: a shader is the set of the features that it has.
const makeIr = (name, level) => ({
  name,
  level,
  print: () => '',
  validate({ has }) {
    if (has.has('broken')) throw new Error('it is broken');
  },
});
const [tree, ssa] = [makeIr('tree', 1), makeIr('SSA', 2)];
const feature = (name, traits) => ({ name, ir: ssa, presentIn: ({ has }) => has.has(name), ...traits });
const [calls, divide] = [feature('calls'), feature('div')];
const wideDivide = feature('div@64', { within: divide });
const registers = feature('registers', { fromPasses: true });
const frontEnd = { name: 'toy', ir: tree, mayProduce: ({ fromPasses }) => !fromPasses };

const define = (name, spec, ir = ssa) => definePassOn(ir, { name, summary: '', run: () => false, ...spec });
const inline = define('inline', { removes: [calls], run: ({ has }) => has.delete('calls') });
const outline = define('outline', { introduces: [calls] });
const lower = define('lower', { rejects: [calls, registers] });
const lowerDivide = define('lower-div', {
  defaults: { wideOnly: false, limit: 4, modes: ['a'], hook: () => 0 },
  removes: ({ wideOnly }) => [wideOnly ? wideDivide : divide],
});
const early = define('early', { removes: [{ ...calls, ir: tree }] }, tree);
const known = [inline, outline, lower, lowerDivide, early];

const catalogue = { passes: known, presets: new Map([['both', () => [inline(), lower()]]]) };
const compose = (text, rejects = []) =>
  new Pipeline(parsePipeline(text, catalogue), { frontEnd, known: () => known, target: { name: 'chip', rejects } });
const shaderWith = (...names) => ({ stage: 'compute', has: new Set(names) });
const run = (steps, shaders, options = { validate: true }) =>
  new Pipeline(steps, { frontEnd }).run(ssa, shaders, options);

describe('composing', () => {
  it.each(['', 'inline, lower', 'early, lower', 'both', 'repeat(outline, inline, lower)'])('accepts %j', (text) => {
    expect(compose(text)).toBeInstanceOf(Pipeline);
  });

  it.each([
    ['lower', "add 'inline' or 'early' before 'lower'"],
    ['lower, inline', "move 'inline' before 'lower'"],
    ['inline, outline, lower', "rejects 'calls', which 'outline' introduces"],
    ['inline, repeat(lower, outline)', "after 'outline' and before 'lower'"],
    ['inline, early', "move 'early' before 'inline'"],
    ['inline, lowr', "<passes>:1:9: error: unknown pass: 'lowr'"],
    ['lower-div{limt=3}', "did you mean 'limit'?"],
    ['lower-div{limit=x}', "'limit' takes a number"],
    ['lower-div{hook=1}', "'hook' can only be set from a program"],
    ['repeat(inline', "expected ')'"],
    ['inline lower', "expected ',' or the end"],
  ])('refuses %j', (text, message) => {
    expect(() => compose(text)).toThrow(message);
  });

  it('knows that an opcode includes each of its sizes, and not the reverse', () => {
    expect(compose('lower-div', [wideDivide])).toBeInstanceOf(Pipeline);
    expect(() => compose('lower-div{wideOnly}', [divide])).toThrow("the chip target rejects 'div'");
  });

  it('gives a pass the options of the text', () => {
    let seen;
    const spy = define('spy', { defaults: lowerDivide.defaults, run: (_, options) => !(seen = options) });
    run(parsePipeline('spy{limit=-2, modes=x+64, wideOnly}', { ...catalogue, passes: [spy] }), [shaderWith()]);
    expect(seen).toMatchObject({ limit: -2, modes: ['x', 64], wideOnly: true });
  });
});

describe('running', () => {
  it('repeats to a fixed point, and skips a shader that has settled', () => {
    const runs = [];
    const shrink = define('shrink', { run: ({ has }) => runs.push(has.size) > 0 && has.delete([...has][0]) });
    run([repeat(shrink())], [shaderWith('a', 'b'), shaderWith()]);
    expect(runs).toEqual([2, 0, 1, 0]);
  });

  const seeking = (spec) =>
    definePassOn(
      ssa,
      { name: 'seek', summary: '', ...spec },
      (wanted) =>
        ({ has }) =>
          wanted.some((name) => has.has(name)),
    );

  it('skips a pass where nothing that it looks for is there, unless every pass is asked for', () => {
    const seek = seeking({ defaults: { what: 'div' }, looksFor: ({ what }) => [what], run: () => false });
    const seen = (options) => {
      const runs = [];
      const around = (_, [{ has }], go) => (runs.push([...has].join()), go());
      run([seek(), seek({ what: 'calls' })], [shaderWith('calls'), shaderWith('div')], { ...options, around });
      return runs;
    };
    expect(seen({})).toEqual(['div', 'calls']);
    expect(seen({ runEveryPass: true })).toEqual(['calls', 'div', 'calls', 'div']);
  });

  it('blames a pass under validation for work that it does not look for', () => {
    const seek = seeking({ looksFor: ['div'], run: ({ has }) => has.delete('calls') });
    expect(() => run([seek()], [shaderWith('calls')])).toThrow('has nothing of what it looks for');
  });

  it('does not run a pass that settles again, until another has changed the shader', () => {
    let runs = 0;
    const once = define('once', { settles: true, run: ({ has }) => ++runs > 0 && has.delete('div') });
    run([repeat(once())], [shaderWith('div')]);
    expect(runs).toBe(1);
    run([repeat(once(), inline())], [shaderWith('div', 'calls')]);
    expect(runs).toBe(3);
  });

  it('names the passes that oscillate', () => {
    const [up, down] = ['up', 'down'].map((name) => define(name, { run: () => true })());
    expect(() => run([repeat(up, inline(), down)], [shaderWith()])).toThrow("'up', 'down' still make changes");
  });

  it('tells a pass what is still legal', () => {
    const legal = [];
    const ask = () => define('ask', { run: (_, __, context) => legal.push(context.isLegal(wideDivide)) < 0 })();
    run([ask(), lowerDivide(), ask()], [shaderWith()]);
    expect(legal).toEqual([true, false]);
  });

  it.each([
    [{ removes: [divide] }, "'bad' claims to remove, but left, 'div'"],
    [{ run: ({ has }) => !!has.add('calls') }, "'bad' brought back the removed feature 'calls'"],
    [{ run: ({ has }) => !!has.add('broken') }, "invalid SSA in the compute shader after 'bad': it is broken"],
  ])('blames a pass under validation: %#', (spec, message) => {
    const attempt = (options) => () => run([inline(), define('bad', spec)()], [shaderWith('calls', 'div')], options);
    expect(attempt({ validate: true })).toThrow(new PassError(message).message);
    expect(attempt({})).not.toThrow();
  });
});

describe('editing', () => {
  const steps = [inline(), repeat(outline(), inline())];
  const text = (edited) => edited.map((step) => step.name ?? `(${text(step.repeat)})`).join(' ');

  it('inserts, replaces and drops, inside loops too', () => {
    expect(text(insertBefore(steps, 'inline', early()))).toBe('early inline (outline inline)');
    expect(text(insertAfter(steps, 'inline', lower()))).toBe('inline (outline inline lower)');
    expect(text(replacePass(steps, 'outline', repeat(lower())))).toBe('inline ((lower) inline)');
    expect(text(dropPass(steps, 'inline'))).toBe('(outline)');
  });

  it('refuses a pass that is not there', () => {
    expect(() => dropPass(steps, 'inlin')).toThrow("did you mean 'inline'?");
  });
});
