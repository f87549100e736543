/**
 * What passes through NIR verbatim. A module that declares a vendor's capability or extension from the lists below
 * keeps the instructions, types, decorations, modes, built-ins and storage classes that we give no meaning to. That is
 * safe since whatever changes the meaning of other code needs a capability of its own, which is still refused. Only a
 * module from `GL_EXT_spirv_intrinsics` may declare any capability, as its author asked.
 */
import { isNumeric, type AbstractType, type SpecExpression, type SpirvAnnotation, type SpirvId } from '@tepui/core';
import { abstractType } from '@tepui/core/unstable';
import type { VerbatimInfo } from '@tepui/nir';
import { decodeString, enumName, type Enumerant, type Instruction, type Module } from '@tepui/spirv';
import { nameOfValue } from '@tepui/spirv/unstable';
import { supportedCapabilities } from './capabilities.js';
import type { Declarations } from './declarations.js';
import { idOperands } from './operand-kinds.js';

/** All that these bring has a meaning in plain NIR, so a shader that was given that no longer needs them. */
// prettier-ignore
const portable: readonly Enumerant<'Capability'>[] = [
  'Groups', 'GroupNonUniformPartitionedEXT', 'DotProductFloat16AccFloat32VALVE', 'DotProductFloat16AccFloat16VALVE',
  'FMAKHR',
];

// prettier-ignore
const vendorCapabilities: ReadonlySet<string> = new Set<Enumerant<'Capability'>>([
  ...portable, 'QuadControlKHR', 'FragmentDensityEXT',
  'FragmentShaderShadingRateInterlockEXT', 'AtomicFloat16AddEXT', 'AtomicFloat16MinMaxEXT',
  'TileImageColorReadAccessEXT', 'TileImageDepthReadAccessEXT', 'TileImageStencilReadAccessEXT',
  'FragmentMaskAMD', 'ImageGatherBiasLodAMD', 'CoreBuiltinsARM', 'TensorsARM',
  'ShaderSMBuiltinsNV', 'ShaderViewportMaskNV', 'ShaderStereoViewNV', 'PerViewAttributesNV', 'AtomicFloat16VectorNV',
  'SampleMaskOverrideCoverageNV', 'GeometryShaderPassthroughNV', 'ImageFootprintNV', 'PushConstantBanksNV',
  'TileShadingQCOM', 'TextureSampleWeightedQCOM', 'TextureBoxFilterQCOM', 'TextureBlockMatchQCOM',
  'TextureBlockMatch2QCOM',
]);

/** AMD's older extensions have no capability. */
const vendorExtensions =
  /^SPV_AMD_(gcn_shader|shader_(ballot|trinary_minmax|explicit_vertex_parameter|early_and_late_fragment_tests))$/;

const textsOf = ({ instructions }: Module, op: Instruction['op']): string[] =>
  instructions.filter((other) => other.op === op).map(({ operands }) => decodeString(operands, 0)?.text ?? '');

/** What a module declares for its verbatim parts, if it may have any. */
export function verbatimOf(module: Module): VerbatimInfo | undefined {
  const end = module.instructions.findIndex(({ op }) => op.startsWith('Type'));
  const head = { ...module, instructions: module.instructions.slice(0, end) };
  const intrinsics = textsOf(head, 'SourceExtension').includes('GL_EXT_spirv_intrinsics') || undefined;
  const capabilities = head.instructions
    .filter(({ op }) => op === 'Capability')
    .map(({ operands }) => enumName('Capability', operands[0]) ?? operands[0])
    .filter((name) => typeof name === 'number' || !supportedCapabilities.has(name))
    .filter((name) => intrinsics ?? vendorCapabilities.has(String(name)));
  const extensions = textsOf(head, 'Extension');
  const passes = intrinsics ?? (capabilities.length > 0 || extensions.some((name) => vendorExtensions.test(name)));
  return passes ? { capabilities, extensions, intrinsics } : undefined;
}

/** Without the capabilities of the instructions that have become plain NIR. */
export function withoutPortable(info: VerbatimInfo, hasModes: boolean): VerbatimInfo {
  const gone: readonly unknown[] = hasModes ? portable : [...portable, 'QuadControlKHR'];
  return { ...info, capabilities: info.capabilities?.filter((name) => !gone.includes(name)) };
}

function idOperand(module: Declarations, id: number): SpirvId {
  if (module.variables.has(id)) {
    return { variable: module.annotations.name(id) ?? module.source.unsupported('a variable with no name here') };
  }
  const { plain } = module.constants.get(id).type;
  return { type: isNumeric(plain) ? plain.class : 'uint', value: module.constants.scalar(id) };
}

/** The decoration or the execution mode that `instruction` gives. */
export function annotationOf(module: Declarations, { op, operands }: Instruction): SpirvAnnotation {
  const [number, ...rest] = operands.slice(op.startsWith('Member') ? 2 : 1);
  const name = nameOfValue(op.startsWith('ExecutionMode') ? 'ExecutionMode' : 'Decoration', number) ?? number;
  if (op.endsWith('Id')) return { name, ids: rest.map((id) => idOperand(module, id)) };
  if (!op.endsWith('String')) return rest.length > 0 ? { name, literals: rest } : { name };
  const strings: string[] = [];
  for (let next = decodeString(rest, 0); next; next = decodeString(rest, next.end)) strings.push(next.text);
  return { name, strings };
}

/** The verbatim decorations of a variable, or of a member of a structure. */
export function decorationsOf(module: Declarations, id: number, member?: number): SpirvAnnotation[] | undefined {
  const given = module.annotations.verbatim(id, member);
  return given?.map((instruction) => annotationOf(module, instruction));
}

export function verbatimType(module: Declarations, instruction: Instruction): AbstractType {
  const { source, constants } = module;
  const parameters: SpecExpression[] = [];
  const words = idOperands(source, instruction).map((isId, i) => {
    const word = instruction.operands[i];
    if (!isId) return word;
    const constant = constants.find(word);
    const { plain } = constant?.type ?? module.type(word);
    if (!isNumeric(plain)) return source.unsupported(`Op${instruction.op} with such an operand`);
    if (constant) parameters.push(constants.scalar(word));
    return constant ? `%${plain.class}` : plain.name;
  });
  return { ...abstractType('spirv-type', parameters), declaration: [instruction.op, ...words].join(' ') };
}
