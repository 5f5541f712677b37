import { Canvas, useFrame, useThree } from '@react-three/fiber';
import { createClothMesh } from 'cloth-sim/three';
import { StrictMode, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

/** A new `description` makes a new cloth, so keep it in a constant or in `useMemo`. */
function Cloth({ description, ...props }) {
  const renderer = useThree(({ gl }) => gl);
  const [mesh, setMesh] = useState();
  useEffect(() => {
    const ending = new AbortController();
    const { signal } = ending;
    createClothMesh(renderer, description, { signal }).then(
      (made) => {
        if (signal.aborted) return made.dispose();
        signal.addEventListener('abort', () => made.dispose());
        setMesh(made);
      },
      (error) => signal.aborted || reportError(error),
    );
    return () => ending.abort();
  }, [renderer, description]);
  useFrame((_, seconds) => mesh?.advance(seconds));
  return mesh && <primitive object={mesh} {...props} />;
}

const FLAG = {
  shape: 'sheet',
  size: [1.2, 0.8],
  edgeLength: 0.04,
  color: 'crimson',
  wind: [6, 0, 1],
  pin: 'left',
};

createRoot(document.querySelector('#root')).render(
  <StrictMode>
    <Canvas shadows="percentage" camera={{ fov: 40, position: [0.4, 0.8, 4.2] }}>
      <color attach="background" args={['lightsteelblue']} />
      <hemisphereLight args={['white', 'gray']} />
      <directionalLight position={[1, 5, 2]} intensity={2.5} castShadow shadow-normalBias={0.03} />
      <Cloth description={FLAG} position={[0.22, 0.55, 0]} />
      <mesh position-x={-0.4} castShadow>
        <cylinderGeometry args={[0.02, 0.02, 2]} />
        <meshStandardMaterial color="gainsboro" />
      </mesh>
      <mesh position-y={-1} rotation-x={-Math.PI / 2} receiveShadow>
        <circleGeometry args={[3, 64]} />
        <meshStandardMaterial color="gainsboro" />
      </mesh>
    </Canvas>
  </StrictMode>,
);
