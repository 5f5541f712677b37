import * as tasks from '../../src/formats/optional/sewing.ts';
import { serve } from './serve.ts';

serve(tasks);
