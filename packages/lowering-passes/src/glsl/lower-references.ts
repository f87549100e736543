/** What `lower-shared-reference` and `lower-ubo-reference` share: every way to use a variable, as intrinsics. */
import { memberStride } from '@tepui/core';
import { accessRoot, mapRoots, rewriter } from '@tepui/glsl-ir/unstable';
import type { Expression, ExpressionOf, GlslShader, Mapper, Statement, Variable } from '@tepui/glsl-ir/unstable';
import { intrinsic, load, locate, offsetOf, store, type Memory, type Place } from './memory-place.js';
import { int, TreeBuilder, uint } from './tree-builder.js';

/** Rewrites every access to the variables in `memories`, and says whether there was one. */
export function lowerReferences(shader: GlslShader, memories: ReadonlyMap<Variable, Memory>): boolean {
  let progress = false;
  for (const fn of shader.functions) {
    const lowering = new ReferenceLowering(memories);
    mapRoots(fn.body, lowering.rewrite);
    fn.body = [...lowering.declarations, ...fn.body];
    progress ||= lowering.progress;
  }
  return progress;
}

type AnyCall = ExpressionOf<'call' | 'builtin-call' | 'subroutine-call'>;

function directionOf(call: AnyCall, position: number): Variable['direction'] {
  if (call.kind === 'builtin-call') return call.signature.parameters[position].direction;
  const callee = call.kind === 'call' ? call.callee : call.candidates.at(0);
  return callee?.parameters[position].direction ?? 'in';
}

class ReferenceLowering {
  readonly declarations: Statement[] = [];
  readonly rewrite: Mapper = rewriter((node) => this.lower(node));
  progress = false;

  constructor(private readonly memories: ReadonlyMap<Variable, Memory>) {}

  private lower(node: Expression): Expression | undefined {
    switch (node.kind) {
      case 'assign':
      case 'increment':
        return this.at(node.target, (b, place) => this.update(b, place, node));
      case 'length':
        if (node.operand.type.kind !== 'array' || node.operand.type.length > 0) return undefined;
        return this.at(node.operand, unsizedLength);
      case 'builtin-call':
        if (node.signature.parameters.at(0)?.demand !== 'memory') return this.copyOut(node);
        return this.at(node.operands[0], (b, place) => this.atomic(b, place, node));
      case 'call':
      case 'subroutine-call':
        return this.copyOut(node);
      default:
        return this.at(node, (b, place) => load(b, place, node.type));
    }
  }

  private memoryOf(access: Expression): Memory | undefined {
    const root = accessRoot(access);
    return root.kind === 'variable' ? this.memories.get(root.variable) : undefined;
  }

  /** If `access` is one to lower: its indices, evaluated once, and then what `use` makes. */
  private at(
    access: Expression,
    use: (b: TreeBuilder, place: Place) => Expression,
    b = new TreeBuilder(this.declarations, access.location),
  ): Expression | undefined {
    const memory = this.memoryOf(access);
    if (!memory) return undefined;
    this.progress = true;
    return b.finish(use(b, locate(b, access, memory, this.rewrite)));
  }

  /** Runs the operator on a temporary that stands in for the memory. */
  private update(b: TreeBuilder, place: Place, node: ExpressionOf<'assign' | 'increment'>): Expression {
    const current = () => b.keep(load(b, place, node.target.type));
    let updated: Variable;
    let result: Variable;
    if (node.kind === 'increment') {
      updated = current();
      result = b.keep({ ...node, target: b.read(updated) });
    } else {
      updated = result = b.keep(this.rewrite(node.value));
      if (node.operator) {
        const value = b.read(updated);
        updated = result = current();
        b.run({ ...node, target: b.read(updated), value });
      }
    }
    store(b, place, () => b.read(updated));
    return b.read(result);
  }

  private atomic(b: TreeBuilder, place: Place, call: ExpressionOf<'builtin-call'>): Expression {
    const operation = call.signature.name as ExpressionOf<'intrinsic'>['operation'];
    return intrinsic(b, operation, call.type, place, offsetOf(b, place), ...call.operands.slice(1).map(this.rewrite));
  }

  /** Passes a temporary for each `out` or `inout` argument in memory, and stores it after the call. */
  private copyOut(call: AnyCall): Expression | undefined {
    const isWritten = (operand: Expression, i: number) => directionOf(call, i) !== 'in' && this.memoryOf(operand);
    if (!call.operands.some(isWritten)) return undefined;

    const b = new TreeBuilder(this.declarations, call.location);
    const written: [Place, Variable][] = [];
    if (call.kind === 'subroutine-call') call.selector = this.rewrite(call.selector);
    call.operands.forEach((operand, i) => {
      const standIn = (argument: TreeBuilder, place: Place) => {
        const copiedIn = directionOf(call, i) === 'inout';
        const variable = copiedIn ? argument.keep(load(argument, place, operand.type)) : b.temporary(operand.type);
        written.push([place, variable]);
        return argument.read(variable);
      };
      const lowered = directionOf(call, i) === 'in' ? undefined : this.at(operand, standIn, b.nested());
      call.operands[i] = lowered ?? this.rewrite(operand);
    });

    const result = call.type.kind === 'void' ? undefined : b.keep(call);
    if (!result) b.run(call);
    for (const [place, variable] of written) store(b, place, () => b.read(variable));
    return b.finish(result ? b.read(result) : b.constant(int, 0));
  }
}

/** The arithmetic is signed, so that a buffer that ends before the array starts gives 0. */
function unsizedLength(b: TreeBuilder, place: Place): Expression {
  const bytes = b.binary('-', intrinsic(b, 'buffer-size', uint, place), offsetOf(b, place));
  const length = b.binary('/', b.convert(int, bytes), b.constant(int, memberStride(place.type)));
  return b.builtin('max', length, b.constant(int, 0));
}
