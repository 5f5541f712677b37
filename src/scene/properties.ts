/**
 * A property for each attribute in `tables.ts`. The comments become the package's types, its
 * manifest and the tables of `docs/api.md`, so links are relative to `docs`.
 */

/** What a setter takes besides the attribute's string. `null` and `undefined` mean the default. */
type Input<T = never> = string | T | null | undefined;
type Numbers = ArrayLike<number | string>;

/** What pieces and colliders have in common. */
interface FileProperties {
  /** URL of an OBJ, glTF or GLB [file](files.md), or for cloth a [sewing pattern](patterns.md). `blob:` and `data:` work. */
  get src(): string;
  set src(value: Input<URL>);
  /** Names of the objects, groups or nodes to take from the file, or `material(name)`, separated by commas. With none, all are taken. */
  get mesh(): string;
  set mesh(value: Input);
  /** Which axis is up in the file. */
  get up(): string;
  set up(value: Input);
}

/** What pieces and panels have in common. */
interface ClothProperties {
  /** A [preset](fabrics.md) for the density, the stiffnesses, the stretch limit, friction and damping. */
  get fabric(): string;
  set fabric(value: Input);
  /** kg/m². It overrides the preset. */
  get density(): number | null;
  set density(value: Input<number>);
  /** N/m: one value, or warp, weft and shear. It overrides the preset. */
  get stretchStiffness(): string;
  set stretchStiffness(value: Input<Numbers | number>);
  /** Such as `10%`, or `none`. It overrides the preset, and pins and contact override it. */
  get stretchLimit(): string;
  set stretchLimit(value: Input<number>);
  /** N·m. It overrides the preset. */
  get bendStiffness(): number | null;
  set bendStiffness(value: Input<number>);
  /**
   * Coulomb coefficient. Two surfaces use their geometric mean, and the floor uses the cloth's. It
   * overrides the preset.
   */
  get friction(): number | null;
  set friction(value: Input<number>);
  /** 1/s, drag on velocity. It overrides the preset. */
  get damping(): number | null;
  set damping(value: Input<number>);
  /** How much of a held fold [stays](fabrics.md#creases). No preset has any. */
  get crease(): number | null;
  set crease(value: Input<number>);
  /** [Scales the rest shape](patterns.md#sizes-and-elastic), in place and while it runs. A panel's multiplies its piece's. */
  get restScale(): number;
  set restScale(value: Input<number>);
  /** A CSS colour, in place of the file's. */
  get color(): string;
  set color(value: Input);
  /** URL of an image, in place of the file's. */
  get texture(): string;
  set texture(value: Input<URL>);
  /** URL of a normal map, in place of the file's or the fabric's relief. */
  get normalMap(): string;
  set normalMap(value: Input<URL>);
  /** The [real width](looks.md#textures-and-prints) of one repeat of `texture` and `normal-map`, whatever the UVs, and with none. */
  get textureSize(): string;
  set textureSize(value: Input<number>);
  /** URL of an image that is laid once over the front, by its alpha. It shows through on the back. */
  get print(): string;
  set print(value: Input<URL>);
  /** The same for the back, where it is not mirrored. */
  get backPrint(): string;
  set backPrint(value: Input<URL>);
  /** It overrides the file's or the fabric's. */
  get roughness(): number | null;
  set roughness(value: Input<number>);
  /** The bloom of fibres at a grazing angle. It overrides the file's or the fabric's. */
  get sheen(): number | null;
  set sheen(value: Input<number>);
}

export interface PanelProperties extends ClothProperties {
  /** [Panels](patterns.md#panels) of a pattern, or materials, groups and nodes of a file, separated by commas. A change starts a new load. */
  get name(): string;
  set name(value: Input);
}

export interface PieceProperties extends FileProperties, ClothProperties {
  /** The file's unit. `auto` is metres up to a length of 8 m, and above that guesses and warns. */
  get units(): string;
  set units(value: Input);
  /** A sheet is a rectangle of near-equilateral triangles in the XY plane, centred on the origin. */
  get shape(): string;
  set shape(value: Input);
  /** A sheet's width and height. */
  get size(): string;
  set size(value: Input<Numbers | number>);
  /** One factor or three. It comes before `rotation` and `position`. */
  get scale(): string;
  set scale(value: Input<Numbers | number>);
  /** About the origin. A file is never recentred. */
  get rotation(): string;
  set rotation(value: Input<Numbers>);
  /** Moves the piece, after `scale` and `rotation`. */
  get position(): string;
  set position(value: Input<Numbers>);
  /**
   * What a file is [resampled](resampling.md) to, or a sheet's edges. `auto` keeps a file's
   * resolution, and puts 40 along a square sheet. `fit` is the finest mesh that
   * [this device runs in real time](devices.md#fitting-the-mesh), and no finer than `auto`. `source` keeps a file's triangles.
   */
  get edgeLength(): string;
  set edgeLength(value: Input<number>);
  /** The [gap between layers](contact.md#thickness). `auto` is about 0.8 edge lengths, and is fastest. */
  get thickness(): string;
  set thickness(value: Input<number>);
  /** `lines` [sews](patterns.md#sewing-lines) the ends of the file's loose edges together, as Blender's sewing springs do. */
  get sew(): string;
  set sew(value: Input);
  /** The rest shape: as the `file` has it, or [flat, as its `uv` layout](patterns.md#a-drape-with-its-pattern) has it. */
  get rest(): string;
  set rest(value: Input);
  /** Selectors, separated by commas or spaces: short for one `<cloth-pin at>`. */
  get pin(): string;
  set pin(value: Input);
  /**
   * [What is drawn](looks.md#detail): the `simulated` triangles, a `smooth` surface through them, or the
   * `file`'s own, carried along. A change to or from `file` starts a new load.
   */
  get detail(): string;
  set detail(value: Input);
}

/** What pins and colliders have in common. */
interface TimingProperties {
  /** Seconds in which a [list of values](motion.md) is passed through. Scrolling takes at least as long. */
  get duration(): number;
  set duration(value: Input<number>);
  /** What drives the list: simulated `time`, or the element's way through the viewport as the page is scrolled. */
  get timeline(): string;
  set timeline(value: Input);
}

export interface ColliderProperties extends FileProperties, TimingProperties {
  /** The file's unit. `auto` takes the unit that was guessed for the cloth. */
  get units(): string;
  set units(value: Input);
  /** A solid, in place of a file. A capsule lies along its longest extent. */
  get shape(): string;
  set shape(value: Input);
  /** A solid's full extents: one length, a width and a height, or all three. */
  get size(): string;
  set size(value: Input<Numbers | number>);
  /** One factor or three. A change starts a new load. */
  get scale(): string;
  set scale(value: Input<Numbers | number>);
  /** About the origin. A change is reached over the next step, and carries cloth by friction. It may be a [list](motion.md). */
  get rotation(): string;
  set rotation(value: Input<Numbers>);
  /** A change is reached over the next step, and carries cloth by friction. It may be a [list](motion.md). */
  get position(): string;
  set position(value: Input<Numbers>);
  /** Coulomb coefficient. */
  get friction(): number | null;
  set friction(value: Input<number>);
  /** A CSS colour, in place of the file's materials. */
  get color(): string;
  set color(value: Input);
  /** The name or number of a [clip](characters.md#playing-a-clip) in the file. It loops in simulated time, and a change blends. */
  get animation(): string;
  set animation(value: Input<number>);
  /** The clip's rate. `0` holds it, and under that it plays backwards. */
  get animationSpeed(): number;
  set animationSpeed(value: Input<number>);
  /** [Joints by name](characters.md#posing-from-script), with a `rotation` and a `translation` as in glTF. The attribute takes JSON. */
  get pose(): Record<string, { rotation?: number[]; translation?: number[] }> | null;
  set pose(
    value: Input<Record<string, { rotation?: Iterable<number>; translation?: Iterable<number> }>>,
  );
}

export interface PinProperties extends TimingProperties {
  /** Selectors, separated by commas or spaces. */
  get at(): string;
  set at(value: Input);
  /** Turns the vertices about their centre at load, in world axes. It may be a [list](motion.md). */
  get rotation(): string;
  set rotation(value: Input<Numbers>);
  /** Moves the vertices in world axes, after `rotation`. It may be a [list](motion.md). */
  get offset(): string;
  set offset(value: Input<Numbers>);
  /** The `id` of a collider. Each vertex [goes with its nearest skin](characters.md#pins-that-follow). */
  get follow(): string;
  set follow(value: Input);
  /** The name of a joint of that collider, which all the vertices then go with. */
  get joint(): string;
  set joint(value: Input);
  /** How far the vertices may stray from their places. With `paint(…)`, a value of 1 gets none of it. */
  get slack(): string;
  set slack(value: Input<number>);
}

export interface ClothSimProperties extends PieceProperties {
  /** URL of a collider mesh: short for one `<cloth-collider src>`. */
  get collider(): string;
  set collider(value: Input<URL>);
  /** m/s². */
  get gravity(): string;
  set gravity(value: Input<Numbers>);
  /** m/s. Gusts are added to it. */
  get wind(): string;
  set wind(value: Input<Numbers>);
  /** kg/m³. `0` is a vacuum. */
  get airDensity(): number;
  set airDensity(value: Input<number>);
  /** A height, `none`, or `auto`: just under the scene as it starts, unless something is pinned. */
  get floor(): string;
  set floor(value: Input<number>);
  /**
   * Seconds. Unless it is set, playing cloth takes steps of about this length that
   * [divide each frame evenly](devices.md#even-motion). A device that cannot keep up runs in slow motion.
   */
  get timestep(): number;
  set timestep(value: Input<number>);
  /** Most collision steps in a time step, 1 to 100. `auto` goes up to 32. */
  get collisionSteps(): number | 'auto';
  set collisionSteps(value: Input<number>);
  /** Iterations of the [soft phase](contact.md#making-progress). Any value is safe. */
  get softIterations(): number;
  set softIterations(value: Input<number>);
  /** Iterations of the [hard phase](contact.md#making-progress). Any value is safe. */
  get hardIterations(): number;
  set hardIterations(value: Input<number>);
  /** How far the solver's state is pulled to the safe one in a step. */
  get coupling(): number;
  set coupling(value: Input<number>);
  /** `off` keeps the topology [fixed while running](remeshing.md). */
  get remesh(): string;
  set remesh(value: Input);
  /** What the picture [shows](looks.md#views). */
  get view(): string;
  set view(value: Input);
  /** Seconds for which the cloth [drapes](motion.md#starting-draped) before `load`, or `auto`: until it rests, and 5 at most. `reset()` returns there. */
  get settle(): number | 'auto';
  set settle(value: Input<number>);
  /** Multiplies the [light](looks.md#light). */
  get exposure(): number;
  set exposure(value: Input<number>);
  /** How dark the shadow on the floor is. */
  get shadowIntensity(): number;
  set shadowIntensity(value: Input<number>);
  /** URL of an equirectangular panorama that [lights](looks.md#light) the scene: HDR, EXR or any other image. */
  get environmentImage(): string;
  set environmentImage(value: Input<URL>);
  /** One of the `variants` that the `load` event lists, from `KHR_materials_variants`. */
  get variantName(): string;
  set variantName(value: Input);
  /** The camera's vertical angle. `auto` is 30°. */
  get fieldOfView(): string;
  set fieldOfView(value: Input<number>);
  /**
   * Where the [camera](element.md#camera) is: an angle about +Y from +Z, an angle down from +Y, and a
   * distance, as a length or as a `%` of the one that frames the scene. Each may be `auto`.
   */
  get cameraOrbit(): string;
  set cameraOrbit(value: Input<Numbers>);
  /** The point that the camera looks at. Each length may be `auto`, for the middle of the scene. */
  get cameraTarget(): string;
  set cameraTarget(value: Input<Numbers>);
  /** What screen readers call the picture. */
  get alt(): string;
  set alt(value: Input);
  /** URL of an image that is shown until the cloth is drawn, and in its place without WebGPU. */
  get poster(): string;
  set poster(value: Input<URL>);
  /**
   * `eager` loads at once, and `lazy` near the viewport. `auto` is lazy, unless the element has
   * `display: none`. `ready` and the methods always load it.
   */
  get loading(): string;
  set loading(value: Input);
}
