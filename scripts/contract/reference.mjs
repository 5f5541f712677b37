/** Fills the tables of `docs/api.md`. With `--check`, it fails if they are out of date. */
import { readFile, writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import { descriptionOf, ELEMENTS, fieldsOf, ownAttributes, SIM } from './model.mjs';

const FILE = 'docs/api.md';

const code = (text) => `\`${text}\``;

function meaning({ description, words, range }) {
  const values = range ?? words.map(code).join(', ');
  return values ? `${description} Values: ${values}.`.trim() : description;
}

const table = (headings, rows) =>
  [headings, headings.map(() => '-'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

const attributes = (element) =>
  table(
    ['Attribute', 'Default', 'Meaning'],
    ownAttributes(element).map((each) => [
      code(each.attribute),
      each.isFlag ? 'off' : each.fallback && code(each.fallback),
      meaning(each),
    ]),
  );

function signature({ name, parameters }) {
  const list = parameters.map(({ name, type, optional, fallback }) =>
    fallback ? `${name} = ${fallback}` : `${name}${optional ? '?' : ''}: ${type}`,
  );
  return `${name}(${list.join(', ')})`;
}

const members = ({ getters, methods }) =>
  table(
    ['Member', 'Result', 'Meaning'],
    [
      ...getters.map(({ name, type, description }) => [code(name), code(type), description]),
      ...methods.map((method) => [code(signature(method)), code(method.type), method.description]),
    ],
  );

const events = (element) =>
  table(
    ['Event', '`detail`', 'When'],
    element.events.map(({ name, type, description }) => [
      code(name),
      `[${code(type)}](#${type.toLowerCase()})`,
      description,
    ]),
  );

const styling = ({ slots, cssParts, cssProperties }) =>
  table(
    ['Name', 'Meaning'],
    [
      ...slots.map(({ name, description }) => [code(`slot="${name}"`), description]),
      ...cssParts.map(({ name, description }) => [code(`::part(${name})`), description]),
      ...cssProperties.map(({ name, description }) => [code(name), description]),
    ],
  );

function record(name) {
  const rows = fieldsOf(name).map((field) => [
    code(field.name),
    code(field.words.length > 0 ? 'string' : field.type.replace(/\s+/g, ' ')),
    meaning(field),
  ]);
  return [`### ${name}`, descriptionOf(name), table(['Field', 'Type', 'Meaning'], rows)].join(
    '\n\n',
  );
}

const SECTIONS = {
  ...Object.fromEntries(ELEMENTS.map((element) => [element.tag, attributes(element)])),
  members: members(SIM),
  events: events(SIM),
  styling: styling(SIM),
  types: [...SIM.events.map(({ type }) => type), 'SnapshotOptions', 'Snapshot', 'ExportOptions']
    .map(record)
    .join('\n\n'),
};

const before = await readFile(FILE, 'utf8');
let text = before;
for (const [name, section] of Object.entries(SECTIONS)) {
  const place = new RegExp(`(?<=<!-- generated: ${name} -->)[^]*?(?=<!-- end -->)`);
  if (!place.test(text)) throw new Error(`${FILE} has no place for "${name}".`);
  text = text.replace(place, () => `\n\n${section}\n\n`);
}
const after = await format(text, { ...(await resolveConfig(FILE)), filepath: FILE });

if (!process.argv.includes('--check')) await writeFile(FILE, after);
else if (after !== before) {
  console.error(`${FILE} is not what the source says. Run "npm run docs".`);
  process.exitCode = 1;
}
