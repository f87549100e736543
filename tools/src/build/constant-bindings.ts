/**
 * Makes the top-level names of a bundle `const`. V8 folds no other kind into optimised code: it loads and checks a
 * `var`, a function declaration, an import and an export at each use, and esbuild writes nothing else.
 */
import { parse, type ExportNamedDeclaration, type Identifier, type ImportDeclaration, type Literal } from 'acorn';
import type { ImportSpecifier, Node, Program } from 'acorn';
import { simple } from 'acorn-walk';
import MagicString from 'magic-string';

/** No package of ours exports a variable that changes, so what is imported from one may be copied. */
const isOurs = (specifier: string): boolean => /^(\.|@tepui\/)/.test(specifier);

export const nameOf = (node: Identifier | Literal): string =>
  node.type === 'Identifier' ? node.name : String(node.raw);

/** The names that a declaration binds, or that an assignment stores to. */
function namesIn(pattern: Node): string[] {
  const names: string[] = [];
  // The walker's types lack the kinds that it makes up for identifiers in patterns.
  const visitors = { VariablePattern: ({ name }: Identifier) => names.push(name) } as object;
  (simple as (...args: unknown[]) => void)(pattern, visitors, undefined, undefined, 'Pattern');
  return names;
}

/** In any scope: a name that is only shadowed by one that changes is merely left as it is. */
export function reassignedNames(program: Program): Set<string> {
  const targets: Node[] = [];
  simple(program, {
    AssignmentExpression: ({ left }) => targets.push(left),
    UpdateExpression: ({ argument }) => targets.push(argument),
    ForInStatement: ({ left }) => left.type === 'VariableDeclaration' || targets.push(left),
    ForOfStatement: ({ left }) => left.type === 'VariableDeclaration' || targets.push(left),
  });
  return new Set(targets.flatMap(namesIn));
}

/** One import of each module, where esbuild has one for each source file, and a copy under each local name. */
function copiedImports(declarations: readonly ImportDeclaration[]): string {
  const modules = new Map<string, Map<string, string>>();
  const copies: string[] = [];
  for (const { source, specifiers } of declarations) {
    const bindings = modules.get(nameOf(source)) ?? new Map<string, string>();
    modules.set(nameOf(source), bindings);
    for (const { imported, local } of specifiers as ImportSpecifier[]) {
      const binding = bindings.get(nameOf(imported)) ?? `${local.name}$imported`;
      bindings.set(nameOf(imported), binding);
      copies.push(`const ${local.name} = ${binding};\n`);
    }
  }
  const imports = [...modules].map(
    ([source, bindings]) => `import { ${[...bindings].map((pair) => pair.join(' as ')).join(', ')} } from ${source};\n`,
  );
  return [...imports, ...copies].join('');
}

export function refuseChangingExports(locals: readonly string[], reassigned: ReadonlySet<string>): void {
  const changing = locals.find((name) => reassigned.has(name));
  if (changing) throw new Error(`'${changing}' is exported and assigned to, so importers would see a stale copy`);
}

function copiedExports({ specifiers }: ExportNamedDeclaration, reassigned: ReadonlySet<string>): string {
  const locals = [...new Set(specifiers.map(({ local }) => nameOf(local)))];
  refuseChangingExports(locals, reassigned);
  const list = specifiers.map(({ local, exported }) => `${nameOf(local)}$exported as ${nameOf(exported)}`);
  return `${locals.map((name) => `const ${name}$exported = ${name};\n`).join('')}export { ${list.join(', ')} };`;
}

/** `bundle` is an ES module as esbuild writes it, with no cycle among the modules that it imports. */
export function withConstantBindings(bundle: string): MagicString {
  const program = parse(bundle, { ecmaVersion: 'latest', sourceType: 'module' });
  const reassigned = reassignedNames(program);
  const isFixed = (pattern: Node): boolean => !namesIn(pattern).some((name) => reassigned.has(name));
  const text = new MagicString(bundle);
  const imports: ImportDeclaration[] = [];
  const top = program.body.at(0)?.start ?? 0;
  for (const statement of program.body) {
    const { type, start, end } = statement;
    if (type === 'ImportDeclaration') {
      const isNamed = statement.specifiers.every((specifier) => specifier.type === 'ImportSpecifier');
      if (!isNamed || !isOurs(String(statement.source.value))) continue;
      imports.push(statement);
      text.remove(start, end);
    } else if (type === 'ExportNamedDeclaration' && !statement.source && !statement.declaration) {
      text.update(start, end, copiedExports(statement, reassigned));
    } else if (type === 'VariableDeclaration' && statement.kind === 'var') {
      if (statement.declarations.every(({ id, init }) => init && isFixed(id))) text.update(start, start + 3, 'const');
    } else if (type === 'FunctionDeclaration' && isFixed(statement.id)) {
      // It was hoisted, so it moves to the top.
      text.remove(statement.id.start, statement.id.end);
      text.prependRight(start, `const ${statement.id.name} = `).appendLeft(end, ';\n');
      if (start > top) text.move(start, end, top);
    }
  }
  return text.appendLeft(top, copiedImports(imports));
}
