/** The rows of the intrinsics of task, mesh and ray stages, and of ray queries. */

const word = [1, 32] as const;
const acts = { effect: 'writes' } as const;
const inWorkgroup = { ...acts, convergent: true } as const;
const ray = { flags: word, cullMask: word, origin: [3, 32], tMin: word, direction: [3, 32], tMax: word } as const;
const onQuery = { sources: ['query'], derefs: ['query'], needs: 'ray queries', ...acts } as const;

// prettier-ignore
export const rayRows = {
  /** Starts so many mesh workgroups, which get the task payload, and ends the invocation. It is no jump. */
  emit_mesh_tasks: { sources: ['x', 'y', 'z'], shapes: { x: word, y: word, z: word }, ...inWorkgroup },
  /** How many of each the workgroup makes. It comes before any store to an output. */
  set_mesh_outputs: { sources: ['vertices', 'primitives'], shapes: { vertices: word, primitives: word }, ...inWorkgroup },

  /**
   * Runs the shaders that a ray meets, which may read and write `payload` and any memory of the device. A `structure`
   * is a resource, or a cast of its address. Once lowered it is a handle, or that 64-bit address.
   */
  trace_ray: {
    sources: ['structure', 'flags', 'cullMask', 'recordOffset', 'recordStride', 'missIndex', 'origin', 'tMin', 'direction', 'tMax', 'payload', 'time?'],
    shapes: { ...ray, recordOffset: word, recordStride: word, missIndex: word, time: word },
    derefs: ['payload'], indices: { access: 0 }, ...acts,
  },
  /** Runs a callable shader, which may read and write `payload` and any memory of the device. */
  execute_callable: { sources: ['index', 'payload'], derefs: ['payload'], ...acts },
  /** Offers a hit, with the hit attribute as it stands, and gives whether it was accepted. */
  report_intersection: { sources: ['t', 'kind'], shapes: { t: word, kind: word }, result: [1, 1], ...acts },
  /** Ends an any-hit shader, and drops its hit. It is no jump. */
  ignore_intersection: acts,
  /** Ends an any-hit shader, accepts its hit and looks for no other. It is no jump. */
  terminate_ray: acts,

  /** Starts a query anew. `structure` is as for `trace_ray`. */
  ray_query_initialize: {
    ...onQuery,
    sources: ['query', 'structure', 'flags', 'cullMask', 'origin', 'tMin', 'direction', 'tMax'],
    shapes: ray, indices: { access: 0 },
  },
  /** Goes on to the next candidate that the shader must judge, and gives whether there is one. */
  ray_query_proceed: { ...onQuery, result: [1, 1] },
  ray_query_terminate: onQuery,
  /** Commits the candidate triangle. */
  ray_query_confirm: onQuery,
  /** Commits a hit in the candidate box. */
  ray_query_generate: { ...onQuery, sources: ['query', 't'], shapes: { t: word } },
  ray_query_load: { ...onQuery, result: [0, 0], indices: { property: 'type', committed: false, column: 0 }, effect: 'reads' },
} as const;
