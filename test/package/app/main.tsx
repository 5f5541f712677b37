/** A page's own app. The test copies it beside an installed package, checks its types, and runs it. */
import 'cloth-sim';
import type { ClothSim } from 'cloth-sim';
import { StrictMode, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

function App() {
  const cloth = useRef<ClothSim>(null);
  const [src, setSrc] = useState<string>();
  const [status, setStatus] = useState('loading');
  const [steps, setSteps] = useState(0);
  return (
    <>
      <cloth-sim
        ref={cloth}
        src={src}
        shape="sheet"
        size={[1, 0.75]}
        edgeLength={0.25}
        air-density={0}
        color="red"
        floor="none"
        paused
        style={{ width: 200 }}
        onload={({ detail }) => setStatus(`load: ${detail.vertices.toFixed()}`)}
        onerror={({ detail }) => setStatus(`error: ${detail.code.toLowerCase()}`)}
        onstatistics={({ detail }) => setSteps(detail.step)}
      >
        <cloth-collider shape="sphere" size={0.1} position={[0, 0, -1]} invisible />
      </cloth-sim>
      <output id="status">{status}</output>
      <output id="steps">{steps}</output>
      <input onChange={({ target }) => setSrc(target.value)} />
    </>
  );
}

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
