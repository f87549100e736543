/**
 * Finds the types that a stable entry mentions and no stable entry exports. A user could not name such a type, and yet
 * the promise would cover it. It reads declaration files, in which all that is written is part of the interface.
 */
import { relative } from 'node:path';
import ts from 'typescript';

/** The name of the type that a node refers to. A `typeof` is none: it describes a table, which users need not name. */
function referenceIn(node: ts.Node): ts.Node | undefined {
  if (ts.isTypeReferenceNode(node)) return node.typeName;
  if (ts.isExpressionWithTypeArguments(node)) return node.expression;
  return ts.isImportTypeNode(node) ? node.qualifier : undefined;
}

/** Whether a module of ours declares it, and not a dependency or a signature, as with a type parameter. */
function isOurs(declaration: ts.Declaration): boolean {
  const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
  return ts.isSourceFile(statement.parent) && !statement.parent.fileName.includes('/node_modules/');
}

/** One message for each leaked type. `entries` are the declaration files of the stable entries. */
export function findLeakedTypes(program: ts.Program, entries: readonly string[]): string[] {
  const checker = program.getTypeChecker();
  const resolve = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const reached = new Set(
    entries.flatMap((entry) => {
      const source = program.getSourceFile(entry);
      const module = source && checker.getSymbolAtLocation(source);
      if (!module) throw new Error(`${entry} is no module`);
      return checker.getExportsOfModule(module).map(resolve);
    }),
  );

  const leaks: string[] = [];
  // The set grows as the loop goes, so that what a leaked type mentions is reported in the same run.
  for (const user of reached) {
    const visit = (node: ts.Node): void => {
      ts.forEachChild(node, visit);
      const reference = referenceIn(node);
      if (!reference) return;
      const found = checker.getSymbolAtLocation(reference);
      const symbol = found && resolve(found);
      const declaration = symbol?.declarations?.[0];
      if (!declaration) leaks.push(`'${user.name}' mentions '${reference.getText()}', which is not published`);
      else if (isOurs(declaration) && !reached.has(symbol)) {
        reached.add(symbol);
        const file = relative('.', declaration.getSourceFile().fileName);
        leaks.push(`'${user.name}' mentions '${symbol.name}' of ${file}, which no stable entry exports`);
      }
    };
    user.declarations?.forEach(visit);
  }
  return leaks;
}
