/** What a setter takes besides the attribute's string. `null` and `undefined` mean the default. */
type Input<T = never> = string | T | null | undefined;
type Numbers = ArrayLike<number | string>;

/** A property for each attribute. `docs/api.md` has their meanings and defaults. */
export interface ClothSimProperties {
  get src(): string;
  set src(value: Input<URL>);
  get shape(): string;
  set shape(value: Input);
  get size(): string;
  set size(value: Input<Numbers | number>);
  get units(): string;
  set units(value: Input);
  get position(): string;
  set position(value: Input<Numbers>);
  get rotation(): string;
  set rotation(value: Input<Numbers>);
  get scale(): string;
  set scale(value: Input<Numbers | number>);
  get edgeLength(): string;
  set edgeLength(value: Input<number>);
  get pin(): string;
  set pin(value: Input);
  get floor(): string;
  set floor(value: Input<number>);
  get gravity(): string;
  set gravity(value: Input<Numbers>);
  get airDensity(): number;
  set airDensity(value: Input<number>);
  get timestep(): number;
  set timestep(value: Input<number>);
  get collisionSteps(): number | 'auto';
  set collisionSteps(value: Input<number>);
  get softIterations(): number;
  set softIterations(value: Input<number>);
  get hardIterations(): number;
  set hardIterations(value: Input<number>);
  get coupling(): number;
  set coupling(value: Input<number>);
}
