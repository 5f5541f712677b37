/** A red flag over a white floor, which a test steps. The page's query names the renderer. */
import { createClothMesh, type ClothMesh } from 'cloth-sim/three';
import * as THREE from 'three';
import { WebGPURenderer } from 'three/webgpu';

async function start() {
  const renderer =
    location.search === '?WebGPURenderer' ? new WebGPURenderer() : new THREE.WebGLRenderer();
  renderer.setSize(320, 240);
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);
  const camera = new THREE.PerspectiveCamera(45, 4 / 3);
  camera.position.set(0, 1.2, 3);
  camera.lookAt(0, 0.4, 0);
  const sun = new THREE.DirectionalLight('white', 3);
  sun.position.set(0, 3, 2);
  sun.castShadow = true;
  sun.shadow.normalBias = 0.05;
  const floor = new THREE.Mesh(
    new THREE.PlaneGeometry(9, 9).rotateX(-Math.PI / 2),
    new THREE.MeshLambertMaterial(),
  );
  floor.receiveShadow = true;

  const pole = new THREE.Object3D();
  const flag: ClothMesh = await createClothMesh(renderer, {
    ...{ shape: 'sheet', size: [0.9, 0.6], position: [0, 0.9, 0], edgeLength: 0.15, color: 'red' },
    pins: [{ at: 'left', object: pole }],
  });
  const scene = new THREE.Scene();
  scene.background = new THREE.Color('white');
  scene.add(new THREE.AmbientLight('white', 0.5), sun, floor, flag);

  /** Shows `count` frames, and gives the labels of the buffers that were read back for them. */
  async function play(count: number) {
    const read = new Set<string>();
    const { mapAsync } = GPUBuffer.prototype;
    GPUBuffer.prototype.mapAsync = function (...all) {
      read.add(this.label);
      return mapAsync.apply(this, all);
    };
    for (let n = 0; n <= count; n++) {
      if (n < count) flag.advance(1 / 30);
      await new Promise(requestAnimationFrame);
      renderer.render(scene, camera);
      await flag.cloth.step(0);
    }
    GPUBuffer.prototype.mapAsync = mapAsync;
    return [...read];
  }
  return { flag, pole, play };
}

Object.assign(globalThis, { started: start() });

export const mistake = (renderer: WebGPURenderer) =>
  // @ts-expect-error: a pin is driven by an object, and not by its name.
  createClothMesh(renderer, { pins: [{ at: 'left', object: 'pole' }] });
