import { tablesWith } from '../scene/tables.ts';
import { color } from './color.ts';

export const { SIM, PIECE, PANEL, PIN, COLLIDER } = tablesWith(color);
