/** Writes the declaration file of `cloth-sim/engine`. It needs none of the DOM's types. */
import { exportsOf, withoutLinks } from './declarations.mjs';
import { COLLIDER, PANEL, PIECE, PIN, SIM } from './model.mjs';
import { KEYWORD, print, reachable, typeOfInput, withComment } from './print.mjs';

const EXPORTED = exportsOf('src/engine/index.ts');

const DESCRIPTIONS = {
  SceneDescription: SIM,
  PieceDescription: PIECE,
  PanelDescription: PANEL,
  PinDescription: PIN,
  ColliderDescription: COLLIDER,
};

/** A description has its own members, and then the other properties of its element. */
function printDescription(declaration) {
  const name = declaration.name.text;
  if (!Object.hasOwn(DESCRIPTIONS, name)) return print(declaration, EXPORTED);
  const own = declaration.members;
  const inherited = DESCRIPTIONS[name].attributes
    .filter((attribute) => !own.some((member) => member.name.text === attribute.name))
    .map((each) => `/** ${each.description} */\n${each.name}?: ${typeOfInput(each)};`);
  const members = [...own.map((member) => withComment(member)), ...inherited];
  return withComment(declaration, `export interface ${name} {\n${members.join('\n')}\n}`);
}

export const engineTypes = () =>
  withoutLinks(`${reachable(EXPORTED, printDescription)}

${KEYWORD}

// Without this, a declaration file exports all that it declares.
export {};
`);
