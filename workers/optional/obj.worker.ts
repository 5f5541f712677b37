import * as tasks from './obj.ts';
import { serve } from './serve.ts';

serve(tasks);
