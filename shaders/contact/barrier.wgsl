// The hard phase's barrier, −log f(s), with f(s) = s + s²/ε − s³/ε² up to ε and ε above it.

/** The first and second derivatives of the barrier with respect to `slack`, for 0 < slack. */
fn barrierSlopes(slack: f32, epsilon: f32) -> vec2f {
  let u = slack / epsilon;
  if u >= 1.0 {
    return vec2f();
  }
  let f = epsilon * u * (1.0 + u - u * u);
  let first = (1.0 + 2.0 * u - 3.0 * u * u) / f;
  let second = (2.0 - 6.0 * u) / (epsilon * f);
  return vec2f(-first, first * first - second);
}
