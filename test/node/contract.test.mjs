import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import Ajv from 'ajv';
import { ELEMENTS, SIM } from '../../scripts/contract/model.mjs';
import { filesIn } from '../../scripts/fingerprint.mjs';
import { BUNDLED } from '../../scripts/notices.mjs';

const read = (file) => readFileSync(file, 'utf8');
const manifest = JSON.parse(read('dist/custom-elements.json'));
const built = await import('../../dist/cloth-sim.js');

test('importing on a server gives the classes, and leaves no DOM behind', () => {
  assert.deepEqual(Object.keys(built), [
    'ClothCollider',
    'ClothPanel',
    'ClothPiece',
    'ClothPin',
    'ClothSim',
  ]);
  for (const name of ['HTMLElement', 'customElements', 'document', 'window']) {
    assert.equal(globalThis[name], undefined, name);
  }
});

test('the manifest follows its schema', () => {
  const ajv = new Ajv();
  const schema = JSON.parse(read('node_modules/custom-elements-manifest/schema.json'));
  assert.ok(ajv.validate(schema, manifest), ajv.errorsText());
});

test('the manifest lists exactly the attributes that the built elements observe', () => {
  const [{ declarations }] = manifest.modules;
  assert.equal(declarations.length, 5);
  for (const { name, attributes, members } of declarations) {
    const listed = attributes.map((attribute) => attribute.name);
    // Pins follow a collider by its `id`, which is HTML's own attribute.
    if (name === 'ClothCollider') listed.push('id');
    assert.deepEqual(listed.sort(), built[name].observedAttributes.sort(), name);
    for (const member of members) assert.ok(member.name in built[name].prototype, member.name);
  }
});

test('every attribute, method and event is documented', () => {
  const documented = ELEMENTS.flatMap((each) => [
    each,
    each.attributes,
    each.getters,
    each.methods,
  ]);
  const bare = [...documented, SIM.events].flat().filter(({ description }) => !description);
  assert.deepEqual(
    bare.map(({ name }) => name),
    [],
  );
});

test('every library that the source imports has its notice', () => {
  const source = filesIn('src', 'workers').map(read).join('\n');
  const imported = source.match(/(?<=(?:from |import\()')(?:@[\w-]+\/)?\w[\w-]*(?=['/])/g);
  const libraries = new Set(imported.filter((name) => !name.endsWith('-source')));
  assert.ok(libraries.has('lit'));
  assert.deepEqual(
    [...libraries].filter((name) => !BUNDLED.includes(name)),
    [],
  );
  const notices = read('dist/THIRD-PARTY-NOTICES.txt');
  for (const name of BUNDLED) assert.ok(notices.includes(`\n${name} `), name);
});
