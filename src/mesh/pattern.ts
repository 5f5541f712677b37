/** A sewing pattern, in metres. */
import type { Pose } from '../geometry/pose.ts';

export type Point = readonly [x: number, y: number];

export interface PatternPanel {
  /** Its name, and then its label if it has one. */
  names: readonly string[];
  /** Its closed outline. Each edge has points enough to follow its curve, and ends where the next starts. */
  edges: readonly (readonly Point[])[];
  /** The edges that are to keep their height, such as the top of a waistband. */
  levelEdges: readonly number[];
  /** Takes its plane to its place beside the body. */
  pose: Pose;
}

export interface Stitch {
  /** For messages. */
  name: string;
  sides: readonly { panel: number; edge: number }[];
  /** Whether the two edges are joined start to start. Most are joined start to end. */
  isParallel: boolean;
}

export interface Pattern {
  panels: readonly PatternPanel[];
  stitches: readonly Stitch[];
}
