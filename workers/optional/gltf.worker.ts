import * as tasks from './gltf.ts';
import { serve } from './serve.ts';

serve(tasks);
