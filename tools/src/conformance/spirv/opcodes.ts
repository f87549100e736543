/** A small compute shader for each arithmetic opcode and size, which applies it to vectors from a buffer. */
import { layOut, numericType, structType, type BitSize } from '@tepui/core';
import { baseTypeOf } from '@tepui/core/unstable';
import { alu, Builder, createVariable, Shader, type AluOp, type AluOperand } from '@tepui/nir';

const sizesOf = (op: AluOp): BitSize[] => {
  if (op.sizingSource < 0) return [32];
  if (op.sources[op.sizingSource].type !== 'float') return [8, 16, 32, 64];
  return [alu.fsin, alu.fcos, alu.fexp2, alu.flog2, alu.fpow].some((narrow) => narrow === op) ? [16, 32] : [16, 32, 64];
};

function shaderOf(op: AluOp, size: BitSize): Shader {
  const shader = new Shader('compute', { api: 'vulkan', workgroupSize: [1, 1, 1] });
  const typeOf = ({ type, bitSize, components }: AluOperand) =>
    numericType(baseTypeOf(type, bitSize || size), components || 2);
  const fields = [...op.sources, op.result].map((operand, i) => ({ name: `operand${i}`, type: typeOf(operand) }));
  const { type } = layOut(structType('Data', fields), 'std430');
  const data = shader.addVariable(createVariable('data', type, 'ssbo', { set: 0, binding: 0 }));
  const b = new Builder(shader.entry);
  const field = (index: number) => b.derefStruct(b.derefVar(data), index);
  const [x, y, z, w] = op.sources.map((_, i) => b.load(field(i)));
  b.store(field(op.sources.length), b.alu(op, x, y, z, w));
  return shader;
}

export function opcodeShaders(): { name: string; create: () => Shader }[] {
  return Object.values(alu).flatMap((op) =>
    sizesOf(op).map((size) => ({ name: `${op.name}@${size}`, create: () => shaderOf(op, size) })),
  );
}
