import type { CompileOptions } from '@tepui/compiler';
import { UnimplementedError } from '@tepui/nir/interpreter';
import { createNirDevice, UnsupportedByDevice, type Device } from '@tepui/simulator';
import { describeChange, nirShaders, stableText } from './change.js';

/** The guilty pass and its change, or the reason why none can be named. */
export type Bisection = { readonly pass: string; readonly change: string } | { readonly reason: string };

/**
 * Finds the first pass of `device`'s pipeline after which a test fails. `passesOn` runs the test on the device that it
 * is given, which stops the pipeline ever later and interprets the NIR that it has by then.
 */
export function bisect(device: Device, passesOn: (standIn: Device) => boolean): Bisection {
  for (let changes = 0; ; changes++) {
    const trial = new Trial(device, changes);
    const passed = passesOn(trial.device());
    const { last, obstacle } = trial;
    if (obstacle !== undefined) {
      return { reason: `no pass is to blame before '${last?.pass ?? 'the first'}', from where ${obstacle}` };
    }
    if (!passed) {
      if (last) return { pass: last.pass, change: describeChange(last.before, last.after) };
      return { reason: 'it fails before any NIR pass: suspect the test, the front end or a GLSL IR pass' };
    }
    if (changes > 0 && !last) return { reason: 'it passes after every NIR pass: suspect the back end or the device' };
  }
}

/** One run of the test, with the pipeline cut off after so many changes. */
class Trial {
  /** The change at the cut, if the pipeline made that many. */
  last: { pass: string; before: string; after: string } | undefined;
  /** Why the interpreter could not judge. */
  obstacle: string | undefined;

  constructor(
    private readonly original: Device,
    private readonly changes: number,
  ) {}

  device(): Device {
    const interpreter = createNirDevice();
    return {
      ...interpreter,
      compileOptions: (state) => ({ ...this.original.compileOptions(state), stopAt: 'nir', aroundPass: this.cutOff() }),
      load: (program) => {
        const executable = this.watch(() => interpreter.load(program));
        return {
          dispatch: (call) => this.watch(() => executable.dispatch(call)),
          draw: (call) => this.watch(() => executable.draw(call)),
        };
      },
    };
  }

  private cutOff(): CompileOptions['aroundPass'] {
    let left = this.changes;
    return (pass, given, run) => {
      const shaders = nirShaders(given);
      if (shaders.length === 0) return run();
      if (left === 0) return false;
      const before = left === 1 ? stableText(shaders) : '';
      const changed = run();
      if (changed && --left === 0) this.last = { pass: pass.name, before, after: stableText(shaders) };
      return changed;
    };
  }

  private watch<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (error instanceof UnimplementedError || error instanceof UnsupportedByDevice) this.obstacle = error.message;
      throw error;
    }
  }
}
