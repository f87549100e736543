/** The device's clock. It ticks when it is read, so that a run can be repeated. */
import { constant32, realtimeMessage, type Instruction } from '../isa/index.js';
import { stop } from './error.js';
import type { Action, Machine } from './wave.js';

/** The low word soon carries into the high one. */
const start = 2 ** 32 - 2;
const times = new WeakMap<Machine, number>();

export function clockAction({ dst, src0 }: Instruction): Action {
  if (src0 !== constant32(realtimeMessage)) stop('the emulator answers only the message that asks for the time');
  return ({ scalars, surroundings: { machine } }) => {
    const time = (times.get(machine) ?? start) + 1;
    times.set(machine, time);
    scalars.set([time, Math.floor(time / 2 ** 32)], dst);
  };
}
