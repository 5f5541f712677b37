/** The source's classes, interfaces and type aliases, as `tsc` would declare them. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

// `import` would first scan all of it for names to export.
export const ts = createRequire(import.meta.url)('typescript');

const FILES = [
  'src/index.ts',
  'src/engine/index.ts',
  'src/engine/api.ts',
  'src/element/cloth-sim.ts',
  'src/element/parts.ts',
  'src/scene/properties.ts',
  'src/scene/errors.ts',
  'src/scene/protocol.ts',
  'src/scene/reports.ts',
];

/** TypeScript would take it for the comment of the first declaration. */
const FILE_COMMENT = /^\/\*\*((?!\*\/)[^])*\*\/\n\n/;

function statementsOf(fileName) {
  const source = readFileSync(fileName, 'utf8').replace(FILE_COMMENT, '');
  const { outputText } = ts.transpileDeclaration(source, { fileName });
  return ts.createSourceFile(fileName, outputText, ts.ScriptTarget.Latest, true).statements;
}

const statements = FILES.flatMap((file) => [...statementsOf(file)]);

/** A class and an interface may share a name. */
export const declarationsOf = (name) => statements.filter((each) => each.name?.text === name);

/** The names of the types and functions that an entry point exports. */
export const exportsOf = (fileName) =>
  statements
    .filter((each) => each.getSourceFile().fileName === fileName)
    .flatMap((each) => {
      if (ts.isFunctionDeclaration(each)) return [each];
      return ts.isExportDeclaration(each) && each.isTypeOnly ? each.exportClause.elements : [];
    })
    .map(({ name }) => name.text);

const { ModifierFlags } = ts;
const HIDDEN =
  ModifierFlags.NonPublicAccessibilityModifier | ModifierFlags.Static | ModifierFlags.Override;
const isPublic = (member) =>
  member.name &&
  ts.isIdentifier(member.name) &&
  !member.name.text.endsWith('Callback') &&
  !(ts.getCombinedModifierFlags(member) & HIDDEN);

/** The members of a class or an interface that a page may use. */
export const ownMembers = (declaration) => declaration.members.filter(isPublic);

/** The same, with those of the interfaces that it extends. */
export function allMembers(declaration) {
  const bases = ts.isInterfaceDeclaration(declaration) ? declaration.heritageClauses : [];
  const inherited = (bases ?? [])
    .flatMap(({ types }) => types.flatMap(({ expression }) => declarationsOf(expression.text)))
    .flatMap(allMembers);
  return [...inherited, ...ownMembers(declaration)];
}

const oneLine = (comment) => (ts.getTextOfJSDocComment(comment) ?? '').replace(/\s*\n\s*/g, ' ');

/** A node's doc comment, in Markdown. */
export const commentOf = (node) => oneLine(node.jsDoc?.at(-1).comment);

/** The tags of a node that have the form `@tag name - description`. */
export const tagsOf = (node, tag) =>
  (node.jsDoc?.at(-1).tags ?? [])
    .filter(({ tagName }) => tagName.text === tag)
    .map(({ comment }) => /^(\S*?) ?- (.*)/.exec(oneLine(comment)))
    .map(([, name, description]) => ({ name, description }));

/** Outside `docs`, a link to one of its pages would lead nowhere. */
export const withoutLinks = (markdown) =>
  markdown.replace(/\[([^[\]]+)\]\([\w-]+\.md[^)]*\)/g, '$1');
