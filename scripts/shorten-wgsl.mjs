/**
 * Makes linked WGSL small. It renames, writes numbers in place of their names, and drops spaces and
 * zeros. It changes no arithmetic: the certificate's margins depend on that as it is written.
 */
import { childElems, parseSrcModule } from 'wesl';

/** No word of WGSL has either form, and a local name can never hide a global one. */
export const localName = (n) => String.fromCharCode(97 + (n % 26)) + (Math.floor(n / 26) || '');
export const globalName = (n) =>
  String.fromCharCode(65 + (n % 26)) + Math.floor(n / 26).toString(36);

/** What may follow a dot without being a member of one of our structs. */
const BUILT_IN_MEMBER = /^([xyzw]{1,4}|[rgba]{1,4}|old_value|exchanged|fract|whole|exp)$/;
const STAGES = ['compute', 'vertex', 'fragment'];

/** Numbers each key as it first appears, and gives it the same number whenever it is asked again. */
function numberer() {
  const given = new Map();
  return (key) => given.get(key) ?? given.set(key, given.size).get(key);
}

/** A pipeline asks for entry points and overrides by name. Directives and assertions have none. */
const isPublic = ({ kind, attributes = [] }) =>
  ['override', 'directive', 'assert'].includes(kind) ||
  attributes.some(({ attribute }) => STAGES.includes(attribute.name));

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
    .replace('<storage,read>', '<storage>')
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
    let n = 0;
    while (taken.includes(localName(n))) n++;
    given.set(name, localName(n));
  }
  return shortOf;
}

const parse = (src) =>
  parseSrcModule({ modulePath: 'package::main', debugFilePath: 'main', src }).moduleElem.decls;

/** The number that a declaration only gives a name to, if any. */
const numberIn = (text) => /^const \w+ = (\d[\w.]*(?:e-\d+)?);$/.exec(text)?.[1];

/** A declaration's text, with each name replaced by the function in `rename` for its kind. */
function renamed(declaration, code, rename) {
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

/** Until all declarations are known, these stand for one's own name and for that of another. */
const [SELF, OTHER] = ['SELF', /\bOTHER(\d+)/g];

/** Adds to `texts` a module's public declarations and all that they need. Returns the former's indices. */
function collect(code, tree, texts, member) {
  const globals = new Map(
    tree.filter((each) => !isPublic(each)).map((each) => [nameOf(each), each]),
  );
  const indices = new Map();

  function add(declaration) {
    if (indices.has(declaration)) return indices.get(declaration);
    const outer = (name) => {
      const other = globals.get(name);
      if (!other && /^[A-Z]/.test(name))
        throw new Error(`${name} is not declared, or is public and must start in lower case.`);
      if (!other) return name;
      if (other === declaration) return SELF;
      return numberIn(code.slice(other.start, other.end)) ?? `OTHER${add(other)}`;
    };
    const numberOf = numberer();
    let text = renamed(declaration, code, {
      local: (key) => localName(numberOf(key)),
      outer,
      member,
    });
    // Two variables are two, however alike. A binding's name is also what its buffer is passed by.
    if (declaration.kind === 'gvar') text += `//${nameOf(declaration)}`;
    if (!texts.includes(text)) texts.push(text);
    return indices.set(declaration, texts.indexOf(text)).get(declaration);
  }
  return tree.filter(isPublic).map(add);
}

/**
 * Shortens linked modules that have no comments into one list of `declarations`, in which the nth
 * is called `globalName(n)` and none appears twice. A module is its `roots` and all that they name.
 */
export function shorten(modules) {
  const [trees, texts] = [modules.map(parse), []];
  const member = nameMembers(trees.flat());
  const roots = modules.map((code, n) => collect(code, trees[n], texts, member));
  // Sorting puts like beside like, where gzip finds it.
  const shapes = texts.map((text) => text.replace(OTHER, ''));
  const order = [...texts.keys()].sort((a, b) => (shapes[a] > shapes[b]) - (shapes[a] < shapes[b]));
  const nameAt = (index) => globalName(order.indexOf(Number(index)));
  return {
    declarations: order.map((index) =>
      texts[index].replace(SELF, nameAt(index)).replace(OTHER, (_, other) => nameAt(other)),
    ),
    roots: roots.map((indices) => indices.map(nameAt)),
  };
}
