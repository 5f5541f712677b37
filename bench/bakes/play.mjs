/** Plays a baked file in three.js, and compares it with the simulation. */
import { AnimationMixer, LoopOnce, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { distance, mean, most, pointsOf } from '../scene.mjs';

/** Gives a function from a time to the vertices of each mesh then. */
export async function play(blob) {
  const { scene, animations } = await new GLTFLoader().parseAsync(await blob.arrayBuffer(), '');
  const [mixer, meshes] = [new AnimationMixer(scene), scene.getObjectsByProperty('isMesh', true)];
  const actions = animations.map((clip) =>
    Object.assign(mixer.clipAction(clip), { loop: LoopOnce, clampWhenFinished: true }),
  );
  return (time) => {
    for (const action of actions) action.reset().play();
    mixer.setTime(time);
    return meshes.map((mesh) =>
      Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
        mesh.getVertexPosition(i, new Vector3()).toArray(),
      ),
    );
  };
}

/** For cloth of one material that is where its bake began, and has no splits then. It is compared after each of so many `steps`. */
export async function errorOf(cloth, pointsAt, steps) {
  const { positions, time: start } = await cloth.snapshot();
  const numbers = new Map(pointsOf(positions).map((point, i) => [point.join(), i]));
  const own = pointsAt(0)[0].map((point) => numbers.get(point.join()));
  const errors = [];
  for (let n = 0; n < steps; n++) {
    const { time } = await cloth.step();
    const simulated = pointsOf((await cloth.snapshot()).positions);
    const apart = pointsAt(time - start)[0].map((point, k) => distance(point, simulated[own[k]]));
    errors.push({ square: mean(apart.map((x) => x * x)), most: most(apart) });
  }
  return {
    rms: Math.sqrt(mean(errors.map(({ square }) => square))),
    most: most(errors.map((each) => each.most)),
  };
}
