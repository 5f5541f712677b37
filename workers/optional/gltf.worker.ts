import * as tasks from '../../src/formats/optional/gltf.ts';
import { serve } from './serve.ts';

serve(tasks);
