/**
 * From SSA to variables that are written more than once, which conditional writes and loops need. `%3 = mov.zs %1 else
 * %2` becomes `%2 = mov.zs %1` if nothing else reads `%2`, and otherwise `%3 = mov %2` and then `%3 = mov.zs %1`.
 */
import { definitions, removeDeadCode, type MachineBlock } from '@tepui/gpu-isa-backend/machine';
import { instrOf, noValue, operation, valuesRead, type Operation, type Program, type Source } from './operation.js';

const copy = (result: number, source: Source) => instrOf(operation('mov', [source], { result }));

export function leaveSsa(selected: Program): Program {
  const { fn } = selected;
  const useCounts = removeDeadCode(fn);
  // A skip's condition is computed only as long as one of its results is needed.
  const program = { ...selected, skips: selected.skips.filter(({ last }) => fn.blocks[last + 1].phis.length > 0) };
  const definition = definitions(fn);
  const renamed = new Map<Source, number>();
  for (const block of fn.blocks) {
    const local = new Set(block.instrs);
    const soleProducer = (source: Source | undefined): Operation | undefined => {
      const instr = typeof source === 'number' && useCounts[source] === 1 ? definition[source] : undefined;
      return instr && local.has(instr) ? instr.data : undefined;
    };
    for (const { data } of block.instrs) computeInPlace(data, soleProducer(data.sources.at(0)));
    block.instrs = block.instrs.flatMap(({ data }) => {
      const { background } = data;
      data.sources = data.sources.map((source) => renamed.get(source) ?? source);
      data.background = undefined;
      if (background === undefined) return data.opcode === 'nop' ? [] : instrOf(data);
      const earlier = renamed.get(background) ?? background;
      if (typeof earlier !== 'number' || !soleProducer(background)) return [copy(data.result, earlier), instrOf(data)];
      renamed.set(data.result, earlier);
      data.result = earlier;
      return instrOf(data);
    });
  }
  for (const { phis } of fn.blocks) for (const phi of phis) phi.uses = phi.uses.map((use) => renamed.get(use) ?? use);
  replaceSkipPhis(program);
  replaceLoopPhis(program);
  return program;
}

/**
 * Saves the move that takes a result to a port or to a byte of the colour: `%1 = fadd %0, %0` and then `vpm = mov %1`
 * become `vpm = fadd %0, %0`. Only the multiplier can pack a byte, and a write to a TMU has no room for a uniform.
 */
function computeInPlace(move: Operation, producer: Operation | undefined): void {
  const isFinalMove = move.pack ? producer?.opcode === 'fmul' : move.opcode === 'mov' && move.port !== undefined;
  if (!producer || !isFinalMove) return;
  const canMove = (source: Source) => typeof source === 'number' || (typeof source === 'object' && !move.config);
  const { sources, background, pack } = producer;
  if (sources.length === 0 || !sources.every(canMove) || background !== undefined || pack) return;
  Object.assign(move, { opcode: producer.opcode, sources });
  if (producer.location) move.location = producer.location;
  Object.assign(producer, { opcode: 'nop', sources: [], result: noValue });
}

/**
 * A phi after a skip takes a value that is set before the branch, or one that the skipped blocks compute. All three
 * become one variable. A copy is needed only if the last is computed elsewhere, or another phi has taken it.
 */
function replaceSkipPhis({ fn, skips }: Program): void {
  if (skips.length === 0) return;
  const writtenIn = new Int32Array(fn.valueCount);
  for (const { index, phis, instrs } of fn.blocks) {
    for (const { defs } of [...phis, ...instrs]) for (const value of defs) writtenIn[value] = index;
  }
  const merged = new Map<Source, number>();
  for (const { first, last } of skips) {
    const taken = new Set<number>();
    for (const { defs, uses } of fn.blocks[last + 1].phis.splice(0)) {
      const [value, skipped, computed] = [...defs, ...uses.map((use) => merged.get(use) ?? use)];
      const variable = writtenIn[computed] >= first && !taken.has(computed) ? computed : value;
      if (variable === value) fn.blocks[last].instrs.push(copy(value, computed));
      taken.add(computed);
      merged.set(value, variable).set(skipped, variable);
    }
  }
  rename(fn, merged);
}

/**
 * Each phi becomes a variable that is set before its loop and again at the loop's end. Where it can, the operation that
 * computes the new value writes the variable itself, and otherwise a copy does. If the phi is read after the loop or by
 * another phi, setting the variable would spoil that, so the loop starts by copying the variable to the phi's own value.
 */
function replaceLoopPhis({ fn, loops }: Program): void {
  const lastReadIn = new Int32Array(fn.valueCount);
  for (const { index, instrs } of fn.blocks) {
    for (const { data } of instrs) for (const value of valuesRead(data)) lastReadIn[value] = index;
  }
  const phiUses = new Int32Array(fn.valueCount);
  for (const { phis } of fn.blocks) for (const use of phis.flatMap(({ uses }) => uses)) phiUses[use]++;

  const merged = new Map<Source, number>();
  const variables = new Set<number>();
  const assign = (block: MachineBlock<Operation>, variable: number, value: number, mayMerge: boolean) => {
    const start = block.instrs.findIndex(({ data }) => data.result === value);
    const isStillRead = block.instrs.some(({ data }, index) => index > start && data.sources.includes(variable));
    if (mayMerge && start >= 0 && !isStillRead && !merged.has(value) && !variables.has(value))
      merged.set(value, variable);
    else block.instrs.push(copy(variable, value));
  };
  for (const { first, last } of loops) {
    const header = fn.blocks[first];
    for (const { defs, uses } of header.phis.splice(0)) {
      const [value, start, next] = [...defs, ...uses];
      const variable = lastReadIn[value] > last || phiUses[value] > 0 ? fn.newValue(0) : value;
      variables.add(variable);
      if (variable !== value) header.instrs.unshift(copy(value, variable));
      assign(fn.blocks[first - 1], variable, start, lastReadIn[start] < first && phiUses[start] === 1);
      assign(fn.blocks[last], variable, next, true);
    }
  }

  rename(fn, merged);
}

function rename({ blocks }: Program['fn'], names: ReadonlyMap<Source, number>): void {
  for (const block of names.size > 0 ? blocks : []) {
    for (const phi of block.phis) phi.uses = phi.uses.map((use) => names.get(use) ?? use);
    block.instrs = block.instrs.flatMap(({ data }) => {
      data.sources = data.sources.map((source) => names.get(source) ?? source);
      data.result = names.get(data.result) ?? data.result;
      return data.opcode === 'mov' && data.sources[0] === data.result ? [] : instrOf(data);
    });
  }
}
