/** The register intrinsics. An element out of bounds reads zero, and is not written. */
import type { BitSize } from '@tepui/core';
import type { Intrinsic } from '../ops/intrinsics.js';
import type { Column } from './column.js';
import type { Step } from './host.js';
import type { Site } from './intrinsics.js';
import { InterpreterError } from './machine.js';

export function declareRegister({ machine, result }: Site, { data }: Intrinsic<'decl_reg'>): Step {
  const elements = Array.from({ length: data.elements }, () =>
    machine.columns(data.components, data.bitSize as BitSize),
  );
  machine.registers.set(result[0], elements);
  machine.resets.push(() => elements.flat().forEach((column) => column.fill(0)));
  return () => undefined;
}

/** The element that each lane accesses, and whether it is known to be the same for all. */
function addressed(
  site: Site,
  base: number,
): { elementOf: (lane: number) => Column[] | undefined; isUniform: () => boolean } {
  const elements = site.machine.registers.get(site.source('register')[0]);
  if (!elements) throw new InterpreterError('a register access must name a decl_reg');
  const index = site.source('element').at(0) ?? site.machine.word();
  return {
    elementOf: (lane) => elements[(base + index.uint(lane)) >>> 0],
    isUniform: () => index.isUniform,
  };
}

export function loadRegister(site: Site, { data }: Intrinsic<'load_reg'>): Step {
  const { elementOf, isUniform } = addressed(site, data.base);
  return (lanes) => {
    const common = isUniform() ? elementOf(0) : undefined;
    site.result.forEach((column, component) => {
      if (common && lanes.count === site.machine.count) column.copyAll(common[component]);
      else if (common) column.copyLanes(common[component], lanes);
      else {
        for (const lane of lanes.list.subarray(0, lanes.count)) {
          column.vary().setBits(lane, elementOf(lane)?.[component].bits(lane) ?? 0);
        }
      }
    });
  };
}

export function storeRegister(site: Site, { data }: Intrinsic<'store_reg'>): Step {
  const { elementOf, isUniform } = addressed(site, data.base);
  const value = site.source('value');
  return (lanes) => {
    const common = isUniform() ? elementOf(0) : undefined;
    value.forEach((column, component) => {
      if (!(data.writeMask & (1 << component))) return;
      if (common && lanes.count === site.machine.count) common[component].copyAll(column);
      else if (common) common[component].copyLanes(column, lanes);
      else {
        for (const lane of lanes.list.subarray(0, lanes.count)) {
          elementOf(lane)?.[component].vary().setBits(lane, column.bits(lane));
        }
      }
    });
  };
}
