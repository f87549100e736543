/** The hardware's instructions for each machine instruction. */
import { isConstant, Kind, sequenceMoves } from '@tepui/gpu-isa-backend/machine';
import {
  Arf,
  arf,
  grf,
  immediate,
  registerBytes,
  registerCount,
  scalarRegion,
  type Operand,
} from '../isa/instruction.js';
import { barrierIdMask, barrierMessage, pixelMaskByte, PortMessage, Unit } from '../isa/messages.js';
import type { OpcodeName } from '../isa/opcodes.js';
import { firstInputByte, type Instr, type Macro } from '../operation.js';
import { moved, nowhere, type Expander } from './expander.js';
import {
  descriptorOf,
  expandReload,
  expandSend,
  expandSendInHalves,
  expandSpill,
  g0,
  liveMask,
  single,
  wordOf,
} from './messages.js';

type Expansion = (x: Expander, destination: Operand, sources: readonly Operand[]) => void;

const macros: Record<Exclude<Macro, 'halt-target'>, Expansion> = {
  /** Only the first eight channels have an integer accumulator, so in SIMD16 each half poses as those. */
  'mul-high'(x, destination, sources) {
    const accumulator = arf(Arf.accumulator, destination.type);
    const temporary = { ...x.temporary, type: destination.type };
    if (x.width === 8) {
      x.emit('mul', { ...accumulator, mask: destination.mask }, sources);
      x.emit('mach', destination, sources, { writesAccumulator: true });
      return;
    }
    for (const bytes of [0, registerBytes]) {
      const half = sources.map((source) => (source.vertical === 0 ? source : moved(source, bytes)));
      x.always(8, 'mul', accumulator, half);
      x.always(8, 'mach', moved(temporary, bytes), half, { writesAccumulator: true });
    }
    x.emit('mov', destination, [temporary]);
  },
  'or-channels'(x, destination, sources) {
    x.always(x.width, 'mov', x.temporary, [immediate(0, 'UD')]);
    x.emit('mov', x.temporary, sources);
    for (let count = x.width / 2; count >= 1; count /= 2) {
      const low = { ...x.temporary, ...(count === 1 ? scalarRegion : { vertical: count, width: count }) };
      x.always(count, 'or', x.temporary, [low, moved(low, 4 * count)]);
    }
    x.emit('mov', destination, [wordOf(x.temporary, 0)]);
  },
  'start-live-mask': (x) => x.always(1, 'mov', single(liveMask), [moved(grf(0, 'UW', scalarRegion), pixelMaskByte)]),
  barrier(x) {
    const notification = arf(Arf.notification, 'UD', scalarRegion);
    x.always(8, 'mov', x.header, [immediate(0, 'UD')]);
    x.always(1, 'and', single(wordOf(x.header, 2)), [wordOf(g0, 2), immediate(barrierIdMask, 'UD')]);
    const descriptor = descriptorOf({ gatewayMessage: barrierMessage, notify: 1, length: 1 });
    x.always(8, 'send', nowhere(), [x.header, descriptor], { function: Unit.gateway });
    x.always(1, 'wait', single(notification), [notification]);
  },
  /** The response comes when the writes are done, and reading it waits for that. */
  fence(x) {
    const descriptor = descriptorOf({
      portMessage: PortMessage.fence,
      commit: true,
      header: true,
      length: 1,
      responseLength: 1,
    });
    x.always(8, 'send', x.header, [g0, descriptor], { function: Unit.data });
    x.always(8, 'mov', nowhere(), [x.header]);
  },
  'end-thread'(x) {
    const last = grf(registerCount - 1, 'UD');
    x.always(8, 'mov', last, [g0]);
    x.always(8, 'send', nowhere(), [last, descriptorOf({ keepsUrbHandle: true, length: 1, end: true })], {
      function: Unit.thread_spawner,
    });
  },
};

/** @param isNested Whether it is in a branch or a loop, where some channels may be waiting. */
export function expand(x: Expander, instr: Instr, isNested: boolean): void {
  const { kind, data } = instr;
  if (kind === Kind.spill) expandSpill(x, instr);
  else if (kind === Kind.reload) expandReload(x, instr, isNested);
  else if (kind !== Kind.target) expandMoves(x, instr);
  else if (data.message && data.inHalves) expandSendInHalves(x, instr, data.message);
  else if (data.message) expandSend(x, instr, data.message, isNested);
  else expandOperation(x, instr);
}

function expandOperation(x: Expander, { data, defRegisters, useRegisters, writeMask }: Instr): void {
  const { opcode, type, fields, inHalves } = data;
  const register = defRegisters.at(0) ?? -1;
  const destination = { ...(register < 0 ? nowhere(type) : x.register(register, type)), mask: writeMask || 15 };
  const sources = data.sources.map((source, i) => {
    if (useRegisters[i] >= 0) return moved(source, x.register(useRegisters[i]).at);
    const isInput = source.file === 'grf' && source.at >= firstInputByte;
    return isInput ? moved(source, registerBytes * x.program.firstInputRegister - firstInputByte) : source;
  });
  if (opcode in macros) macros[opcode as keyof typeof macros](x, destination, sources);
  else
    x.emit(
      opcode as OpcodeName,
      destination,
      opcode === 'math' && sources.length === 1 ? [...sources, nowhere(type)] : sources,
      fields,
      inHalves,
    );
}

function expandMoves(x: Expander, { uses, useRegisters, defRegisters }: Instr): void {
  const move = (to: Operand, from: Operand) => x.emit('mov', to, [from]);
  sequenceMoves(defRegisters, useRegisters, {
    move(to, from, i) {
      if (from >= 0) move(x.register(to), x.register(from));
      else if (isConstant(uses[i])) move(x.register(to), immediate(x.program.fn.bitsOf(uses[i]), 'UD'));
    },
    swap(a, b) {
      move(x.temporary, x.register(a));
      move(x.register(a), x.register(b));
      move(x.register(b), x.temporary);
    },
  });
}
