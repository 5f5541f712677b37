/** For tests of `createCloth` that use one cloth at a time. */
import { createCloth } from '../../build/engine.js';
import { device } from './device.js';

/** To be called in a `describe`. `start` gives a cloth with its `warnings`, and destroys it after the test. */
export function useCloths() {
  const cloths = [];
  afterEach(() => cloths.splice(0).forEach((cloth) => cloth.destroy()));
  return async function start(description) {
    const warnings = [];
    cloths.push(
      await createCloth(device, description, {
        onWarning: ({ message }) => warnings.push(message),
      }),
    );
    return Object.assign(cloths.at(-1), { warnings });
  };
}
