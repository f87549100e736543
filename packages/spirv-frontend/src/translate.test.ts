import { CompileError } from '@tepui/core';
import { encodeFloat, printShader, validateShader } from '@tepui/nir';
import { assemble, writeModule } from '@tepui/spirv';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { spirvToNir } from './index.js';
import { computeModule, put, run, translate } from './test-support/modules.js';

const logOf = (body, parts, seed, memory) => run(translate(computeModule(`${body} OpReturn`, parts)), seed, memory);
const bits = (value) => encodeFloat(value, 32);
const nan = 0x7fc00000;

describe('arithmetic', () => {
  it.each([
    ['OpFOrdEqual', 0],
    ['OpFUnordEqual', 1],
    ['OpFOrdNotEqual', 0],
    ['OpFUnordNotEqual', 1],
    ['OpFOrdLessThanEqual', 0],
    ['OpFUnordLessThan', 1],
    ['OpFUnordGreaterThanEqual', 1],
  ])('%s of NaN is %d', (op, expected) => {
    const body = `%x = OpBitcast %float %seed %is = ${op} %bool %x %x %r = OpSelect %uint %is %c1 %c0 ${put('%r')}`;
    expect(logOf(body, {}, nan)).toEqual([expected]);
  });

  it.each([
    ['OpSMod %uint %seed %c3', -7, 2],
    ['OpSRem %uint %seed %c3', -7, -1],
    ['OpBitFieldSExtract %uint %seed %c4 %c4', 0xe0, -2],
    ['OpSDot %uint %seed %seed PackedVectorFormat4x8Bit', 0xff0203, 14],
    ['OpSUDot %uint %seed %seed PackedVectorFormat4x8Bit', 0xff0203, -242],
    ['OpSDotAccSat %uint %c2 %c2 %seed PackedVectorFormat4x8Bit', 0x7ffffffe, 0x7fffffff],
    ['OpUDotAccSat %uint %c2 %c2 %seed PackedVectorFormat4x8Bit', -2, -1],
    ['OpExtInst %uint %glsl FindSMsb %seed', -9, 3],
  ])('%s', (instruction, seed, expected) => {
    expect(logOf(`%r = ${instruction} ${put('%r')}`, {}, seed)).toEqual([expected >>> 0]);
  });

  it('gives both results of FrexpStruct', () => {
    const body = `%x = OpBitcast %float %seed %parts = OpExtInst %Parts %glsl FrexpStruct %x
      %f = OpCompositeExtract %float %parts 0 %fraction = OpBitcast %uint %f %e = OpCompositeExtract %uint %parts 1
      ${put('%fraction', '%e')}`;
    expect(logOf(body, { declarations: '%Parts = OpTypeStruct %float %uint' }, bits(12))).toEqual([bits(0.75), 4]);
  });
});

describe('memory', () => {
  it('yields the old value of a decremented counter', () => {
    const parts = {
      capabilities: 'OpCapability AtomicStorage',
      annotations: 'OpDecorate %counter Binding 1 OpDecorate %counter Offset 4',
      declarations: '%pCounter = OpTypePointer AtomicCounter %uint %counter = OpVariable %pCounter AtomicCounter',
    };
    const memory = Uint32Array.of(0, 5);
    expect(logOf(`%old = OpAtomicIDecrement %uint %counter %c1 %c0 ${put('%old')}`, parts, 0, memory)).toEqual([5]);
    expect(memory[1]).toBe(4);
  });

  it('applies a decoration group, and copies a row-major matrix logically', () => {
    const parts = {
      annotations: `OpDecorate %layout RowMajor OpDecorate %layout MatrixStride 16 OpDecorate %layout Offset 8
        %layout = OpDecorationGroup OpGroupMemberDecorate %layout %Block 0
        OpDecorate %Block Block OpDecorate %block Binding 1`,
      declarations: `%mat2 = OpTypeMatrix %vec2 2 %Block = OpTypeStruct %mat2 %Plain = OpTypeStruct %mat2
        %pBlock = OpTypePointer Uniform %Block %block = OpVariable %pBlock Uniform`,
    };
    const body = `%whole = OpLoad %Block %block %plain = OpCopyLogical %Plain %whole
      %x = OpCompositeExtract %float %plain 0 0 1 %r = OpBitcast %uint %x ${put('%r')}`;
    expect(
      logOf(
        body,
        parts,
        0,
        Uint32Array.from({ length: 8 }, (_, i) => 100 + i),
      ),
    ).toEqual([106]);
  });

  it('keeps a large loaded array as it was', () => {
    const declarations = `%n = OpConstant %uint 1000 %Big = OpTypeArray %uint %n
      %pBig = OpTypePointer Private %Big %pOne = OpTypePointer Private %uint %big = OpVariable %pBig Private`;
    const body = `%p = OpAccessChain %pOne %big %c7 OpStore %p %seed %before = OpLoad %Big %big OpStore %p %c1
      %r = OpCompositeExtract %uint %before 7 ${put('%r')}`;
    expect(logOf(body, { declarations }, 42)).toEqual([42]);
  });

  it('follows device addresses through a forward pointer', () => {
    const parts = {
      capabilities: 'OpCapability PhysicalStorageBufferAddresses',
      annotations:
        'OpMemberDecorate %Link 0 Offset 0 OpMemberDecorate %Link 1 Offset 8 OpDecorate %pField ArrayStride 4',
      declarations: `OpTypeForwardPointer %pLink PhysicalStorageBuffer %Link = OpTypeStruct %pLink %uint
        %pLink = OpTypePointer PhysicalStorageBuffer %Link %ppLink = OpTypePointer PhysicalStorageBuffer %pLink
        %pField = OpTypePointer PhysicalStorageBuffer %uint`,
    };
    const body = `%first = OpConvertUToPtr %pLink %seed %pNext = OpAccessChain %ppLink %first %c0
      %next = OpLoad %pLink %pNext Aligned 8 %field = OpAccessChain %pField %next %c1
      %beside = OpPtrAccessChain %pField %field %c1 %r = OpLoad %uint %beside Aligned 4
      %address = OpConvertPtrToU %uint %beside ${put('%r', '%address')}`;
    expect(logOf(body, parts, 0, Uint32Array.of(16, 0, 1, 2, 0, 0, 3, 4))).toEqual([4, 28]);
  });
});

describe('specialization constants', () => {
  it('select between structures', () => {
    const declarations = `%Pair = OpTypeStruct %uint %uvec2 %flag = OpSpecConstantFalse %bool
      %low = OpConstantComposite %uvec2 %c1 %c2 %high = OpConstantComposite %uvec2 %c8 %c9
      %x = OpConstantComposite %Pair %c3 %low %y = OpConstantComposite %Pair %c4 %high
      %chosen = OpSpecConstantOp %Pair Select %flag %x %y %last = OpSpecConstantOp %uint CompositeExtract %chosen 1 1`;
    expect(logOf(put('%last'), { annotations: 'OpDecorate %flag SpecId 0', declarations })).toEqual([9]);
  });

  it('size arrays and workgroups by expressions', () => {
    const shader = translate(
      computeModule(`%p = OpAccessChain %pOne %array %c0 OpStore %p %c1 ${put('%twice')} OpReturn`, {
        annotations: 'OpName %n "n" OpDecorate %n SpecId 3 OpDecorate %size BuiltIn WorkgroupSize',
        declarations: `%n = OpSpecConstant %uint 1 %twice = OpSpecConstantOp %uint IMul %n %c2
          %uvec3 = OpTypeVector %uint 3 %size = OpSpecConstantComposite %uvec3 %n %c1 %c1
          %Array = OpTypeArray %uint %twice %pArray = OpTypePointer Workgroup %Array
          %pOne = OpTypePointer Workgroup %uint %array = OpVariable %pArray Workgroup`,
      }),
    );
    expect(shader.info.specConstants).toEqual([{ id: 3, name: 'n', type: 'uint', value: '1' }]);
    expect(shader.info.specWorkgroupSize[0]).toMatchObject({ kind: 'constant', id: 3 });
    expect(shader.variables.find(({ mode }) => mode === 'shared').type).toMatchObject({
      length: 2,
      specLength: { op: 'imul' },
    });
    expect(run(shader)).toEqual([2]);
  });
});

describe('entry points', () => {
  const text = `OpCapability Shader OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %vs "vs" %out OpEntryPoint Fragment %fs "fs" OpExecutionMode %fs OriginUpperLeft
    OpSource !99 1
    OpMemberName %PerVertex 0 "gl_Position" OpDecorate %PerVertex Block
    OpMemberDecorate %PerVertex 0 BuiltIn Position OpMemberDecorate %PerVertex 1 BuiltIn PointSize
    %void = OpTypeVoid %Main = OpTypeFunction %void %float = OpTypeFloat 32 %vec4 = OpTypeVector %float 4
    %int = OpTypeInt 32 1 %zero = OpConstant %int 0 %origin = OpConstantNull %vec4
    %PerVertex = OpTypeStruct %vec4 %float %pOut = OpTypePointer Output %PerVertex %pVec4 = OpTypePointer Output %vec4
    %out = OpVariable %pOut Output
    %vs = OpFunction %void None %Main %1 = OpLabel %2 = OpAccessChain %pVec4 %out %zero OpStore %2 %origin OpReturn OpFunctionEnd
    %fs = OpFunction %void None %Main %3 = OpLabel OpKill OpFunctionEnd`;

  it('are chosen by name or stage, and have only the built-ins that they use', () => {
    expect(translate(text, { entryPoint: 'vs' }).variables.map(({ builtin }) => builtin)).toEqual(['position']);
    expect(printShader(translate(text, { stage: 'fragment' }))).toContain('terminate');
  });

  it('are listed when the choice is unclear or wrong', () => {
    expect(() => translate(text)).toThrow(/more than one entry point[^]*vertex entry point 'vs'/);
    expect(() => translate(text, { entryPoint: 'ps' })).toThrow(/no entry point 'ps'/);
  });
});

describe('decorated built-ins', () => {
  const module = (start, declarations, body) =>
    printShader(
      translate(`; Version: 1.6
        OpCapability Shader ${start}
        %void = OpTypeVoid %Main = OpTypeFunction %void %bool = OpTypeBool %float = OpTypeFloat 32
        %pIn = OpTypePointer Input %float %pOut = OpTypePointer Output %float ${declarations}
        %main = OpFunction %void None %Main %entry = OpLabel ${body} OpReturn OpFunctionEnd`),
    );

  it('make exact what reaches an invariant output, through a call, and nothing else', () => {
    const text = module(
      `OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main "main" %in %tight %loose
       OpDecorate %in Location 0 OpDecorate %loose Location 0
       OpDecorate %tight BuiltIn PointSize OpDecorate %tight Invariant`,
      `%in = OpVariable %pIn Input %tight = OpVariable %pOut Output %loose = OpVariable %pOut Output
       %Square = OpTypeFunction %float %float
       %square = OpFunction %float None %Square %p = OpFunctionParameter %float %start = OpLabel
       %product = OpFMul %float %p %p OpReturnValue %product OpFunctionEnd`,
      `%x = OpLoad %float %in %sum = OpFAdd %float %x %x %y = OpFunctionCall %float %square %sum OpStore %tight %y
       %z = OpFDiv %float %x %sum OpStore %loose %z`,
    );
    const exact = ['fadd', 'fmul', 'fdiv'].filter((op) => new RegExp(`${op}.*exact|exact.*${op}`).test(text));
    expect(exact).toEqual(['fadd', 'fmul']);
  });

  it('ask anew for a helper invocation, which a demotion changes', () => {
    const text = module(
      `OpCapability DemoteToHelperInvocation OpMemoryModel Logical GLSL450 OpEntryPoint Fragment %main "main" %helper
       OpExecutionMode %main OriginUpperLeft OpDecorate %helper BuiltIn HelperInvocation OpDecorate %helper Volatile`,
      '%pBool = OpTypePointer Input %bool %helper = OpVariable %pBool Input',
      '%before = OpLoad %bool %helper OpDemoteToHelperInvocation %after = OpLoad %bool %helper',
    );
    expect(text).toMatch(/is_helper_invocation[^]*demote[^]*is_helper_invocation/);
  });
});

describe('bad modules', () => {
  it.each([
    ['', { capabilities: 'OpCapability RayTracingNV' }, /word 7: error: the capability RayTracingNV is not supported/],
    ['%r = OpFAdd %float %seed %seed', {}, /word \d+: error: %\d+ must be .* of floats\n +%\d+ = OpFAdd/],
    ['%r = OpIAdd %uvec2 %seed %seed', {}, /do not agree/],
    ['%r = OpIAdd %uint %later %seed %later = OpCopyObject %uint %seed', {}, /not a value that is defined here/],
    ['%r = OpFunctionCall %void %main', {}, /recursion/],
    ['%r = OpAccessChain %pWord %log %c3', {}, /index of a field/],
    [
      '%r = OpCompositeExtract %uint %nothing 0',
      { declarations: '%n = OpConstant %uint 2000000000 %Huge = OpTypeArray %uint %n %nothing = OpConstantNull %Huge' },
      /over the limit/,
    ],
  ])('%s', (body, parts, message) => {
    expect(() => logOf(body, parts)).toThrow(message);
  });

  it('give a diagnostic or valid NIR, whichever word is damaged', () => {
    const body = `%v = OpCompositeConstruct %uvec2 %seed %c1 %w = OpVectorShuffle %uvec2 %v %v 1 2
      %x = OpCompositeExtract %uint %w 0 %is = OpULessThan %bool %x %c5
      OpSelectionMerge %done None OpBranchConditional %is %then %done %then = OpLabel OpBranch %done
      %done = OpLabel %r = OpPhi %uint %x %then %c2 %entry ${put('%r')} OpReturn`;
    const words = new Uint32Array(writeModule(assemble(computeModule(body))).buffer);
    const replacement = fc.oneof(fc.nat(words[3]), fc.nat(0xffffffff));
    const property = fc.property(fc.nat(words.length - 1), replacement, (index, word) => {
      try {
        validateShader(spirvToNir(new Uint8Array(words.with(index, word).buffer)));
      } catch (error) {
        expect(error).toBeInstanceOf(CompileError);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
