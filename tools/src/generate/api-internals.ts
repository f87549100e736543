/**
 * Finds where one package uses what another marks as internal. The type check cannot: it reads the source, which has
 * such names and members, while the published declarations do not.
 */
import { relative } from 'node:path';
import ts from 'typescript';

/** The build strips a declaration on the same test: the tag may stand anywhere in a comment before it. */
function isInternal(node: ts.Node): boolean {
  return node.getSourceFile().text.slice(node.pos, node.getStart()).includes('@internal');
}

function forEachNode(node: ts.Node, visit: (node: ts.Node) => void): void {
  visit(node);
  ts.forEachChild(node, (child) => forEachNode(child, visit));
}

/** The declarations that the tag on `node` hides. */
function declarationsOf(node: ts.Node): readonly ts.NamedDeclaration[] {
  if (ts.isVariableStatement(node)) return node.declarationList.declarations;
  if (ts.isExportDeclaration(node))
    return node.exportClause && ts.isNamedExports(node.exportClause) ? node.exportClause.elements : [];
  return ts.isDeclarationStatement(node) || ts.isClassElement(node) || ts.isTypeElement(node) || ts.isParameter(node)
    ? [node]
    : [];
}

/** A constructor goes by the name of its class. */
function nameOf(declaration: ts.NamedDeclaration): string | undefined {
  return (ts.isConstructorDeclaration(declaration) ? declaration.parent : declaration).name?.getText();
}

/** What an identifier uses, if it imports a name, calls a constructor, or reads, sets or unpacks a member. */
function usedBy(checker: ts.TypeChecker, name: ts.Identifier): readonly (ts.Node | undefined)[] {
  const { parent } = name;
  const member = (type: ts.Type | undefined) => type?.getNonNullableType().getProperty(name.text)?.declarations ?? [];
  if (ts.isNewExpression(parent)) return [checker.getResolvedSignature(parent)?.declaration];
  if (ts.isBindingElement(parent)) return member(checker.getTypeAtLocation(parent.parent));
  if (ts.isObjectLiteralExpression(parent.parent)) {
    return ts.isObjectLiteralElement(parent) && parent.name === name
      ? member(checker.getContextualType(parent.parent))
      : [];
  }
  if (!ts.isPropertyAccessExpression(parent) && !ts.isImportSpecifier(parent) && !ts.isExportSpecifier(parent))
    return [];

  const declarations: ts.Node[] = [];
  let symbol = checker.getSymbolAtLocation(name);
  while (symbol) {
    declarations.push(...(symbol.declarations ?? []));
    symbol = symbol.flags & ts.SymbolFlags.Alias ? checker.getImmediateAliasedSymbol(symbol) : undefined;
  }
  return declarations;
}

/** One message for each use. `folders` are those of the packages, and `program` holds their source. */
export function findInternalsInUse(program: ts.Program, folders: readonly string[]): string[] {
  const checker = program.getTypeChecker();
  const folderOf = ({ fileName }: ts.SourceFile) =>
    fileName.includes('/node_modules/') ? undefined : folders.find((folder) => fileName.startsWith(`${folder}/`));
  const sources = program.getSourceFiles().filter(folderOf);

  const internals = new Set<ts.NamedDeclaration>();
  for (const source of sources.filter(({ text }) => text.includes('@internal'))) {
    forEachNode(source, (node) => {
      for (const declaration of declarationsOf(node)) if (isInternal(node)) internals.add(declaration);
    });
  }
  // Resolving a name is what takes time, so only those that are spelt like an internal one are resolved.
  const names = new Set([...internals].map(nameOf));

  const uses: string[] = [];
  for (const source of sources) {
    const isForeign = (node: ts.Node | undefined) =>
      node && internals.has(node as ts.NamedDeclaration) && folderOf(node.getSourceFile()) !== folderOf(source);
    forEachNode(source, (node) => {
      if (!ts.isIdentifier(node) || !names.has(node.text) || !usedBy(checker, node).some(isForeign)) return;
      const { line } = source.getLineAndCharacterOfPosition(node.getStart());
      uses.push(`${relative('.', source.fileName)}:${line + 1} uses '${node.text}', which is internal to its package`);
    });
  }
  return uses;
}
