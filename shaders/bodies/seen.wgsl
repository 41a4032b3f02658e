// The bodies, for the passes that do not move them.

@group(0) @binding(6) var<uniform> bodies: array<Body, max(BODIES, 1u)>;
