/** What the types must reject in JSX. */
import 'cloth-sim';

// @ts-expect-error: a time step is a number.
<cloth-sim timestep={true} />;
// @ts-expect-error: so is this, by either name.
<cloth-sim air-density={[1]} />;
// @ts-expect-error: there is no such property.
<cloth-sim edgeLenght={0.1} />;
// @ts-expect-error: a pin has no fabric.
<cloth-pin fabric="silk" />;
// @ts-expect-error: an error has no vertices.
<cloth-sim onerror={({ detail }) => detail.vertices} />;
// @ts-expect-error: nor has a load a code.
<cloth-sim onload={({ detail }) => detail.code} />;
// @ts-expect-error: React would never call it.
<cloth-sim onLoad={() => {}} />;
// @ts-expect-error: the props of every element keep their types.
<cloth-sim className={1} />;
