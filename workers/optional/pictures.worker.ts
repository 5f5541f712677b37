import * as tasks from '../../src/formats/optional/pictures.ts';
import { serve } from './serve.ts';

serve(tasks);
