/** The types of the engine. */
import { createCloth, requestDevice, type LoadDetail, type Statistics } from 'cloth-sim/engine';

const device: GPUDevice = await requestDevice(navigator.gpu);
const triangle = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: Uint16Array.of(0, 1, 2) };
const scene = {
  floor: 0,
  pieces: [{ src: 'dress.glb', fabric: 'silk', pins: [{ at: 'top', offset: [0, 1, 0] }] }],
  colliders: [{ shape: 'sphere', size: 0.4, invisible: true }, { src: new Uint8Array(8) }],
};
const cloth = await createCloth(device, scene, {
  onWarning: ({ message }) => message satisfies string,
  onProgress: ({ fraction }) => fraction satisfies number,
  signal: AbortSignal.timeout(1000),
});
await cloth.update({ ...scene, src: triangle, wind: [3, 0, 0], gravity: '0 -1 0' });
cloth.loaded satisfies LoadDetail;
cloth.step() satisfies Promise<Statistics>;
cloth.export('glb') satisfies Promise<Blob>;

// @ts-expect-error: a key is misspelt.
await cloth.update({ pieces: [{ shape: 'sheet', edgelength: 0.1 }] });
// @ts-expect-error: a pin has no fabric.
await cloth.update({ pins: [{ at: 'top', fabric: 'silk' }] });
// @ts-expect-error: triangles need indices.
await cloth.update({ src: { positions: [] } });
// @ts-expect-error: there is no such format.
await cloth.export('fbx');
