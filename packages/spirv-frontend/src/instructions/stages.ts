/** Instructions that belong to one stage. */
import { intrinsics, type IntrinsicName, type Value } from '@tepui/nir';
import { hasDerivatives } from '@tepui/nir/unstable';
import { bitcast } from '@tepui/nir/math';
import type { Frame, Handler, Handlers } from '../function/frame.js';
import { scopeOperand } from './atomics.js';

function derivative(f: Frame, name: IntrinsicName): Value {
  if (!hasDerivatives(f.translation.shader)) f.translation.requireStage('fragment');
  const value = f.value(0, 'float');
  return f.b.intrinsic(intrinsics[name], [value], undefined, value.components, value.bitSize);
}

function width(x: IntrinsicName, y: IntrinsicName): Handler {
  return (f) => f.b.fadd(f.b.fabs(derivative(f, x)), f.b.fabs(derivative(f, y)));
}

function geometry(name: IntrinsicName): Handler {
  return (f) => {
    f.translation.requireStage('geometry');
    const build = (stream = 0) => f.b.intrinsic(intrinsics[name], [], { stream });
    if (f.source.operands.length > 0) f.withImmediate('stream', 0, build);
    else build();
    return undefined;
  };
}

function interlock(name: IntrinsicName): Handler {
  return (f) => {
    f.translation.requireStage('fragment');
    const { info } = f.translation.shader;
    f.source.check(info.interlock ?? info.spirv?.modes, 'the entry point has no interlock mode');
    f.b.intrinsic(intrinsics[name]);
    return undefined;
  };
}

function readClock(f: Frame): Value {
  const scope = scopeOperand(f, 0);
  f.source.check(scope === 'subgroup' || scope === 'device', 'a clock belongs to the subgroup or the device');
  return bitcast(f.b, f.b.intrinsic(intrinsics.shader_clock, [], { scope }), f.numericResult('integer').bitSize);
}

export const stageInstructions: Handlers = {
  DPdx: (f) => derivative(f, 'ddx'),
  DPdy: (f) => derivative(f, 'ddy'),
  DPdxFine: (f) => derivative(f, 'ddx_fine'),
  DPdyFine: (f) => derivative(f, 'ddy_fine'),
  DPdxCoarse: (f) => derivative(f, 'ddx_coarse'),
  DPdyCoarse: (f) => derivative(f, 'ddy_coarse'),
  Fwidth: width('ddx', 'ddy'),
  FwidthFine: width('ddx_fine', 'ddy_fine'),
  FwidthCoarse: width('ddx_coarse', 'ddy_coarse'),
  DemoteToHelperInvocation: (f) => {
    f.translation.requireStage('fragment');
    f.b.intrinsic(intrinsics.demote);
    return undefined;
  },
  IsHelperInvocationEXT: (f) => {
    f.translation.requireStage('fragment');
    return f.b.intrinsic(intrinsics.is_helper_invocation);
  },
  BeginInvocationInterlockEXT: interlock('begin_invocation_interlock'),
  EndInvocationInterlockEXT: interlock('end_invocation_interlock'),
  ReadClockKHR: readClock,
  EmitVertex: geometry('emit_vertex'),
  EmitStreamVertex: geometry('emit_vertex'),
  EndPrimitive: geometry('end_primitive'),
  EndStreamPrimitive: geometry('end_primitive'),
};
