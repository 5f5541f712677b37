import * as tasks from '../../src/formats/optional/prepare.ts';
import { serve } from './serve.ts';

serve(tasks);
