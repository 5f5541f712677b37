/**
 * Makes linked WGSL small. It renames, writes numbers in place of their names, and drops spaces and
 * zeros. It changes no arithmetic: the certificate's margins depend on that as it is written.
 */
import { childElems, parseSrcModule } from 'wesl';

const LOWER = [...'abcdefghijklmnopqrstuvwxyz'];
const UPPER = LOWER.map((letter) => letter.toUpperCase());
const DIGITS = [...'0123456789'];
const spell = (firsts, seconds) => [
  ...firsts,
  ...seconds.flatMap((second) => firsts.map((first) => first + second)),
];

/** No word of WGSL has either form, and a local name can never hide a global one. */
const LOCAL_NAMES = spell(LOWER, DIGITS);
const GLOBAL_NAMES = spell(UPPER, [...LOWER, ...UPPER, ...DIGITS]);

/** What may follow a dot without being a member of one of our structs. */
const BUILT_IN_MEMBER = /^([xyzw]{1,4}|[rgba]{1,4}|old_value|exchanged|fract|whole|exp)$/;
const STAGES = ['compute', 'vertex', 'fragment'];

/** Gives each key a name of its own from `names`, and the same one whenever it is asked again. */
function namer(names) {
  const given = new Map();
  return (key) => {
    if (!given.has(key)) given.set(key, names[given.size]);
    if (!given.get(key)) throw new Error(`WGSL has more than ${names.length} names of one kind.`);
    return given.get(key);
  };
}

/** A pipeline asks for entry points and overrides by name. */
const isPublic = ({ kind, attributes = [] }) =>
  kind === 'override' || attributes.some(({ attribute }) => STAGES.includes(attribute.name));

const nameOf = ({ name }) => (name?.decl ?? name)?.ident.originalName;

/**
 * Calls `found` with each name in a declaration, and its kind: `member`, `local` or `outer`.
 * The linker's own binding will not do: in `let size = size + 1` it takes both for the same thing.
 */
function findNames(declaration, found) {
  /** A local's scope starts after its statement, and a parameter's at the function's body. */
  const pending = [];
  const admit = (scope) =>
    pending.splice(0).forEach(({ ident }) => scope.set(ident.originalName, ident));

  function walk(element, outer) {
    const { kind, ident } = element;
    const scope = kind === 'block' || kind === 'for' ? new Map(outer) : outer;
    if (kind === 'block') admit(scope);
    if (kind === 'member') found(element.name, 'member', element.name.name);
    if (kind === 'component-member-expression')
      found(element.access, 'member', element.access.name);
    if (kind === 'decl' && !ident.isGlobal) {
      pending.push(element);
      found(element, 'local', ident);
    } else if (kind === 'decl' || kind === 'ref') {
      const local = scope.get(ident.originalName);
      found(element, local ? 'local' : 'outer', local ?? ident.originalName);
    }
    for (const child of element.attribute?.params ?? childElems(element)) walk(child, scope);
    if (kind === 'let' || kind === 'var' || kind === 'const') admit(scope);
  }
  walk(declaration, new Map());
}

/** Drops each space, unless the characters on its two sides would then read as one token. */
const squeeze = (code) =>
  code
    .replace(/(?<=(\S))\s+(?=(\S))/g, (_, before, after) =>
      /\w\w|([-+&|<>/])\1|[-+*/%&|^<>=!]=|->|\/\*|\*\//.test(before + after) ? ' ' : '',
    )
    .replace(/(?<![\w.])0(?=\.\d*[1-9])|(?<=\b\d+\.\d*?)0+\b|,(?=[)}])/g, '')
    .trim();

/**
 * Names the members of all structs. Types are not known here, so a name is shortened alike wherever
 * it appears, to the first letter that is free in every struct that has it.
 */
function nameMembers(declarations) {
  const structs = declarations
    .filter(({ kind }) => kind === 'struct')
    .map(({ members }) => members.map(({ name }) => name.name));
  const given = new Map();
  const shortOf = (name) => (BUILT_IN_MEMBER.test(name) ? name : given.get(name));
  for (const name of new Set(structs.flat())) {
    const taken = structs
      .filter((members) => members.includes(name))
      .flat()
      .map(shortOf);
    given.set(
      name,
      LOCAL_NAMES.find((short) => !taken.includes(short)),
    );
  }
  return shortOf;
}

const parse = (src) =>
  parseSrcModule({ modulePath: 'package::main', debugFilePath: 'main', src }).moduleElem.decls;

/** The number that a declaration only gives a name to, if any. */
const numberIn = (text) => /^const \w+ = (\d[\w.]*(?:e-\d+)?);$/.exec(text)?.[1];

/**
 * The short declarations of each of some linked modules without comments. A declaration has the
 * same text in every module that has it, so that the text can be stored once.
 */
export function shorten(modules) {
  const trees = modules.map(parse);
  const [globalName, memberName] = [namer(GLOBAL_NAMES), nameMembers(trees.flat())];

  function shortenDeclaration(declaration, code, outer) {
    const rename = { local: namer(LOCAL_NAMES), outer, member: memberName };
    const edits = [];
    findNames(declaration, ({ start, end }, kind, key) => {
      edits.push({ start, end, name: rename[kind](key) ?? key });
    });
    let text = '';
    let done = Math.min(declaration.start, declaration.attributes?.[0]?.start ?? Infinity);
    for (const { start, end, name } of edits.sort((a, b) => a.start - b.start)) {
      text += code.slice(done, start) + name;
      done = end;
    }
    return squeeze(text + code.slice(done, declaration.end));
  }

  return modules.map((code, n) => {
    const numberOf = ({ start, end }) => numberIn(code.slice(start, end));
    const globals = new Map(
      trees[n].filter((each) => !isPublic(each)).map((each) => [nameOf(each), each]),
    );
    const outer = (name) =>
      globals.has(name) ? (numberOf(globals.get(name)) ?? globalName(name)) : name;
    return trees[n]
      .filter((each) => !numberOf(each))
      .map((each) => shortenDeclaration(each, code, outer));
  });
}
