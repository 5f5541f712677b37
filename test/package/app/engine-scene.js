/** One scene as markup and as a description. It runs in a page, and as a worker. */
import { createCloth, requestDevice } from './node_modules/cloth-sim/dist/engine.js';

export const MARKUP = `<cloth-sim paused fabric="denim" damping="2" edge-length="25cm" floor="-1"
    wind="2 0 1" shape="sheet" size="0.5" position="2 0 0" pin="top-left, top-right">
  <cloth-piece src="cloth.glb" rotation="-90deg 0 0" color="hsl(200 60% 40%)" density="0.1">
    <cloth-pin at="left" offset="0 1cm 0"></cloth-pin>
  </cloth-piece>
  <cloth-collider shape="sphere" size="0.4" position="0.5 -0.21 -0.5"></cloth-collider>
</cloth-sim>`;

const DESCRIPTION = {
  ...{ fabric: 'denim', damping: 2, edgeLength: '25cm', floor: -1, wind: [2, 0, 1] },
  ...{ shape: 'sheet', size: 0.5, position: [2, 0, 0], pin: 'top-left, top-right' },
  pieces: [
    {
      ...{ src: 'cloth.glb', rotation: [-90, 0, 0], color: 'hsl(200 60% 40%)', density: 0.1 },
      pins: [{ at: 'left', offset: '0 1cm 0' }],
    },
  ],
  colliders: [{ shape: 'sphere', size: 0.4, position: [0.5, -0.21, -0.5] }],
};

/** What an element or an engine's cloth comes to after a few steps, as plain data. */
export async function outcomeOf(cloth) {
  await cloth.step(6);
  const { positions, restPositions, indices, pieces } = await cloth.snapshot();
  const colors = (await (await cloth.export('obj')).text()).match(/\bKd .*/g);
  const mesh = [restPositions, indices, pieces].map((list) => [...list]);
  return { loaded: cloth.loaded ?? (await cloth.ready), mesh, colors, positions: [...positions] };
}

export const runEngine = async () =>
  outcomeOf(await createCloth(await requestDevice(navigator.gpu), DESCRIPTION));

if (!globalThis.document) runEngine().then(postMessage, ({ message }) => postMessage({ message }));
