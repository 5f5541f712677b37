/** A flag on a pole that sways. `WebGLRenderer`, from 'three', works in the same way. */
import { createClothMesh } from 'cloth-sim/three';
import * as THREE from 'three/webgpu';

const renderer = new THREE.WebGPURenderer({ antialias: true });
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

const camera = new THREE.PerspectiveCamera(40);
camera.position.set(0.8, 1.8, 4.2);
camera.lookAt(0.4, 1, 0);
function fit() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
fit();
addEventListener('resize', fit);

const sun = new THREE.DirectionalLight('white', 2.5);
sun.position.set(1, 5, 2);
sun.castShadow = true;
sun.shadow.normalBias = 0.03;

const plain = new THREE.MeshStandardMaterial({ color: 'gainsboro' });
const ground = new THREE.Mesh(new THREE.CircleGeometry(3, 64).rotateX(-Math.PI / 2), plain);
ground.receiveShadow = true;
const pole = new THREE.Mesh(new THREE.CylinderGeometry(0.02, 0.02, 2).translate(0, 1, 0), plain);
pole.castShadow = true;

const flag = await createClothMesh(renderer, {
  shape: 'sheet',
  size: [1.2, 0.8],
  position: [0.62, 1.55, 0],
  edgeLength: 0.04,
  color: 'crimson',
  wind: [6, 0, 1],
  pins: [{ at: 'left', object: pole }],
});

const scene = new THREE.Scene();
scene.background = new THREE.Color('lightsteelblue');
scene.add(new THREE.HemisphereLight('white', 'gray'), sun, ground, pole, flag);

const timer = new THREE.Timer();
await renderer.setAnimationLoop(() => {
  timer.update();
  pole.rotation.z = 0.15 * Math.sin(timer.getElapsed());
  flag.advance(timer.getDelta());
  renderer.render(scene, camera);
});
