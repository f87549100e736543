/** The description and register values with which a driver starts a shader. */
import { CompileError, type Reflection } from '@tepui/core';
import { defaultAddressHigh, type Launch } from './abi.js';
import type { Allocated } from './allocate.js';
import { descriptorPlaces, pushConstantBytes } from './binding-model.js';
import { computeRsrc1, computeRsrc2, geometryRsrc1, geometryRsrc2, ldsGranule, packFields } from './isa/index.js';
import { pixelControl, pixelRsrc1, pixelRsrc2, vgprGranule, workgroupVgprLimit } from './isa/index.js';
import type { ArgumentLayout } from './select/arguments.js';
import type { Selected } from './select/select.js';

const maxLdsBytes = 65536;
const maxInvocations = 1024;
/** A wave's scratch size is a 15-bit count of 256 bytes. */
const maxScratchBytesPerLane = ((2 ** 15 - 1) * 256) / 32;
const keepDenormals = 3;

export function describeLaunch(
  { selection, exports }: Selected,
  layout: ArgumentLayout,
  allocated: Allocated,
  reflection: Reflection,
): Launch {
  const { shader, options, io, survey } = selection;
  if (allocated.scratchBytes > maxScratchBytesPerLane) {
    const need = `the ${shader.stage} shader needs ${allocated.scratchBytes} bytes of scratch memory for each invocation`;
    throw CompileError.of('unsupported', `${need}, but RDNA3 has at most ${maxScratchBytesPerLane}`);
  }
  const vgprs = Math.max(allocated.vgprs, layout.vgprs);
  const common = {
    userSgprs: layout.userSgprs,
    descriptors: descriptorPlaces(options, reflection),
    pushConstantBytes: pushConstantBytes(options, reflection),
    addressHigh: options.addressHigh ?? defaultAddressHigh,
    vgprs,
    scratchBytesPerLane: allocated.scratchBytes,
  };
  const rsrc1 = {
    vgprs: Math.ceil(vgprs / vgprGranule) - 1,
    denormals32: survey.keepsDenormals ? keepDenormals : 0,
    denormals16And64: keepDenormals,
    dx10Clamp: 1,
    memOrdered: 1,
  };
  const rsrc2 = { scratch: +(allocated.scratchBytes > 0), userSgprs: layout.userSgprCount };

  if (exports.vertex) {
    const registers = {
      PGM_RSRC1: packFields(geometryRsrc1, rsrc1)[0],
      PGM_RSRC2: packFields(geometryRsrc2, { esVgprCount: layout.has('instance-id') ? 3 : 0, ...rsrc2 })[0],
      ...exports.vertex.registers,
    };
    return {
      stage: 'vertex',
      ...common,
      vertexBuffers: io.vertexBuffers,
      parameters: exports.vertex.parameters,
      registers,
    };
  }
  if (exports.fragment) {
    const registers = {
      PGM_RSRC1: packFields(pixelRsrc1, { ...rsrc1, loadProvokingVertex: +layout.has('provoking-vertices') })[0],
      PGM_RSRC2: packFields(pixelRsrc2, rsrc2)[0],
      SPI_PS_INPUT_ENA: layout.pixelInputs,
      SPI_PS_INPUT_ADDR: layout.pixelInputs,
      SPI_PS_IN_CONTROL: packFields(pixelControl, { attributeCount: io.inputs.length, wave32: 1 })[0],
      ...exports.fragment.registers,
    };
    const perSample = shader.info.perSample ?? false;
    const { dualSource } = exports.fragment;
    return { stage: 'fragment', ...common, inputs: io.inputs, perSample, dualSource, registers };
  }

  const { workgroupSize = [1, 1, 1], sharedSize: ldsBytes = 0, file } = shader.info;
  const tooLarge = (message: string): CompileError =>
    CompileError.of('limit', message, file === undefined ? undefined : { file, line: 0, column: 0 });
  const invocations = workgroupSize[0] * workgroupSize[1] * workgroupSize[2];
  if (invocations > maxInvocations)
    throw tooLarge(`the workgroup has ${invocations} invocations, and the limit is ${maxInvocations}`);
  if (ldsBytes > maxLdsBytes)
    throw tooLarge(`the shader needs ${ldsBytes} bytes of shared memory, and the limit is ${maxLdsBytes}`);
  const [PGM_RSRC2] = packFields(computeRsrc2, {
    ...rsrc2,
    workgroupIds: [0, 1, 2].reduce((mask, axis) => mask | (+layout.has('workgroup-id', axis) << axis), 0),
    workgroupInfo: +layout.has('workgroup-info'),
    localIds: Math.max(
      0,
      workgroupSize.findLastIndex((size) => size > 1),
    ),
    ldsSize: Math.ceil(ldsBytes / ldsGranule),
  });
  const wgpMode = +(vgprs > workgroupVgprLimit(invocations, false));
  return {
    stage: 'compute',
    ...common,
    workgroupSize,
    ldsBytes,
    registers: { PGM_RSRC1: packFields(computeRsrc1, { ...rsrc1, wgpMode })[0], PGM_RSRC2 },
  };
}
