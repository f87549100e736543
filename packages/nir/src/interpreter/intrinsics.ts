/** The intrinsics that the interpreter implements itself. */
import { memberStride } from '@tepui/core';
import type { SystemValue } from '../ir/builtins.js';
import type { IntrinsicInstr } from '../ir/instr.js';
import { hasIndex, type WithIndices } from '../ir/narrow.js';
import type { Intrinsic } from '../ops/intrinsics.js';
import { byIntrinsic } from '../ops/tables.js';
import type { Column } from './column.js';
import { debugPrintf } from './debug-printf.js';
import type { Operation, Step } from './host.js';
import type { Machine } from './machine.js';
import {
  atomicStep,
  copyStep,
  hostRegion,
  leavesOf,
  loadStep,
  packedLeaves,
  readBits,
  storeStep,
  type Address,
  type Region,
} from './memory.js';
import { bufferRegion, deviceRegion, pushConstantRegion } from './places.js';
import { rayQuerySteps } from './ray-queries.js';
import { declareRegister, loadRegister, storeRegister } from './registers.js';

export interface Site extends Operation {
  readonly machine: Machine;
  readonly shared: Region;
  readonly scratch: Region;
}

type Implementation<I = IntrinsicInstr> = (site: Site, instr: I) => Step;
type Addressing = (site: Site) => Address;

const at =
  (regionOf: (site: Site) => Region): Addressing =>
  (site) => ({
    region: regionOf(site),
    offset: site.source('offset').at(0) ?? site.machine.word(),
    base: hasIndex(site.instr, 'base') ? site.instr.data.base : 0,
  });
const inBuffer = at((site) => bufferRegion(site.machine, site.resource('buffer')));
const inShared = at((site) => site.shared);
const inScratch = at((site) => site.scratch);
const inConstants = at(({ instr }) => {
  const bytes = new Uint8Array(Uint32Array.from(instr.block.fn.shader.info.constantData ?? []).buffer);
  return hostRegion([], () => bytes);
});
const inDevice = at((site) => deviceRegion(site.machine, site.source('address')[0]));
const inCounters = ({ data: { set, binding } }: Intrinsic<'counter_atomic'>) =>
  at(({ machine }) => bufferRegion(machine, { set, binding, index: machine.word() }));
const byDeref = (site: Site) => site.place('deref');

const load =
  (addressOf: Addressing): Implementation =>
  (site) =>
    loadStep(site.machine, addressOf(site), packedLeaves(site.result), site.result);

const store =
  (addressOf: Addressing): Implementation<WithIndices<'writeMask'>> =>
  (site, { data }) => {
    const value = site.source('value');
    return storeStep(site.machine, addressOf(site), packedLeaves(value), value, data.writeMask);
  };

const atomic =
  (addressOf: Addressing): Implementation<WithIndices<'atomic'>> =>
  (site, { data }) =>
    atomicStep(
      site.machine,
      addressOf(site),
      data.atomic,
      [...site.source('data'), ...site.source('compare')],
      site.result[0],
    );

function perLane(result: readonly Column[], compute: (lane: number, component: number) => number | bigint): Step {
  return ({ list, count }) => {
    result.forEach((column, component) => {
      column.vary();
      for (let i = 0; i < count; i++) column.setBits(list[i], compute(list[i], component));
    });
  };
}

function copyOf(source: readonly Column[], result: readonly Column[]): Step {
  return () => result.forEach((column, i) => column.copyAll(source[i]));
}

function loadSlot(site: Site, { data }: Intrinsic<'load_ubo_vec4'>): Step {
  const { region, offset } = inBuffer(site);
  const wordAt = (lane: number, component: number) => 16 * offset.uint(lane) + 4 * (data.component + component);
  return perLane(site.result, (lane, component) => readBits(region.view(lane), wordAt(lane, component), 32));
}

function loadDeref(site: Site): Step {
  const { machine, result } = site;
  const place = byDeref(site);
  if (place.variable?.mode !== 'system-value') return loadStep(machine, place, leavesOf(place.type), result);
  const value = machine.systemValue(place.variable.builtin as SystemValue);
  return perLane(result, (lane, component) => value.at(place.offset.uint(lane) / 4 + component)?.bits(lane) ?? 0);
}

function storeDeref(site: Site, { data }: Intrinsic<'store_deref'>): Step {
  const place = byDeref(site);
  return storeStep(site.machine, place, leavesOf(place.type), site.source('value'), data.writeMask);
}

function copyDeref(site: Site): Step {
  const [to, from] = [site.place('destination'), site.place('source')];
  return copyStep(site.machine, to, leavesOf(to.type), from, leavesOf(from.type));
}

function arrayLength(site: Site): Step {
  const { region, base, type } = byDeref(site);
  return perLane(site.result, (lane) =>
    Math.floor(Math.max(region.view(lane).byteLength - base, 0) / memberStride(type)),
  );
}

function bufferSize(site: Site): Step {
  const { region } = inBuffer(site);
  return perLane(site.result, (lane) => region.view(lane).byteLength);
}

const discard =
  (ends: boolean): Implementation =>
  (site) => {
    const { machine } = site;
    const { helpers, terminated } = machine;
    const condition = site.source('condition').at(0);
    const isNeeded = (lane: number) =>
      machine.takesDerivatives && !(helpers[lane ^ 1] & helpers[lane ^ 2] & helpers[lane ^ 3]);
    return (lanes) => {
      if (condition?.isUniform && !condition.uint(0)) return;
      const active = lanes.list.subarray(0, lanes.count);
      for (const lane of active) {
        if (condition && !condition.uint(lane)) continue;
        helpers[lane] = 1;
        if (ends) terminated[lane] = 1;
      }
      lanes.count = 0;
      for (const lane of active) if (!terminated[lane] || isNeeded(lane)) lanes.list[lanes.count++] = lane;
    };
  };

const nothing: Implementation = () => () => undefined;

/** The clock counts how often it has been read, so that a run can be repeated. */
function readClock({ machine, result }: Site): Step {
  return () => {
    result[0].fill(++machine.clock);
    result[1].fill(0);
  };
}

// prettier-ignore
const implementations = byIntrinsic<Site, Step>({
  load_deref: loadDeref, store_deref: storeDeref, copy_deref: copyDeref, copy_abstract: copyDeref,
  deref_atomic: atomic(byDeref),
  interp_deref_at_centroid: loadDeref, interp_deref_at_sample: loadDeref, interp_deref_at_offset: loadDeref,
  deref_array_length: arrayLength, get_ssbo_size: bufferSize,
  load_ubo: load(inBuffer), load_push_constant: load(at(({ machine }) => pushConstantRegion(machine))),
  load_ubo_vec4: loadSlot,
  load_ssbo: load(inBuffer), store_ssbo: store(inBuffer), ssbo_atomic: atomic(inBuffer),
  load_shared: load(inShared), store_shared: store(inShared), shared_atomic: atomic(inShared),
  load_global: load(inDevice), store_global: store(inDevice), global_atomic: atomic(inDevice),
  load_scratch: load(inScratch), store_scratch: store(inScratch), load_constant: load(inConstants),
  counter_atomic_deref: atomic(byDeref), counter_atomic: (site, instr) => atomic(inCounters(instr))(site, instr),
  decl_reg: declareRegister, load_reg: loadRegister, store_reg: storeRegister,
  load_spec_constant: (site) => copyOf(site.source('default'), site.result),
  barrier: nothing, begin_invocation_interlock: nothing, end_invocation_interlock: nothing, shader_clock: readClock,
  debug_printf: debugPrintf,
  terminate: discard(true), terminate_if: discard(true), demote: discard(false), demote_if: discard(false),
  ...rayQuerySteps,
  is_helper_invocation: ({ machine, result }) => perLane(result, (lane) => machine.helpers[lane]),
});

export function intrinsicStep(site: Site, instr: IntrinsicInstr): Step | undefined {
  const { systemValue } = instr.op;
  if (systemValue) return copyOf(site.machine.systemValue(systemValue), site.result);
  return implementations.get(instr.op)?.(site, instr);
}
