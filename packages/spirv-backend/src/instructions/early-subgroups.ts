/** The subgroup operations of `SPV_KHR_shader_ballot` and `SPV_KHR_subgroup_vote`, which Vulkan 1.0 can have. */
import { numericType } from '@tepui/core';
import { byIntrinsic, type IntrinsicInstr } from '@tepui/nir';
import type { Op } from '@tepui/spirv';
import type { Emitter } from '../function/emitter.js';
import type { Node } from '../module/node.js';

/** Gives nothing if the shader has not asked for the extension, or that lacks this form. */
type Early = (e: Emitter, instr: IntrinsicInstr) => Node | undefined;

const vote =
  (op: Op): Early =>
  (e, instr) => {
    const value = instr.src(0);
    if (value.bitSize !== 1 || value.components !== 1 || !e.context.usesEarlySubgroups('vote')) return undefined;
    return e.append(op, e.types.numeric(numericType('bool')), [e.value(value)]);
  };

/** These take only scalars. */
const read =
  (op: Op): Early =>
  (e, instr) => {
    if (instr.bitSize !== 32 || !e.context.usesEarlySubgroups('ballot')) return undefined;
    const lane = instr.srcCount > 1 ? [e.value(instr.src(1), 'uint')] : [];
    const scalars = e.components(e.value(instr.src(0))).map((component) => e.extract(...component));
    return e.gather(scalars.map((scalar) => [e.append(op, scalar.type, [scalar, ...lane]), 0]));
  };

export const earlySubgroups = byIntrinsic<Emitter, Node | undefined>({
  vote_any: vote('SubgroupAnyKHR'),
  vote_all: vote('SubgroupAllKHR'),
  vote_ieq: vote('SubgroupAllEqualKHR'),
  read_first_invocation: read('SubgroupFirstInvocationKHR'),
  read_invocation: read('SubgroupReadInvocationKHR'),
  ballot: (e, instr) =>
    instr.bitSize === 32 && instr.components === 4 && e.context.usesEarlySubgroups('ballot')
      ? e.append('SubgroupBallotKHR', e.types.numeric(numericType('uint', 4)), [e.value(instr.src(0))])
      : undefined,
});
