/** Poses a glTF file with three.js, which shares no code with the engine. */
import { AnimationMixer, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

// Its loader reports the progress of a data: URL with this, which Node lacks.
globalThis.ProgressEvent ??= class extends Event {};

/** Gives the `durations` of the clips, and `pose(clip, time)`, whose vertices are in the order of the file's nodes. */
export async function openReference(bytes) {
  const loader = new GLTFLoader().register(() => ({ name: 'bare', loadTexture: async () => null }));
  const { scene, animations, parser } = await loader.parseAsync(Uint8Array.from(bytes).buffer, '');
  const nodes = await parser.getDependencies('node');
  const meshes = nodes.flatMap((node) =>
    [node, ...node.children.filter((child) => !nodes.includes(child))].filter(
      ({ isMesh }) => isMesh,
    ),
  );
  const mixer = new AnimationMixer(scene);
  const pose = (clip, time) => {
    mixer.stopAllAction();
    mixer.clipAction(animations[clip]).play();
    mixer.setTime(time);
    scene.updateMatrixWorld(true);
    return meshes.flatMap((mesh) =>
      Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
        mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())).toArray(),
      ),
    );
  };
  return { durations: animations.map(({ duration }) => duration), pose };
}
