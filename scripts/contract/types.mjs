/** Writes the declaration file of the elements. Nothing of Lit's shows in it. */
import { exportsOf, withoutLinks } from './declarations.mjs';
import { ELEMENTS, ownAttributes, PIECE, SIM } from './model.mjs';
import { KEYWORD, reachable, typeOfInput } from './print.mjs';

const EXPORTED = [...ELEMENTS.map(({ name }) => name), ...exportsOf('src/index.ts')];

function attributesOf(element) {
  const lines = ownAttributes(element).map(
    (each) => `/** ${each.description} */\n'${each.attribute}'?: ${typeOfInput(each)};`,
  );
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

${reachable(EXPORTED)}

declare global {
  interface HTMLElementTagNameMap {
    ${ELEMENTS.map(({ tag, name }) => `'${tag}': ${name};`).join('\n')}
  }
}

${KEYWORD}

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
