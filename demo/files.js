/**
 * The user's own files, which never leave the page. A scene's file has the `name` that it is saved under, the
 * `address` that the element reads, and the address to `download` it from, which differs if it names other files.
 */

const MODELS = [/\.(glb|gltf|obj)$/i, /\.json$/i];
const kindOf = (path) => path.split('.').at(-1).toLowerCase();
const partsOf = (path) => path.toLowerCase().split(/[/\\]/).reverse();

/** Each calls `relink` for the files that one kind of file names, and gives its text with the results in their places. */
const RELINKERS = {
  obj: (text, relink) =>
    text.replace(
      /^([ \t]*mtllib[ \t]+)(.*\S)/gm,
      (_, lead, names) =>
        lead +
        names
          .split(/(?<=\.mtl)\s+/i)
          .map(relink)
          .join(' '),
    ),
  mtl: (text, relink) =>
    text.replace(
      /^([ \t]*(?:map_\w+|bump|norm)[ \t]+(?:-\w+(?:[ \t]+(?:on|off|[-+.\d]+|[rgbmlz]))+[ \t]+)*)(.*\S)/gim,
      (_, lead, name) => lead + relink(name),
    ),
  gltf: (text, relink) =>
    text.replace(
      /("uri"\s*:\s*)("(?!data:)[^"]*")/g,
      (_, lead, uri) => lead + JSON.stringify(relink(JSON.parse(uri))),
    ),
};

/** The files of a file input, each with its `path`. */
export const chosenIn = ({ files }) =>
  [...files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));

async function filesUnder(entry) {
  const call = (read) => new Promise((resolve, reject) => read(resolve, reject));
  if (entry.isFile) return [{ file: await call(entry.file.bind(entry)), path: entry.fullPath }];
  const [reader, found] = [entry.createReader(), []];
  // A reader gives a folder's entries in batches.
  for (let batch; (batch = await call(reader.readEntries.bind(reader))).length > 0;)
    found.push(...(await Promise.all(batch.map(filesUnder))).flat());
  return found;
}

/** Likewise for a drop, with all that its folders hold. */
export async function droppedIn({ items }) {
  const reading = [...items]
    .filter(({ kind }) => kind === 'file')
    .map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesUnder(entry) : [{ file, path: file.name }];
    });
  return (await Promise.all(reading)).flat();
}

/** The one of `given` whose path ends most like that of the `reference` in the file at `path`. */
function find(reference, path, given) {
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  const scores = given.map((other) => {
    const [wanted, found] = [folder + reference, other.path].map(partsOf);
    const isAlike = (part, n) =>
      [found[n], encodeURI(found[n])].some((each) => each?.toLowerCase() === part);
    return [...wanted.map(isAlike), false].indexOf(false);
  });
  const best = Math.max(0, ...scores);
  return best > 0 ? given[scores.indexOf(best)] : undefined;
}

/** A name that needs no escaping anywhere, and is not yet `taken`. */
function freeName(name, taken) {
  const plain = name.replace(/[^\p{L}\p{N}.-]+/gu, '_');
  let free = plain;
  for (let n = 2; taken.has(free.toLowerCase()); n++) free = plain.replace(/(\.\w+)?$/, `-${n}$1`);
  taken.add(free.toLowerCase());
  return free;
}

/**
 * One of the `given` files and those that it names, with the first first. A `blob:` address has no files beside it, and
 * a download has no folders, so references are rewritten for each. The names of the `others` stay free.
 */
export async function linkFiles(first, given, others) {
  const taken = new Set(['index.html', ...others.map(({ name }) => name.toLowerCase())]);
  const linked = new Map();
  async function link(source) {
    if (linked.has(source)) return;
    const { path } = source;
    const own = { name: freeName(source.file.name, taken) };
    linked.set(source, own);
    // A copy, since a file can no longer be read once it has been saved again or moved.
    const file = new Blob([await source.file.arrayBuffer()], { type: source.file.type });
    const relink = RELINKERS[kindOf(path)];
    const [text, named] = [relink && (await file.text()), new Map()];
    relink?.(text, (reference) => (named.set(reference, find(reference, path, given)), ''));
    const found = [...named.values()].filter(Boolean);
    for (const other of found) await link(other);
    const addressWith = (key) =>
      URL.createObjectURL(
        found.length > 0
          ? new Blob([
              relink(text, (reference) => linked.get(named.get(reference))?.[key] ?? reference),
            ])
          : file,
      );
    Object.assign(own, { address: addressWith('address'), download: addressWith('name') });
  }
  await link(first);
  return [...linked.values()];
}

/** The `model` among the files, and how many `others` there are that could have been it. */
export function modelAmong(given) {
  const visible = given.filter(({ file }) => !file.name.startsWith('.'));
  const kinds = MODELS.map((pattern) => visible.filter(({ path }) => pattern.test(path)));
  const [model, ...others] = kinds.find(({ length }) => length > 0) ?? given;
  // A single file of another kind is left to the element, which knows files by their contents.
  if (!model || (others.length > 0 && kinds.flat().length === 0))
    throw new Error('There is no GLB, glTF or OBJ file among these, and no sewing pattern.');
  return { model, others: others.length };
}

export function release(files) {
  for (const { address, download = address } of files)
    [address, download].forEach(URL.revokeObjectURL);
}
