/** A property for each attribute. `docs/api.md` has their meanings and defaults. */

/** What a setter takes besides the attribute's string. `null` and `undefined` mean the default. */
type Input<T = never> = string | T | null | undefined;
type Numbers = ArrayLike<number | string>;

export interface ColliderProperties {
  get src(): string;
  set src(value: Input<URL>);
  get mesh(): string;
  set mesh(value: Input);
  get shape(): string;
  set shape(value: Input);
  get size(): string;
  set size(value: Input<Numbers | number>);
  get units(): string;
  set units(value: Input);
  get up(): string;
  set up(value: Input);
  get position(): string;
  set position(value: Input<Numbers>);
  get rotation(): string;
  set rotation(value: Input<Numbers>);
  get scale(): string;
  set scale(value: Input<Numbers | number>);
  get friction(): number | null;
  set friction(value: Input<number>);
  get color(): string;
  set color(value: Input);
}

export interface PieceProperties extends ColliderProperties {
  get edgeLength(): string;
  set edgeLength(value: Input<number>);
  get thickness(): string;
  set thickness(value: Input<number>);
  get fabric(): string;
  set fabric(value: Input);
  get density(): number | null;
  set density(value: Input<number>);
  get stretchStiffness(): string;
  set stretchStiffness(value: Input<Numbers | number>);
  get stretchLimit(): string;
  set stretchLimit(value: Input<number>);
  get bendStiffness(): number | null;
  set bendStiffness(value: Input<number>);
  get damping(): number | null;
  set damping(value: Input<number>);
  get pin(): string;
  set pin(value: Input);
  get texture(): string;
  set texture(value: Input<URL>);
}

export interface PinProperties {
  get at(): string;
  set at(value: Input);
  get offset(): string;
  set offset(value: Input<Numbers>);
  get rotation(): string;
  set rotation(value: Input<Numbers>);
}

export interface ClothSimProperties extends PieceProperties {
  get collider(): string;
  set collider(value: Input<URL>);
  get floor(): string;
  set floor(value: Input<number>);
  get gravity(): string;
  set gravity(value: Input<Numbers>);
  get wind(): string;
  set wind(value: Input<Numbers>);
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
  get remesh(): string;
  set remesh(value: Input);
  get view(): string;
  set view(value: Input);
}
