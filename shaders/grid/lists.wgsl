// A particle's neighbours as at most LIST_ROOM runs. A run is a first particle, and a bit for each
// of the 32 from there on that is within the kernel. One without bits ends the list. The lists are
// interleaved, so that neighbouring invocations read neighbouring runs.

// In place of the first run of a list that had no room.
const NO_LIST = vec2u(0xffffffffu, 0u);

fn run_index(particle: u32, run: u32) -> u32 {
    return run * params.capacity + particle;
}
