/** Ray queries, over the scenes that the host supplies. */
import type { IntrinsicInstr } from '../ir/instr.js';
import type { Intrinsic } from '../ops/intrinsics.js';
import { rayQueryProperties, type RayQueryProperty } from '../ops/ray-query-properties.js';
import { encodeFloat } from '../ops/scalars.js';
import type { IntrinsicHandlers } from '../ops/tables.js';
import type { Step } from './host.js';
import type { Site } from './intrinsics.js';
import { UnimplementedError } from './machine.js';
import type { Region } from './memory.js';
import { hitsAlong, RayFlag, type AccelerationStructure, type Hit, type Ray, type Vector } from './ray-traversal.js';

class RayQuery {
  candidate: Hit | undefined = undefined;
  committed: Hit | undefined = undefined;

  constructor(
    readonly ray: Ray,
    private hits: Iterator<Hit> | undefined,
  ) {}

  get tMax(): number {
    return this.committed?.t ?? this.ray.tMax;
  }

  proceed(): boolean {
    this.candidate = undefined;
    for (let next = this.hits?.next(); next && !next.done; next = this.hits?.next()) {
      const hit = next.value;
      if (hit.isBox ? hit.t > this.tMax : hit.t >= this.tMax) continue;
      if (hit.isBox || !hit.isOpaque) {
        this.candidate = hit;
        return true;
      }
      this.commit(hit);
    }
    return false;
  }

  commit(hit: Hit | undefined): void {
    if (!hit || hit.t < this.ray.tMin || hit.t > this.tMax) return;
    this.committed = hit;
    if (this.ray.flags & RayFlag.terminateOnFirstHit) this.terminate();
  }

  terminate(): void {
    this.hits = undefined;
  }
}

/** The queries in each variable, by their position in it and then by lane. */
const queriesOf = new WeakMap<Region, (RayQuery | undefined)[][]>();

function slotsOf(site: Site): (lane: number) => (RayQuery | undefined)[] {
  const { region, resource } = site.place('query');
  const slots = queriesOf.get(region) ?? [];
  queriesOf.set(region, slots);
  return (lane) => (slots[resource.index.uint(lane)] ??= []);
}

function eachLane(visit: (lane: number) => void): Step {
  return ({ list, count }) => list.subarray(0, count).forEach(visit);
}

/** A query that was never initialized does nothing. */
function changing(site: Site, change: (query: RayQuery, lane: number) => void): Step {
  const slots = slotsOf(site);
  return eachLane((lane) => {
    const query = slots(lane)[lane];
    if (query) change(query, lane);
  });
}

/** Such a query gives zeros. */
function asking(site: Site, ask: (query: RayQuery) => Vector | undefined, isFloat = false): Step {
  const slots = slotsOf(site);
  return eachLane((lane) => {
    const query = slots(lane)[lane];
    const values = query && ask(query);
    site.result.forEach((column, i) => {
      const value = values?.[i] ?? 0;
      column.vary().setBits(lane, isFloat ? encodeFloat(value, 32) : value);
    });
  });
}

function structureOf(site: Site, instr: IntrinsicInstr): (lane: number) => AccelerationStructure | undefined {
  const { host } = site.machine;
  if (!host.accelerationStructure)
    throw new UnimplementedError("the interpreter's host has no acceleration structures");
  const source = instr.src(instr.op.sources.indexOf('structure'));
  const place = source.kind === 'deref' ? site.place('structure') : undefined;
  const isAddress = place ? place.variable === null : source.bitSize === 64;
  if (isAddress) {
    const [address] = place?.region.selectors ?? site.source('structure');
    return (lane) => host.accelerationStructure?.(BigInt(address.bits(lane)));
  }
  const { set, binding, index } = site.resource('structure');
  return (lane) => host.accelerationStructure?.({ set, binding, index: index.uint(lane) });
}

function initialize(site: Site, instr: IntrinsicInstr): Step {
  const [slots, structure] = [slotsOf(site), structureOf(site, instr)];
  return eachLane((lane) => {
    const [flags, cullMask] = ['flags', 'cullMask'].map((name) => site.source(name)[0].uint(lane));
    const [origin, direction, [tMin], [tMax]] = ['origin', 'direction', 'tMin', 'tMax'].map((name) =>
      site.source(name).map((column) => column.float(lane)),
    );
    const ray = { flags, cullMask, origin, direction, tMin, tMax };
    const scene = structure(lane);
    slots(lane)[lane] = new RayQuery(ray, scene && hitsAlong(scene, ray));
  });
}

type Property = (query: RayQuery, which: Intrinsic<'ray_query_load'>['data']) => Vector | undefined;

const ofHit =
  (read: (hit: Hit, column: number) => Vector | number | boolean | undefined): Property =>
  (query, { committed, column }) => {
    const hit = committed ? query.committed : query.candidate;
    const value = hit && read(hit, column);
    return typeof value === 'object' ? value : [Number(value ?? 0)];
  };

/** A scene has no spheres, so what is left out here is zero. */
const properties: Readonly<Partial<Record<RayQueryProperty, Property>>> = {
  flags: ({ ray }) => [ray.flags],
  't-min': ({ ray }) => [ray.tMin],
  'world-origin': ({ ray }) => ray.origin,
  'world-direction': ({ ray }) => ray.direction,
  'is-opaque-box': ofHit((hit) => hit.isBox && hit.isOpaque),
  type: (query, which) => ofHit((hit) => Number(hit.isBox) + Number(which.committed))(query, which),
  t: (query, { committed }) => [committed ? query.tMax : (query.candidate?.t ?? 0)],
  'custom-index': ofHit((hit) => hit.instance.customIndex),
  instance: ofHit((hit) => hit.instanceId),
  'record-offset': ofHit((hit) => hit.instance.recordOffset),
  geometry: ofHit((hit) => hit.geometry),
  primitive: ofHit((hit) => hit.primitive),
  barycentrics: ofHit((hit) => hit.barycentrics),
  'front-face': ofHit((hit) => hit.isFrontFace),
  'object-origin': ofHit((hit) => hit.origin),
  'object-direction': ofHit((hit) => hit.direction),
  'object-to-world': ofHit((hit, column) => hit.objectToWorld[column]),
  'world-to-object': ofHit((hit, column) => hit.worldToObject[column]),
  'triangle-positions': ofHit((hit, column) => hit.points[column]),
  cluster: () => [-1],
};

export const rayQuerySteps: IntrinsicHandlers<Site, Step> = {
  ray_query_initialize: initialize,
  ray_query_proceed: (site) => asking(site, (query) => [Number(query.proceed())]),
  ray_query_terminate: (site) => changing(site, (query) => query.terminate()),
  ray_query_confirm: (site) => changing(site, (query) => query.commit(query.candidate)),
  ray_query_generate: (site) => {
    const [t] = site.source('t');
    return changing(site, (query, lane) => query.commit(query.candidate && { ...query.candidate, t: t.float(lane) }));
  },
  ray_query_load: (site, { data }) =>
    asking(
      site,
      (query) => properties[data.property]?.(query, data),
      rayQueryProperties[data.property].base === 'float',
    ),
};
