// The threads of a fabric, at their true size. A pattern is a sum of waves and of noise, and each of those fades out
// as a pixel comes to span half its period. So nothing shimmers, and the mean colour is the same from any distance.

import package::geometry::numeric::hash;

const PLAIN_WEAVE = 1u;
const RIPSTOP = 2u;
const TWILL = 3u;
const HERRINGBONE = 4u;
const KNIT = 5u;
const PEBBLE = 6u;

struct Weave {
  /** Metres: the finest cell of the yarn's unevenness, across the grain and along it. */
  slub: vec2f,
  /** How much that changes the shade, and how much it tilts the surface. */
  mottle: f32,
  cockle: f32,
  /** One of the above, or 0 for threads that are too fine to see. */
  pattern: u32,
  /** Metres from thread to thread, or from wale to wale, or from pebble to pebble. */
  pitch: f32,
  /** How much the pattern changes the shade, and how much it tilts the surface. */
  contrast: f32,
  relief: f32,
  /** How much of that shade is undyed yarn. */
  paleness: f32,
}

/** How far the next pixel on the screen is in x and in y, in metres of cloth. */
var<private> pixel: mat2x2f;

/** For detail with so many periods in a metre. */
fn visibilityOf(frequency: vec2f) -> f32 {
  return 1.0 - smoothstep(0.25, 0.5, length(frequency * pixel));
}

/** A height between −1 and 1, and its slope, for a wave with so many periods in a `pitch`. */
fn wave(at: vec2f, frequency: vec2f, pitch: f32) -> vec3f {
  // An eased triangle is within 2% of a cosine, at a fraction of its cost.
  let phase = 2.0 * fract(dot(at, frequency)) - 1.0;
  let rise = abs(phase);
  let height = rise * rise * (6.0 - 4.0 * rise) - 1.0;
  return visibilityOf(frequency / pitch) * vec3f(height, 4.0 * phase * (1.0 - rise) * normalize(frequency));
}

/** The same, mirrored from band to band of a `width`. It is faded for either direction. */
fn chevrons(at: vec2f, frequency: vec2f, width: f32, pitch: f32) -> vec3f {
  let across = 2.0 * width * (fract(at.x / (2.0 * width)) - 0.5);
  let folded = wave(vec2f(abs(across), at.y), frequency, pitch);
  return visibilityOf(frequency * vec2f(-1, 1) / pitch) * folded * vec3f(1, sign(across), 1);
}

/** Odd multipliers that spread the cells of a grid over all integers. */
const STRIDES = vec2u(1597334677u, 3812015801u);

fn seedOf(cell: vec2f) -> u32 {
  return dot(bitcast<vec2u>(vec2i(cell)), STRIDES);
}

/** Value noise between −1 and 1, and its slope. */
fn bumps(at: vec2f) -> vec3f {
  let cell = floor(at);
  let f = at - cell;
  let seeds = seedOf(cell) + vec4u(0, STRIDES.x, 0, STRIDES.x) + vec4u(0, 0, STRIDES.yy);
  let corners = vec4f(bitcast<vec4i>((seeds ^ (seeds >> vec4u(15))) * seeds)) / 2147483648.0;
  let low = corners.xy;
  let high = corners.zw;
  let eased = f * f * (3.0 - 2.0 * f);
  let sides = mix(low, high, eased.y);
  let rise = vec2f(sides.y - sides.x, mix(high.x - low.x, high.y - low.y, eased.x));
  return vec3f(mix(sides.x, sides.y, eased.x), 4.0 * f * (1.0 - f) * rise);
}

/** Three octaves, so that some of it shows from afar. */
fn unevenness(flat: vec2f, slub: vec2f) -> vec3f {
  var sum = vec3f();
  var cell = slub;
  for (var strength = 1.0; strength > 0.2; strength *= 0.55) {
    let shown = visibilityOf(vec2f(0.5 / cell.x, 0)) * visibilityOf(vec2f(0, 0.5 / cell.y));
    if shown > 0.0 {
      sum += strength * shown * bumps(flat / cell);
    }
    cell *= select(vec2f(2), vec2f(3.3), cell <= cell.yx);
  }
  return sum * vec3f(1, min(slub.x, slub.y) / slub);
}

/** Domed cells with grooves between them. */
fn pebbles(at: vec2f) -> vec3f {
  var nearest = vec3f(9);
  var second = 9.0;
  for (var n = 0u; n < 9u; n++) {
    let cell = floor(at) + vec2f(f32(n % 3u), f32(n / 3u)) - 1.0;
    let way = cell + 0.5 + 0.45 * (2.0 * unpack2x16unorm(hash(seedOf(cell))) - 1.0) - at;
    let away = length(way);
    second = min(second, max(away, nearest.x));
    nearest = select(nearest, vec3f(away, way), away < nearest.x);
  }
  let groove = 1.0 - smoothstep(0.0, 0.35, second - nearest.x);
  return vec3f(0.6 - 2.0 * groove, (0.6 + 1.6 * groove) * nearest.yz);
}

/** `at` is in pitches. */
fn patternAt(at: vec2f, pattern: u32, pitch: f32) -> vec3f {
  switch pattern {
    case PLAIN_WEAVE: {
      return 0.5 * (wave(at, vec2f(0.5, 0.5), pitch) + wave(at, vec2f(0.5, -0.5), pitch)) +
        0.3 * (wave(at, vec2f(1, 0), pitch) + wave(at, vec2f(0, 1), pitch));
    }
    case RIPSTOP: {
      var ribs = vec3f();
      for (var harmonic = 0.05; harmonic < 0.27; harmonic += 0.05) {
        ribs += wave(at, vec2f(harmonic, 0), pitch) + wave(at, vec2f(0, harmonic), pitch);
      }
      return 0.2 * ribs;
    }
    case TWILL: {
      return wave(at, vec2f(0.25, -0.18), pitch) + 0.35 * wave(at, vec2f(0.5, 0.32), pitch);
    }
    case HERRINGBONE: {
      let bands = vec3f(0.25 * wave(at - 4.0, vec2f(0.0625, 0), pitch).x, 0, 0);
      return chevrons(at, vec2f(0.25, -0.25), 8.0, pitch) + 0.3 * wave(at, vec2f(0.5, 0.5), pitch) + bands;
    }
    case KNIT: {
      return 0.9 * chevrons(at, vec2f(1.3, -0.9), 0.5, pitch) - 0.7 * wave(at, vec2f(1, 0), pitch);
    }
    default: {
      return visibilityOf(vec2f(1.3 / pitch, 0)) * visibilityOf(vec2f(0, 1.3 / pitch)) * pebbles(at);
    }
  }
}

/** The change of shade, and the slope across the grain and along it. `steps` is as `pixel`. */
fn threadsAt(flat: vec2f, steps: mat2x2f, weave: Weave) -> vec3f {
  pixel = steps;
  let uneven = unevenness(flat, weave.slub);
  var sum = uneven * vec3f(weave.mottle, vec2f(weave.cockle));
  // The coarsest wave of any pattern has a period of 20 pitches.
  if weave.pattern != 0u && min(length(steps[0]), length(steps[1])) < 10.0 * weave.pitch {
    let at = flat / weave.pitch + 0.15 * uneven.x;
    sum += patternAt(at, weave.pattern, weave.pitch) * vec3f(weave.contrast, vec2f(weave.relief));
  }
  return sum;
}
