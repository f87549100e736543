/** Structured control flow on sets of lanes. A step takes the active lanes, and leaves in the set those that go on. */
import { CompileError } from '@tepui/core';
import type { Column } from './column.js';
import type { Step } from './host.js';
import { Lanes, Status, type Machine } from './machine.js';

export function sequence(machine: Machine, steps: readonly Step[]): Step {
  return (lanes) => {
    machine.stepsLeft -= steps.length + 1;
    for (let i = 0; i < steps.length && lanes.count > 0; i++) steps[i](lanes);
  };
}

export function branchStep(machine: Machine, condition: Column, thenStep: Step, elseStep: Step): Step {
  let parts: readonly [Lanes, Lanes] | undefined;
  return (lanes) => {
    if (condition.isUniform) {
      (condition.uint(0) ? thenStep : elseStep)(lanes);
      return;
    }
    const [taken, skipped] = (parts ??= [new Lanes(machine.capacity), new Lanes(machine.capacity)]);
    taken.count = skipped.count = 0;
    for (let i = 0; i < lanes.count; i++) {
      const part = condition.words[lanes.list[i]] ? taken : skipped;
      part.list[part.count++] = lanes.list[i];
    }
    const { jumps } = machine;
    thenStep(taken);
    elseStep(skipped);
    if (machine.jumps !== jumps) machine.gather(lanes, lanes);
  };
}

export function loopStep(machine: Machine, body: Step): Step {
  const inside = new Lanes(machine.capacity);
  return (lanes) => {
    machine.gather(inside, lanes);
    while (inside.count > 0) {
      if (machine.stepsLeft < 0)
        throw CompileError.of('limit', 'the shader ran past its step limit: is a loop endless?');
      const { jumps } = machine;
      body(inside);
      if (machine.jumps !== jumps) machine.gather(inside, lanes, Status.continue);
    }
    machine.gather(lanes, lanes, Status.break);
  };
}

export function callStep(machine: Machine, body: Step): Step {
  const inside = new Lanes(machine.capacity);
  return (lanes) => {
    machine.gather(inside, lanes);
    body(inside);
    machine.gather(lanes, lanes, Status.return);
  };
}

/** Gives phis their values on one edge. They all read before any writes, since one may be another's source. */
export function edgeStep(machine: Machine, targets: readonly Column[], sources: readonly Column[]): Step {
  const written = new Set(targets);
  const staged = sources.map((source) => (written.has(source) ? machine.columns(1, source.bitSize)[0] : source));
  return (lanes) => {
    for (let i = 0; i < sources.length; i++) if (staged[i] !== sources[i]) staged[i].copyAll(sources[i]);
    for (let i = 0; i < targets.length; i++) {
      if (lanes.count === machine.count) targets[i].copyAll(staged[i]);
      else targets[i].copyLanes(staged[i], lanes);
    }
  };
}
