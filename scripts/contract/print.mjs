/** Prints the source's declarations, for the package's declaration files. */
import { declarationsOf, ownMembers, ts } from './declarations.mjs';

export const KEYWORD = `/** One of \`Word\`, which an editor suggests. Any string is taken, since letter case is ignored. */
type Keyword<Word> = Word | (string & {}) | null | undefined;`;

/** What an attribute of the model may be set to. */
export const typeOfInput = ({ input, words }) =>
  words.length > 0 ? `Keyword<'${words.join("' | '")}'>` : input;

export const withComment = (node, text = node.getText()) =>
  [node.jsDoc?.at(-1).getText() ?? [], text].flat().join('\n');

/** A class is printed as a custom element. */
export function print(declaration, exported) {
  const name = declaration.name.text;
  if (ts.isClassDeclaration(declaration)) {
    const members = ownMembers(declaration).map((member) => withComment(member));
    const body = `export declare class ${name} extends HTMLElement {\n${members.join('\n')}\n}`;
    return withComment(declaration, body);
  }
  const text = declaration.getText().replace(/^export /, '');
  return withComment(declaration, exported.includes(name) ? `export ${text}` : text);
}

/** What is `exported`, and every type of ours that it mentions. */
export function reachable(exported, printOne = (declaration) => print(declaration, exported)) {
  const names = new Set(exported);
  const printed = [];
  for (const name of names) {
    for (const text of declarationsOf(name).map((declaration) => printOne(declaration))) {
      printed.push(text);
      for (const word of text.replace(/\/\*[^]*?\*\//g, '').match(/\b[A-Z]\w+/g)) names.add(word);
    }
  }
  return printed.join('\n\n');
}
