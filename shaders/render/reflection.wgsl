// How a surface reflects: glTF's metallic-roughness model under the layer of KHR_materials_sheen.

struct Coat {
  normal: vec3f,
  color: vec3f,
  metallic: f32,
  sheen: vec3f,
  roughness: f32,
  sheenRoughness: f32,
  /** Along the threads. Across them the surface is rougher, by the square of `anisotropy`. */
  grain: vec3f,
  anisotropy: f32,
}

fn reflectance(coat: Coat) -> vec3f {
  return mix(vec3f(0.04), coat.color, coat.metallic);
}

/** The share of an even sky that white sheen reflects. It is fitted to the lobe in `fromLight`. */
fn sheenAlbedo(coat: Coat, nv: f32) -> f32 {
  let r = coat.sheenRoughness;
  return saturate(0.14 * r * r + (0.15 + 0.28 / r) * pow(max(1.0 - nv, 1e-4), 1.0 + 0.7 / r));
}

/** What the sheen leaves to the layers under it. */
fn underSheen(coat: Coat, nv: f32) -> f32 {
  return 1.0 - max(coat.sheen.x, max(coat.sheen.y, coat.sheen.z)) * sheenAlbedo(coat, nv);
}

/** π times the BRDF times the cosine: Lambert, GGX, and the sheen of Estevez and Kulla. */
fn fromLight(coat: Coat, toEye: vec3f, toLight: vec3f) -> vec3f {
  let normal = coat.normal;
  let halfway = normalize(toEye + toLight);
  let nl = saturate(dot(normal, toLight));
  let nv = max(dot(normal, toEye), 0.02);
  let nh = saturate(dot(normal, halfway));
  let sine = max(1.0 - nh * nh, 1e-4);

  // The light is a soft box, which even a mirror shows wide.
  let alpha = max(coat.roughness * coat.roughness, 0.08);
  let across = mix(alpha, 1.0, coat.anisotropy * coat.anisotropy);
  let along = min(dot(coat.grain, halfway) * dot(coat.grain, halfway), sine);
  let spread = along / (alpha * alpha) + (sine - along) / (across * across) + nh * nh;
  let fresnel = mix(reflectance(coat), vec3f(1), pow(max(1.0 - dot(toEye, halfway), 1e-4), 5.0));
  let gloss = fresnel * 0.5 / (alpha * across * spread * spread * mix(2.0 * nl * nv, nl + nv, alpha));

  let power = 1.0 / (coat.sheenRoughness * coat.sheenRoughness);
  let fibres = (2.0 + power) * pow(sine, 0.5 * power) / (8.0 * (nl + nv - nl * nv));
  return nl * (underSheen(coat, nv) * (coat.color * (1.0 - coat.metallic) + gloss) + coat.sheen * fibres);
}

/** The same under a sky of radiance `above` around the normal, and `mirrored` around the reflection, as blurred as the coat is rough. */
fn fromSky(coat: Coat, nv: f32, above: vec3f, mirrored: vec3f) -> vec3f {
  let grazing = pow(max(1.0 - nv, 1e-4), 5.0) * (1.0 - coat.roughness);
  let gloss = mix(reflectance(coat), vec3f(1), grazing) * mirrored;
  let base = coat.color * (1.0 - coat.metallic) * above + gloss;
  return underSheen(coat, nv) * base + coat.sheen * sheenAlbedo(coat, nv) * above;
}

/** Khronos PBR Neutral. A colour in white light stays as it is, and only highlights are compressed. */
fn toneMapped(radiance: vec3f) -> vec3f {
  let least = min(min(radiance.x, min(radiance.y, radiance.z)), 0.08);
  let color = radiance - (least - 6.25 * least * least);
  let peak = max(max(color.x, max(color.y, color.z)), 0.76);
  let compressed = 1.0 - 0.0576 / (peak - 0.52);
  return mix(vec3f(compressed), color * compressed / peak, 1.0 / (0.15 * (peak - compressed) + 1.0));
}

fn toSrgb(color: vec3f) -> vec3f {
  return select(1.055 * pow(max(color, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color < vec3f(0.0031308));
}
