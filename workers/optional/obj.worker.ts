import * as tasks from '../../src/formats/optional/obj.ts';
import { serve } from './serve.ts';

serve(tasks);
