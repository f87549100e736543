/** Where a patch lies in memory: a record for each of its vertices, and then one of its own. */
import { intrinsics, type Builder, type IoInstr, type Shader, type Value } from '@tepui/nir';
import { inputLoads, outputLoads, outputStores } from '@tepui/nir/unstable';
import { groupIntrinsics as group } from './intrinsics.js';
import { accessesOf, isPerPatch, placesOf, RecordLayout, tessLevels } from './record-layout.js';
import type { Place, RecordOffset } from './record-layout.js';

export class PatchLayout {
  readonly bytes: number;
  /** Where the patch's own record starts. */
  readonly ownStart: number;
  readonly own: RecordLayout;
  private readonly vertex: RecordLayout;

  private constructor(
    private readonly vertices: number,
    writer: Shader | undefined,
    loads: readonly IoInstr[],
    alsoRead: readonly Place[] = [],
  ) {
    const stores = accessesOf(writer, outputStores);
    const isPerVertex = (access: IoInstr) => !isPerPatch(access);
    this.vertex = RecordLayout.of(loads.filter(isPerVertex).flatMap(placesOf), stores.filter(isPerVertex));
    this.own = RecordLayout.of([...loads.filter(isPerPatch).flatMap(placesOf), ...alsoRead], stores.filter(isPerPatch));
    this.ownStart = vertices * this.vertex.bytes;
    this.bytes = this.ownStart + this.own.bytes;
  }

  /** What the evaluation shader reads. */
  static forEvaluation(vertices: number, writer: Shader | undefined, evaluation: Shader | undefined): PatchLayout {
    return new PatchLayout(vertices, writer, accessesOf(evaluation, inputLoads));
  }

  /** What the control shader reads of its own outputs, and the levels, which any of its invocations may write. */
  static forControl(vertices: number, writer: Shader): PatchLayout {
    return new PatchLayout(vertices, writer, accessesOf(writer, outputLoads), tessLevels);
  }

  /** The offset of the lane's patch. */
  start(b: Builder): Value {
    return b.mulConstant(b.intrinsic(group.groupPatch), this.bytes);
  }

  /** From the start of the patch, or undefined if the patch lacks what the access reaches. */
  offsetOf(b: Builder, access: IoInstr): RecordOffset | undefined {
    const within = (isPerPatch(access) ? this.own : this.vertex).offsetOf(b, access);
    if (!within) return undefined;
    if (isPerPatch(access)) return { ...within, constant: this.ownStart + within.constant };
    const source = access.op.sources.indexOf('vertex');
    const index = source < 0 ? b.intrinsic(intrinsics.load_invocation_id) : access.src(source);
    const record = b.mulConstant(b.umin(index, b.int(this.vertices - 1)), this.vertex.bytes);
    return { ...within, variable: within.variable ? b.iadd(record, within.variable) : record };
  }
}
