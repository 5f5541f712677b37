/** The public contract as plain data. The types, the manifest and the reference are made from it. */
import { build } from 'esbuild';
import { allMembers, commentOf, declarationsOf, tagsOf, ts } from './declarations.mjs';

const { outputFiles } = await build({
  stdin: {
    contents:
      "export * from './tables.ts'; export { attributeName } from '../scene/attributes.ts';",
    resolveDir: 'src/element',
  },
  bundle: true,
  format: 'esm',
  write: false,
});
const { attributeName, ...tables } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

const describe = (node) => ({
  name: node.name.text,
  type: node.type.getText(),
  description: commentOf(node),
});

/** The strings of a union type, or of the alias for one. */
function wordsOf(type) {
  const union = declarationsOf(type.getText())[0]?.type ?? type;
  return (union.types ?? []).flatMap(({ literal }) => literal?.text ?? []);
}

/** The fields of one of the interfaces in `src/scene`. */
export const fieldsOf = (name) =>
  allMembers(declarationsOf(name)[0]).map((field) => ({
    ...describe(field),
    words: wordsOf(field.type),
  }));

export const descriptionOf = (name) => commentOf(declarationsOf(name)[0]);

function attributeOf(getter, setter, table) {
  const property = describe(getter);
  const isFlag = property.type === 'boolean';
  const { fallback = '', expected = '' } = table[property.name] ?? {};
  return {
    ...property,
    attribute: attributeName(property.name),
    input: setter.parameters[0].type.getText(),
    isFlag,
    fallback,
    words: /^one of (.*)/.exec(expected)?.[1].split(', ') ?? [],
    range: /^a (?:whole )?number from (.*)/.exec(expected)?.[1],
  };
}

const methodOf = (method) => ({
  ...describe(method),
  parameters: method.parameters.map((parameter) => ({
    name: parameter.name.text,
    type: parameter.type.getText(),
    optional: Boolean(parameter.questionToken),
    fallback: defaultOf(method, parameter),
  })),
});

/** A declaration has lost its parameters' defaults, so they are read from the source. */
function defaultOf(method, parameter) {
  const source = ts.sys.readFile(method.getSourceFile().fileName);
  const pattern = `\\b${method.name.text}\\([^)]*\\b${parameter.name.text}\\b[^=,)]*= ([^,)]+)`;
  return new RegExp(pattern).exec(source)?.[1];
}

function elementOf(tag, name, table, events = []) {
  const declarations = declarationsOf(name);
  const theClass = declarations.find(ts.isClassDeclaration);
  const members = declarations.flatMap(allMembers);
  const setterOf = ({ name }) =>
    members.find((member) => ts.isSetAccessor(member) && member.name.text === name.text);
  const getters = members.filter(ts.isGetAccessor);
  return {
    tag,
    name,
    table,
    description: commentOf(theClass),
    attributes: getters.filter(setterOf).map((each) => attributeOf(each, setterOf(each), table)),
    getters: getters.filter((each) => !setterOf(each)).map(describe),
    methods: members.filter(ts.isMethodDeclaration).map(methodOf),
    events,
    slots: tagsOf(theClass, 'slot'),
    cssParts: tagsOf(theClass, 'csspart'),
    cssProperties: tagsOf(theClass, 'cssprop'),
  };
}

export const SIM = elementOf('cloth-sim', 'ClothSim', tables.SIM, fieldsOf('EventDetails'));
export const PIECE = elementOf('cloth-piece', 'ClothPiece', tables.PIECE);
export const PANEL = elementOf('cloth-panel', 'ClothPanel', tables.PANEL);
export const PIN = elementOf('cloth-pin', 'ClothPin', tables.PIN);
export const COLLIDER = elementOf('cloth-collider', 'ClothCollider', tables.COLLIDER);
export const ELEMENTS = [SIM, PIECE, PANEL, PIN, COLLIDER];

/** The attributes of an element, less those that `<cloth-sim>` has because it can be a piece. */
export const ownAttributes = (element) =>
  element.attributes.filter(({ name }) => element !== SIM || !(name in PIECE.table));
