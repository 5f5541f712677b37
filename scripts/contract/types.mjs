/** Writes the package's one declaration file. It imports nothing, so nothing of Lit's shows in it. */
import { declarationsOf, EXPORTED_TYPES, ownMembers, ts, withoutLinks } from './declarations.mjs';
import { ELEMENTS, ownAttributes, PIECE, SIM } from './model.mjs';

const EXPORTED = [...ELEMENTS.map(({ name }) => name), ...EXPORTED_TYPES];

const withComment = (node, text = node.getText()) =>
  [node.jsDoc?.at(-1).getText() ?? [], text].flat().join('\n');

function print(declaration) {
  const name = declaration.name.text;
  if (ts.isClassDeclaration(declaration)) {
    const members = ownMembers(declaration).map((member) => withComment(member));
    const body = `export declare class ${name} extends HTMLElement {\n${members.join('\n')}\n}`;
    return withComment(declaration, body);
  }
  const text = declaration.getText().replace(/^export /, '');
  return withComment(declaration, EXPORTED.includes(name) ? `export ${text}` : text);
}

/** What is exported, and every type of ours that it mentions. */
function reachable() {
  const names = new Set(EXPORTED);
  const printed = [];
  for (const name of names) {
    for (const text of declarationsOf(name).map(print)) {
      printed.push(text);
      for (const word of text.replace(/\/\*[^]*?\*\//g, '').match(/\b[A-Z]\w+/g)) names.add(word);
    }
  }
  return printed.join('\n\n');
}

function attributesOf(element) {
  const lines = ownAttributes(element).map(({ attribute, description, input, words }) => {
    const type = words.length > 0 ? `Keyword<'${words.join("' | '")}'>` : input;
    return `/** ${description} */\n'${attribute}'?: ${type};`;
  });
  const base = element === SIM ? ` extends ${PIECE.name}Attributes` : '';
  return `export interface ${element.name}Attributes${base} {\n${lines.join('\n')}\n}`;
}

const handlers = SIM.events.map(
  ({ name, description }) =>
    `/** ${description} */\non${name}?: (event: ClothSimEventMap['${name}'] & { currentTarget: ClothSim }) => void;`,
);

/** React keeps these names for its own events, and never calls them for a custom element. */
const reserved = ['Load', 'Error', 'Progress'].map(
  (name) =>
    `/** @deprecated React never calls this on a custom element. Use \`on${name.toLowerCase()}\`. */\non${name}?: never;`,
);

const props = (element) =>
  `Props<${element.name}, ${element.name}Attributes>${element === SIM ? ' & Handlers' : ''}`;

export const types = () =>
  withoutLinks(`// @ts-ignore: a page need not have React.
import type { DetailedHTMLProps, HTMLAttributes } from 'react';

${reachable()}

declare global {
  interface HTMLElementTagNameMap {
    ${ELEMENTS.map(({ tag, name }) => `'${tag}': ${name};`).join('\n')}
  }
}

/** One of \`Word\`, which an editor suggests. Any string is taken, since letter case is ignored. */
type Keyword<Word> = Word | (string & {}) | null | undefined;

${ELEMENTS.map(attributesOf).join('\n\n')}

interface Handlers {
  ${[...handlers, ...reserved].join('\n')}
}

type CamelCase<Name> = Name extends \`\${infer First}-\${infer Rest}\`
  ? \`\${First}\${Capitalize<CamelCase<Rest>>}\`
  : Name;

/** Each attribute by its own name or by its property's, and the props of any HTML element. */
type Props<Element, Attributes> = Attributes & {
  [Name in keyof Attributes as CamelCase<Name>]: Attributes[Name];
} & Omit<DetailedHTMLProps<HTMLAttributes<Element>, Element>, keyof Attributes>;

// @ts-ignore: a page need not have React.
declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      ${ELEMENTS.map((element) => `'${element.tag}': ${props(element)};`).join('\n')}
    }
  }
}

// Without this, a declaration file exports all that it declares.
export {};
`);
