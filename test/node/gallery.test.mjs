import assert from 'node:assert/strict';
import { test } from 'node:test';
import { markupFor } from '../../demo/descriptions.js';
import { linkFiles, modelAmong } from '../../demo/files.js';
import { knot, stack, twist, wring } from '../../demo/stress.js';

const markupOf = ({ describe, seconds }) => markupFor(describe, seconds);
const filesOf = (texts) =>
  Object.entries(texts).map(([path, text]) => ({
    path,
    file: new File([text], path.split('/').at(-1)),
  }));

test("a stress scene's motion becomes the shortest list that follows it", () => {
  assert.match(markupOf(twist()), /rotation="0 0 0; 600 0 0" offset="0 0 0" duration="10"/);
  assert.match(markupOf(wring()), /rotation="0 0 0; 540 0 0; 0 0 0" .* duration="7.2"/);
  assert.match(markupOf(knot()), /offset="0 0 0; 0.13 0 0" duration="1.3"/);
  assert.doesNotMatch(markupOf(stack()), /;|duration/);
});

test('files that share a name are told apart by their folders, and saved side by side', async () => {
  const given = filesOf({
    'look/.DS_Store': '',
    'look/dress.obj': 'mtllib my fabrics.mtl gone.mtl\n',
    'look/my fabrics.mtl': 'map_Kd -s 2 2 1 back side\\print.png\nnorm C:\\art\\front\\print.png\n',
    'look/front/print.png': 'front',
    'look/back side/print.png': 'back',
  });
  const files = await linkFiles(modelAmong(given).model, given, [{ name: 'Dress.obj' }]);
  const saved = files.map(async ({ name, download }) => [
    name,
    await (await fetch(download)).text(),
  ]);
  assert.deepEqual(await Promise.all(saved), [
    ['dress-2.obj', 'mtllib my_fabrics.mtl gone.mtl\n'],
    ['my_fabrics.mtl', 'map_Kd -s 2 2 1 print.png\nnorm print-2.png\n'],
    ['print.png', 'back'],
    ['print-2.png', 'front'],
  ]);
});

test('files with no model among them are refused', () => {
  assert.throws(() => modelAmong(filesOf({ 'a.png': '', 'b.png': '' })), /no GLB, glTF or OBJ/);
});
