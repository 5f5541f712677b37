import { writeFile } from 'node:fs/promises';
import { createCloth, requestDevice } from 'cloth-sim/engine';
import { create } from 'webgpu';

const device = await requestDevice(create([]));
const pieces = [{ src: 'cloth.glb', fabric: 'silk', edgeLength: '20cm', rotation: [-90, 0, 0] }];
const colliders = [{ shape: 'sphere', size: 0.4, position: [0.5, -0.22, -0.5] }];
const cloth = await createCloth(device, { pieces, colliders });
await cloth.step(20);
await writeFile('draped.glb', (await cloth.export('glb')).stream());
