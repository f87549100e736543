/** From SSA to variables that are written more than once, which conditional writes and loops need. */
import { definitions, removeDeadCode, type MachineBlock } from '@tepui/gpu-isa-backend/machine';
import { instrOf, noValue, operation, valuesRead, type Operation, type Program, type Source } from './operation.js';

const copy = (result: number, source: Source) => instrOf(operation('mov', [source], { result }));

export function leaveSsa(program: Program): void {
  const { fn } = program;
  const useCounts = removeDeadCode(fn);
  const definition = definitions(fn);
  const renamed = new Map<Source, number>();
  for (const block of fn.blocks) {
    const local = new Set(block.instrs);
    const soleProducer = (source: Source | undefined): Operation | undefined => {
      const instr = typeof source === 'number' && useCounts[source] === 1 ? definition[source] : undefined;
      return instr && local.has(instr) ? instr.data : undefined;
    };
    for (const { data } of block.instrs) computeIntoPort(data, soleProducer(data.sources.at(0)));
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
  replacePhis(program);
}

/** Lets the operation that computes a value write it to its port, in the place of the move that did. */
function computeIntoPort(move: Operation, producer: Operation | undefined): void {
  if (!producer || move.opcode !== 'mov' || !move.port) return;
  const canMove = (source: Source) => typeof source === 'number' || (typeof source === 'object' && !move.config);
  const { sources, background, pack } = producer;
  if (sources.length === 0 || !sources.every(canMove) || background !== undefined || pack) return;
  Object.assign(move, { opcode: producer.opcode, sources });
  Object.assign(producer, { opcode: 'nop', sources: [], result: noValue });
}

/** A phi is a variable, set before its loop and at the loop's end. If its old value outlives that, it is copied out. */
function replacePhis({ fn, loops }: Program): void {
  const lastReadIn = new Int32Array(fn.valueCount);
  const noteReads = ({ index, instrs }: MachineBlock<Operation>) => {
    for (const { data } of instrs) for (const value of valuesRead(data)) lastReadIn[value] = index;
  };
  fn.blocks.forEach(noteReads);
  const phiSources = new Set(fn.blocks.flatMap(({ phis }) => phis.flatMap(({ uses }) => uses)));
  for (const { first, last } of loops) {
    const header = fn.blocks[first];
    for (const { defs, uses } of header.phis.splice(0)) {
      const [value] = defs;
      const variable = lastReadIn[value] > last || phiSources.has(value) ? fn.newValue(0) : value;
      if (variable !== value) header.instrs.unshift(copy(value, variable));
      fn.blocks[first - 1].instrs.push(copy(variable, uses[0]));
      fn.blocks[last].instrs.push(copy(variable, uses[1]));
    }
  }
}
