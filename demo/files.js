/** The user's own files. They never leave the page. */

const MESH = /\.(glb|gltf|obj)$/i;
/** How each kind of file names the files beside it: the text before a name, and the name. */
const REFERENCES = {
  obj: /^(\s*mtllib\s+)(.*\S)/gm,
  mtl: /^(\s*(?:map_\w+|bump|norm)\s+)(.*\S)/gim,
  gltf: /("uri"\s*:\s*")((?!data:)[^"]*)/g,
};

/** What stands before `name` in `reference`, without its folders, or `undefined` for another name. */
function optionsBefore(reference, name) {
  const written = [name, encodeURI(name)].find((form) =>
    reference.toLowerCase().endsWith(form.toLowerCase()),
  );
  const before = written && reference.slice(0, -written.length);
  return written && /(^|[\s/\\])$/.test(before) ? before.replace(/\S*$/, '') : undefined;
}

/** A `blob:` address has no files beside it, so their names are replaced by addresses of their own. */
async function addressOf(file, others, made) {
  const pattern = REFERENCES[file.name.split('.').at(-1).toLowerCase()];
  let blob = file;
  if (pattern && others.length > 0) {
    const addresses = await Promise.all(
      others.map((other) => addressOf(other, others.filter(isPicture), made)),
    );
    const relink = (whole, lead, reference) => {
      const options = others.map(({ name }) => optionsBefore(reference, name));
      const n = options.findIndex((found) => found !== undefined);
      return n < 0 ? whole : lead + options[n] + addresses[n];
    };
    blob = new Blob([(await file.text()).replace(pattern, relink)]);
  }
  made.push(URL.createObjectURL(blob));
  return made.at(-1);
}

const isPicture = ({ name }) => /\.(png|jpe?g|webp|avif|gif|bmp)$/i.test(name);

/** The first mesh among `files`, with those that it names. `release` frees their addresses. */
export async function open(files) {
  const file = files.find(({ name }) => MESH.test(name)) ?? files[0];
  const made = [];
  const others = files.filter((other) => other !== file && !MESH.test(other.name));
  return {
    name: file.name,
    address: await addressOf(file, others, made),
    release: () => made.forEach((address) => URL.revokeObjectURL(address)),
  };
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
