import { gpu } from '#host';
import { requestDevice } from '../../src/gpu/device.ts';

/** All test files share it, and so its compiled shaders. */
export const device = await requestDevice(gpu);
