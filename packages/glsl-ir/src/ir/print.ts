/** The tree as text for people to read. It looks like GLSL, with every conversion and grouping spelled out. */
import { Access, memberCount, memberType, typeName, withoutArrays } from '@tepui/core';
import type { Bits, NumericType, Type } from '@tepui/core';
import { withinStack } from '@tepui/core/unstable';
import { decodeScalar } from '@tepui/nir/unstable';
import type { Expression } from './expression.js';
import type { GlslShader, ShaderFunction } from './shader.js';
import type { Statement } from './statement.js';
import type { Variable } from './variable.js';
import { binaryChain } from './visit.js';

/** The tree as text for people to read. Nothing parses it. */
export function printGlslIr(shader: GlslShader): string {
  const lines = [`${shader.stage} shader${settings(shader.layout)}`, ...shader.variables.map(printGlobal)];
  for (const fn of shader.functions) withinStack(() => printFunction(fn, lines));
  return `${lines.join('\n')}\n`;
}

function settings(values: object): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== false);
  const items = given.map(([name, value]) => (value === true ? name : `${name} = ${String(value)}`));
  return items.length > 0 ? ` layout(${items.join(', ')})` : '';
}

function accessWords(access = 0): string[] {
  return Object.entries(Access).flatMap(([name, bit]) => (access & bit ? [name] : []));
}

function declaration(variable: Variable): string {
  const { interpolation, sampling, precision, storage, direction, type, name } = variable;
  const flags = (['precise', 'invariant', 'patch'] as const).filter((flag) => variable[flag]);
  const place = storage === 'parameter' ? direction : storage === 'local' ? undefined : storage;
  return [...flags, interpolation, sampling, ...accessWords(variable.access), place, precision, typeName(type), name]
    .filter(Boolean)
    .join(' ');
}

function printGlobal(variable: Variable): string {
  const { type, value, definition, block } = variable;
  const initial = definition ? ` = ${bare(definition)}` : value ? ` = ${constantText(type, [...value].reverse())}` : '';
  const contents = withoutArrays(type);
  const members = block?.packing && contents.kind === 'struct' ? contents.fields : [];
  const memberLines = members.map(({ name, type, offset, rowMajor, access }) => {
    return `\n  ${[...accessWords(access), typeName(type), name].join(' ')}${settings({ offset, rowMajor })};`;
  });
  const end = members.length > 0 ? ` {${memberLines.join('')}\n}` : ';';
  return declaration(variable) + settings({ packing: block?.packing, ...variable.layout }) + initial + end;
}

function printFunction({ name, returnType, parameters, body, subroutineIndex }: ShaderFunction, lines: string[]): void {
  lines.push(
    '',
    `${typeName(returnType)} ${name}(${parameters.map(declaration).join(', ')})${settings({ subroutineIndex })} {`,
  );
  printBody(body, '  ', lines);
  lines.push('}');
}

function printBody(body: readonly Statement[], indent: string, lines: string[]): void {
  const add = (text: string, nested: readonly Statement[] = []): void => {
    lines.push(indent + text);
    if (nested.length > 0) printBody(nested, `${indent}  `, lines);
  };
  for (const node of body) {
    switch (node.kind) {
      case 'evaluate':
        add(`${bare(node.expression)};`);
        break;
      case 'declare':
        add(`${declaration(node.variable)}${node.initializer ? ` = ${bare(node.initializer)}` : ''};`);
        break;
      case 'if':
        for (const [i, branch] of node.branches.entries()) {
          add(`${i > 0 ? '} else ' : ''}if (${bare(branch.condition)}) {`, branch.body);
        }
        if (node.otherwise.length > 0) add('} else {', node.otherwise);
        add('}');
        break;
      case 'loop': {
        const [condition, step] = [node.condition, node.step].map((part) => (part ? bare(part) : ''));
        add(node.testFirst ? `for (; ${condition}; ${step}) {` : 'do {', node.body);
        add(node.testFirst ? '}' : `} while (${condition});`);
        break;
      }
      case 'switch':
        add(`switch (${bare(node.selector)}) {`);
        for (const { labels, isDefault, body } of node.cases) {
          const cases = labels.map((label) => `case ${constantText(node.selector.type, [label])}:`);
          add([...cases, ...(isDefault ? ['default:'] : [])].join(' '), body);
        }
        add('}');
        break;
      default:
        add(node.kind === 'return' && node.value ? `return ${bare(node.value)};` : `${node.kind};`);
    }
  }
}

const needsParentheses: readonly Expression['kind'][] = ['unary', 'binary', 'conditional', 'assign', 'increment'];

function operand(node: Expression): string {
  return needsParentheses.includes(node.kind) ? `(${bare(node)})` : bare(node);
}

function call(name: string, operands: readonly Expression[]): string {
  let list = '';
  for (const node of operands) list += (list && ', ') + bare(node);
  return `${name}(${list})`;
}

function bare(node: Expression): string {
  switch (node.kind) {
    case 'constant':
      return constantText(node.type, [...node.value].reverse());
    case 'variable':
      return node.variable.name;
    case 'index':
      return `${operand(node.base)}[${bare(node.index)}]`;
    case 'member': {
      const { type } = node.base;
      return `${operand(node.base)}.${type.kind === 'struct' ? type.fields[node.field].name : node.field}`;
    }
    case 'swizzle':
      return `${operand(node.base)}.${node.components.map((component) => 'xyzw'[component]).join('')}`;
    case 'dereference':
      return `(*${operand(node.operand)})`;
    case 'length':
      return `${operand(node.operand)}.length()`;
    case 'convert':
      return call(typeName(node.type), [node.operand]);
    case 'unary':
      return node.operator === 'nonuniform'
        ? call(node.operator, [node.operand])
        : node.operator + operand(node.operand);
    case 'binary': {
      const chain = binaryChain(node);
      let text = operand(chain[0].left);
      for (const link of chain) {
        text = `${link === chain[0] ? text : `(${text})`} ${link.operator} ${operand(link.right)}`;
      }
      return text;
    }
    case 'conditional':
      return `${operand(node.condition)} ? ${operand(node.whenTrue)} : ${operand(node.whenFalse)}`;
    case 'assign':
      return `${bare(node.target)} ${node.operator ?? ''}= ${bare(node.value)}`;
    case 'increment':
      return node.postfix ? bare(node.target) + node.operator.repeat(2) : node.operator.repeat(2) + bare(node.target);
    case 'sequence':
      return call('', node.operands);
    case 'construct':
      return call(typeName(node.type), node.operands);
    case 'call':
      return call(node.callee.name, node.operands);
    case 'builtin-call':
      return call(node.signature.name + (node.callback ? `<${node.callback.name}>` : ''), node.operands);
    case 'subroutine-call':
      return call(operand(node.selector), node.operands);
    case 'intrinsic':
      return call(`${node.block?.name ?? 'shared'}.${node.operation}<${typeName(node.type)}>`, node.operands);
  }
}

/** Takes the scalars that it prints off the end of `reversed`. */
function constantText(type: Type, reversed: Bits[]): string {
  if (type.kind === 'scalar') return scalarText(type, reversed.pop() ?? 0);
  const members = Array.from({ length: memberCount(type) }, (_, i) => constantText(memberType(type, i), reversed));
  const isSplat = type.kind === 'vector' && members.every((member) => member === members[0]);
  return `${typeName(type)}(${isSplat ? members[0] : members.join(', ')})`;
}

function scalarText({ class: numberClass, bitSize }: NumericType, bits: Bits): string {
  if (numberClass === 'bool') return String(bits !== 0);
  if (numberClass === 'uint') return `${bits}u`;
  if (numberClass === 'int') return String(BigInt.asIntN(bitSize, BigInt(bits)));
  const value = Number(decodeScalar(bits, numberClass, bitSize));
  const short = Number(value.toPrecision(7));
  const text = Object.is(value, -0) ? '-0' : String(bitSize < 64 && Math.fround(short) === value ? short : value);
  return /^-?\d+$/.test(text) ? `${text}.0` : text;
}
